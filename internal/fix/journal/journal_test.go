package journal

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string, place Place) *Journal {
	t.Helper()
	j, err := Open(dir, place)
	must(t, err)
	return j
}

// Users' journals outlive the build that wrote them. This file never changes.
func TestFormatVersion1OpensWhole(t *testing.T) {
	stored, err := os.ReadFile("testdata/version1.json")
	must(t, err)
	j := open(t, t.TempDir(), Place{})
	must(t, j.Keep(&Entry{ID: "20260102-030405-abcd"}, entryFile, stored))
	entries, err := j.Entries()
	must(t, err)
	must(t, j.Save(entries[0]))
	if saved, _ := os.ReadFile(j.Path(entries[0], entryFile)); string(saved) != string(stored) {
		t.Errorf("it is saved again as\n%s", saved)
	}
}

func TestAPlaceAlwaysHasTheSameDirectory(t *testing.T) {
	j := open(t, "/state", Place{Root: "/srv/infra/prod", BackendID: `s3 bucket="b" key="k"`, Workspace: "default"})
	if !strings.HasSuffix(j.dir, "prod-01277daee6adb6f6") {
		t.Errorf("the journal has moved to %s, where users' repairs are not", j.dir)
	}
}

func TestJournalsAreKeptApart(t *testing.T) {
	dir := t.TempDir()
	j := open(t, dir, Place{Root: "/a/prod", BackendID: "b", Workspace: "w"})
	must(t, j.Save(j.NewEntry(time.Now())))
	release, err := j.Lock()
	must(t, err)
	for _, place := range []Place{
		{Root: "/b/prod", BackendID: "b", Workspace: "w"},
		{Root: "/a/prod", BackendID: "other", Workspace: "w"},
		{Root: "/a/prod", BackendID: "b", Workspace: "other"},
	} {
		if other := open(t, dir, place); other.Busy() || len(first(other.Entries())) > 0 {
			t.Errorf("%v shares the journal", place)
		}
	}
	if _, err := j.Lock(); !errors.Is(err, ErrBusy) {
		t.Errorf("a second lock gives %v", err)
	}
	release()
	if j.Busy() {
		t.Error("the lock was not released")
	}
}

func first[T any](value T, _ error) T { return value }

func TestAnUnreadableEntryHidesNoOtherAndIsNeverPruned(t *testing.T) {
	j := open(t, t.TempDir(), Place{})
	must(t, j.Save(j.NewEntry(time.Now())))
	must(t, j.Keep(&Entry{ID: "newer"}, entryFile, []byte(`{"format_version": 3, "id": 7}`)))
	must(t, j.Keep(&Entry{ID: "damaged"}, entryFile, []byte(`{"form`)))
	must(t, j.Keep(&Entry{ID: "killed"}, "backup.tfstate", nil))
	must(t, j.Prune(time.Now().Add(10*KeepFor)))
	entries, err := j.Entries()
	if len(entries) != 1 || !errors.Is(err, ErrTooNew) || !errors.Is(err, ErrDamaged) {
		t.Errorf("got %d entries and %v", len(entries), err)
	}
}

func TestPruneKeepsWhatIsRecentOrAmongTheLast(t *testing.T) {
	now := time.Now()
	for _, tc := range []struct{ recent, old, want int }{
		{0, KeepLast + 2, KeepLast}, {KeepLast + 2, 2, KeepLast + 2}, {1, 1, 2},
	} {
		j := open(t, t.TempDir(), Place{})
		for i := range tc.recent + tc.old {
			age := time.Duration(i) * time.Minute
			if i >= tc.recent {
				age += KeepFor + time.Hour
			}
			must(t, j.Save(j.NewEntry(now.Add(-age))))
		}
		must(t, j.Prune(now))
		if entries, _ := j.Entries(); len(entries) != tc.want || tc.recent > 0 && !entries[0].Time.Equal(now) {
			t.Errorf("%+v: %d entries are left", tc, len(entries))
		}
	}
}

func TestASecondRootMakesAnEntryVersion2(t *testing.T) {
	j := open(t, t.TempDir(), Place{})
	entry := j.NewEntry(time.Now())
	entry.Backup = "own.tfstate"
	entry.OtherRoots = []OtherRoot{{Name: "network", Backup: "network.tfstate"}, {Name: "new"}}
	must(t, j.Save(entry))
	entries, err := j.Entries()
	must(t, err)
	got := entries[0]
	backups := []string{got.BackupOf(""), got.BackupOf("network"), got.BackupOf("new"), got.BackupOf("unknown")}
	if got.FormatVersion != 2 || !slices.Equal(backups, []string{"own.tfstate", "network.tfstate", "", ""}) {
		t.Errorf("version %d has the backups %q", got.FormatVersion, backups)
	}
}
