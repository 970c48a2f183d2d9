package hcp_test

import (
	"encoding/json"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/fakehcp"
)

const locked = "state-locked:" + app

func TestALockNamesItsHolder(t *testing.T) {
	inEachKind(t, 0, func(t *testing.T, settings fakehcp.Settings) {
		s := newScene(t, settings)
		waiting := s.hcp.Run(s.Stack, fakehcp.RunOptions{})
		unlock := []string{"--allow", "destructive", "--only", locked}
		byRun := s.fix(1, unlock...).Want(2, locked).Finding(locked)
		wantIn(t, byRun.Summary+string(byRun.Advice), waiting.ID, "discard")
		if len(byRun.Fixes) > 0 {
			t.Errorf("a run's lock has the fixes %+v", byRun.Fixes)
		}

		if lab.Exhaustive() {
			s.set(func(w *fakehcp.Settings) { w.Holder = fakehcp.Holder{Type: "users", Name: "kim", Reason: "freeze"} })
			s.check(1).Want(2, locked).WantOutput("the user kim", "freeze")
		}

		s.set(func(w *fakehcp.Settings) { w.Holder = fakehcp.Holder{Type: "teams", Name: "platform"} })
		if settings.NoAdmin {
			byTeam := s.fix(1, unlock...).Want(2, locked).Finding(locked)
			wantIn(t, byTeam.Summary+string(byTeam.Advice), "the team platform", "admin")
			return
		}
		wantIn(t, s.fix(2, unlock...).Want(0).WantFixed(locked, "unlock").Finding(locked).Summary, "the team platform")
		if len(s.Calls("force-unlock", "org/app")) != 1 {
			t.Errorf("the calls are %q", s.Calls())
		}
		s.wantUnlocked()
	})
}

type version struct{ ID, Who, Operation, Run, Commit string }

func (s scene) versions() []version {
	s.t.Helper()
	var listed struct{ Versions []version }
	if err := json.Unmarshal([]byte(s.run(0, "versions", "--format", "json").WantExit(0).Stdout), &listed); err != nil {
		s.t.Fatal(err)
	}
	return listed.Versions
}

const lost = "state-lost:" + app

func TestLostEntriesAreRestoredFromAStateVersion(t *testing.T) {
	inEachKind(t, 1, func(t *testing.T, settings fakehcp.Settings) {
		s := newScene(t, settings)
		run := s.hcp.Apply(s.Stack)
		id := s.State().Attr("terraform_data.db", "id")
		s.Terraform("state", "rm", "terraform_data.db").WantExit(0)

		versions := s.versions()
		if len(versions) != 2 || versions[0].Run != "" || versions[0].Who != fakehcp.Username ||
			versions[1].Run != run.ID || versions[1].Operation != "apply" || versions[1].Who != fakehcp.Username ||
			(versions[1].Commit != "") != settings.VCS {
			t.Fatalf("the versions are %+v", versions)
		}
		report := s.fix(3).Want(0).WantFixed(lost, "restore")
		report.WantOutput(run.ID, versions[1].Commit)
		if s.State().Attr("terraform_data.db", "id") != id {
			t.Error("the entry is not back")
		}
		s.wantUnlocked()
		if lab.Exhaustive() {
			s.wantPlan("No changes")
			s.run(0, "undo", report.Finding(lost).Applied.JournalID).WantExit(0)
			if s.State().Has("terraform_data.db") {
				t.Error("the restore was not undone")
			}
		}
	})
}

func TestADestroyRunIsNotReportedAsALostState(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	s := applied(t, fakehcp.Settings{})
	s.hcp.Run(s.Stack, fakehcp.RunOptions{Destroy: true, AutoApply: true})
	s.check(1).Want(0)
}

func TestLocalExecutionHasTheLocksAndTheHistory(t *testing.T) {
	t.Parallel()
	s := newScene(t, fakehcp.Settings{Mode: "local"}, lab.Env{"TF_VAR_password": password})
	s.Apply()
	s.Terraform("state", "rm", "terraform_data.db").WantExit(0)
	s.set(func(w *fakehcp.Settings) { w.Holder = fakehcp.Holder{Type: "users", Name: "kim", Reason: "freeze"} })
	s.check(0).Want(2, locked, lost).WantOutput("the user kim", "freeze")
	s.set(func(w *fakehcp.Settings) { w.Holder = fakehcp.Holder{} })
	s.Fix("--allow", "review").Want(0).WantFixed(lost, "restore")
	if runs := s.hcp.Runs(); len(runs) > 0 {
		t.Errorf("the runs are %+v", runs)
	}
}
