package journal

import (
	"errors"
	"os"
	"slices"
	"testing"
	"time"

	"tfrepair/internal/lists"
)

var pgPlace = Place{
	Root: "/a/prod", Backend: "pg", Workspace: "default", BackendID: "pg host=h", FormerID: "pg host=h password=now",
}

// released saves an old repair as an earlier release did, with a backup if it has a lineage.
func released(t *testing.T, dir string, place Place, backendID, id, lineage string) *Journal {
	t.Helper()
	place.BackendID, place.FormerID = backendID, ""
	j := open(t, dir, place)
	entry := j.NewEntry(time.Now().Add(-2 * KeepFor))
	entry.ID, entry.Place = id, ""
	if lineage != "" {
		entry.Backup = "backup.tfstate"
		must(t, j.Keep(entry, entry.Backup, []byte(`{"version":4,"serial":1,"lineage":"`+lineage+`"}`)))
	}
	must(t, j.Save(entry))
	return j
}

func wantIDs(t *testing.T, entries []*Entry, want ...string) {
	t.Helper()
	if got := lists.Map(entries, func(e *Entry) string { return e.ID }); !slices.Equal(got, want) {
		t.Fatalf("the entries are %q, want %q", got, want)
	}
}

func TestAReleasedJournalUnderThisPasswordStaysWhereItIs(t *testing.T) {
	dir := t.TempDir()
	old, j := released(t, dir, pgPlace, pgPlace.FormerID, "old", "ours"), open(t, dir, pgPlace)
	fresh := j.NewEntry(time.Now())
	must(t, j.Save(fresh))
	entries := first(j.Entries())
	wantIDs(t, entries, fresh.ID, "old")
	if _, err := os.Stat(j.Path(entries[1], entries[1].Backup)); err != nil || j.KnownOnlyByLineage(entries[1]) {
		t.Errorf("the old repair is not wholly this journal's: %v", err)
	}
	entries[1].Status = Undone
	must(t, j.Save(entries[1]))
	kept := first(old.Entries())
	wantIDs(t, kept, "old")
	if kept[0].Status != Undone {
		t.Errorf("in its own directory it is %s", kept[0].Status)
	}

	release, err := old.Lock()
	must(t, err)
	if _, err := j.Lock(); !errors.Is(err, ErrBusy) {
		t.Errorf("while an earlier release repairs, the lock gives %v", err)
	}
	release()
	if j.Busy() {
		t.Error("the refused attempt kept a lock")
	}
}

func TestAReleasedJournalUnderAnEarlierPasswordIsKnownByItsLineage(t *testing.T) {
	dir := t.TempDir()
	released(t, dir, pgPlace, "pg host=h password=then", "ours", "ours")
	released(t, dir, pgPlace, "pg host=h password=then", "no-backup", "")
	released(t, dir, pgPlace, "pg host=staging", "another-lineage", "theirs")
	released(t, dir, pgPlace, "pg host=unknown", "no-evidence", "")
	released(t, dir, Place{Root: "/b/prod", Backend: "pg", Workspace: "default"}, "pg", "another-root", "ours")
	released(t, dir, Place{Root: "/a/prod", Backend: "pg", Workspace: "w"}, "pg", "another-workspace", "ours")
	released(t, dir, Place{Root: "/a/prod", Backend: "s3", Workspace: "default"}, "s3", "another-backend", "ours")
	clone := released(t, dir, pgPlace, "pg host=clone", "claimed-since", "ours")
	must(t, clone.Save(clone.NewEntry(time.Now())))

	j := open(t, dir, pgPlace)
	wantIDs(t, first(j.Entries()))
	wantIDs(t, first(j.WithLineage("")))
	entries := first(j.WithLineage("ours"))
	wantIDs(t, entries, "no-backup", "ours")
	if !j.NeedsLineage() || !j.KnownOnlyByLineage(entries[1]) {
		t.Error("the lineage is not said to be the only evidence")
	}

	for range KeepLast {
		entry := j.NewEntry(time.Now())
		must(t, j.Save(entry))
	}
	must(t, j.Prune(time.Now()))
	if _, err := os.Stat(j.Path(entries[1], entries[1].Backup)); err != nil {
		t.Errorf("its backup is gone: %v", err)
	}

	neverHadAPassword := pgPlace
	neverHadAPassword.FormerID = ""
	if open(t, dir, neverHadAPassword).NeedsLineage() {
		t.Error("a place whose ID has not changed looks in other directories")
	}
}
