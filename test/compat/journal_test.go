package compat_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/lab"
)

type history struct {
	Repairs []struct {
		ID, Status, Undoes, Backup string
		Fixes                      []struct{ Finding string }
	}
}

func TestReleasedJournals(t *testing.T) {
	t.Parallel()
	if *recording {
		// The recording uses separate servers, so that it leaves nothing that the replay could find.
		t.Run("record", func(t *testing.T) { onEachScene(t, (*world).record) })
	}
	onEachScene(t, func(w *world, s scene) {
		r := w.replay(s)
		listed := w.wantHistory(r)
		if s.lasting {
			w.wantUndoRefused(listed)
		} else {
			w.wantUndone(r, listed.Repairs[0].ID)
		}
		if s.inspect != nil {
			s.inspect(w)
		}
	})
}

func onEachScene(t *testing.T, play func(*world, scene)) {
	shared := servers{lab.StartVault(t), lab.StartPostgres(t)}
	for _, s := range scenes {
		backends := s.backends
		if backends == nil {
			backends = []string{"local", "pg"}
		}
		for _, backend := range backends {
			t.Run(s.name+"."+backend, func(t *testing.T) {
				t.Parallel()
				play(newWorld(t, shared, s.name, backend), s)
			})
		}
	}
}

// wantHistory checks both formats against the history that the release listed, and returns that history.
func (w *world) wantHistory(r recorded) history {
	printed := strings.ReplaceAll(r["history.json"], `"journal/`, `"`+w.journalDir()+"/")
	was := decode[map[string]any](w.t, printed)
	delete(was, "format_version") // its minor number may rise
	now := decode[any](w.t, w.Run("history", "--format", "json").WantExit(0).Stdout)
	for _, loss := range lost("history", was, now) {
		w.t.Error(loss)
	}

	listed := decode[history](w.t, printed)
	if len(listed.Repairs) == 0 {
		w.t.Fatal("the recording has no repair")
	}
	text := w.Run("history").WantExit(0)
	for _, repair := range listed.Repairs {
		text.WantOutput(repair.ID, repair.Status, repair.Backup)
		for _, fix := range repair.Fixes {
			text.WantOutput(fix.Finding)
		}
	}
	return listed
}

func (w *world) wantUndone(r recorded, id string, args ...string) {
	undo := decode[struct {
		Undoes    string
		JournalID string `json:"journal_id"`
	}](w.t, w.Run(append([]string{"undo", "--format", "json"}, args...)...).WantExit(0).Stdout)
	if undo.Undoes != id {
		w.t.Errorf("undo reversed %q, want %s", undo.Undoes, id)
	}
	if diff := cmp.Diff(r.below("before"), w.projectFiles()); diff != "" {
		w.t.Errorf("the files are not as before the repair (-before +now):\n%s", diff)
	}
	if diff := cmp.Diff(resources(w.t, r["before.json"]), resources(w.t, w.State().Text)); diff != "" {
		w.t.Errorf("the state is not as before the repair (-before +now):\n%s", diff)
	}

	// The journal now has one entry from each binary.
	var got []string
	for _, repair := range decode[history](w.t, w.Run("history", "--format", "json").WantExit(0).Stdout).Repairs {
		got = append(got, strings.TrimSpace(repair.ID+" "+repair.Status+" "+repair.Undoes))
	}
	// They are sorted, since this machine's clock may be behind the recorder's.
	want := []string{undo.JournalID + " done " + id, id + " undone"}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		w.t.Errorf("after undo the history is %q, want %q", got, want)
	}
}

// resources returns a state's complete entries, with their dependencies and sensitive paths.
func resources(t *testing.T, state string) map[string]any {
	t.Helper()
	entries := map[string]any{}
	for _, r := range decode[struct{ Resources []map[string]any }](t, state).Resources {
		entries[fmt.Sprint(r["module"], " ", r["mode"], " ", r["type"], ".", r["name"])] = r
	}
	return entries
}

func (w *world) wantUndoRefused(listed history) {
	files, state, journal := w.Snapshot(), w.State().Text, w.journalFiles()
	for _, repair := range listed.Repairs {
		w.Run("undo", repair.ID).WantExit(1).WantOutput(repair.ID)
	}
	files.WantUnchanged()
	if diff := cmp.Diff(state, w.State().Text); diff != "" {
		w.t.Errorf("the state changed (-before +after):\n%s", diff)
	}
	if diff := cmp.Diff(journal, w.journalFiles()); diff != "" {
		w.t.Errorf("the journal changed (-before +after):\n%s", diff)
	}
}

// The name of a journal's directory depends on the backend settings that init saved. The history command reads those
// settings and no state, so no server is needed.
func TestReleasedJournalsAreFoundOnEveryBackend(t *testing.T) {
	t.Parallel()
	for _, backend := range []struct{ name, settings, id string }{
		{
			"local", `{"path": "a.tfstate", "workspace_dir": "spaces"}`,
			`local path="a.tfstate" workspace_dir="spaces"`,
		},
		{
			"s3", `{"bucket": "b", "key": "k", "workspace_key_prefix": "w", "region": "us-east-1", "profile": null}`,
			`s3 bucket="b" key="k" workspace_key_prefix="w"`,
		},
		{"gcs", `{"bucket": "b", "prefix": "p"}`, `gcs bucket="b" prefix="p"`},
		{
			"azurerm", `{"storage_account_name": "s", "container_name": "c", "key": "k"}`,
			`azurerm key="k" storage_account_name="s" container_name="c"`,
		},
		{"consul", `{"address": "SERVER", "path": "p"}`, `consul path="p" address="SERVER"`},
		{"kubernetes", `{"namespace": "n", "secret_suffix": "s"}`, `kubernetes namespace="n" secret_suffix="s"`},
		{
			"remote", `{"hostname": "SERVER", "organization": "o", "workspaces": {"name": "n", "prefix": null}}`,
			`remote hostname="SERVER" organization="o" workspaces={"name":"n","prefix":null}`,
		},
		{"pg from the environment", `{"conn_str": null, "schema_name": null}`, `pg`},
		{"pg by URL", `{"conn_str": "postgres://u:made-up@SERVER/d", "table_name": "t"}`, `pg table_name="t" SERVER/d`},
		{"pg by keywords", `{"conn_str": "host=/no/socket password=made-up"}`, `pg host=/no/socket password=made-up`},
	} {
		t.Run(backend.name, func(t *testing.T) {
			t.Parallel()
			kind, _, _ := strings.Cut(backend.name, " ")
			s := lab.NewStack(t, lab.NoInit, lab.Main(backendBlock(kind, "")))
			// These backends have default addresses, which nothing here may try.
			deadEnd := strings.TrimPrefix(s.Elsewhere.URL, "http://")
			s.Intercept(`[ "$1" = version ] || exit 1`)
			s.Setenv("GCE_METADATA_HOST", deadEnd)
			localise := strings.NewReplacer("SERVER", deadEnd, recordedRoot, s.Dir)
			saved := fmt.Sprintf(`{"version": 3, "backend": {"type": %q, "config": %s}}`, kind, backend.settings)
			s.Write(filepath.Join(".terraform", "terraform.tfstate"), localise.Replace(saved))
			r := readRecorded(t, "journals/untaint.local.txtar", localise)
			r.installJournal(t, releasedJournalDir(s, localise.Replace(backend.id), "default"))

			s.Run("history").WantExit(0).WantOutput(decode[history](t, r["history.json"]).Repairs[0].ID)
		})
	}
}
