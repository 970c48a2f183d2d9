package cli_test

import (
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

func TestSelectionAndExitCodes(t *testing.T) {
	t.Parallel()
	s := tainted(t)
	strict := s.With(lab.Env{"TFREPAIR_FAIL_ON": "warning"})

	conforming(t, s.Check()).Want(0, taintedThing)
	strict.Check().Want(2, taintedThing)
	strict.Check("-fail-on", "never").Want(0, taintedThing)
	strict.Run("check", "--only", "drift").WantExit(0).WantOutput("no finding matches --only drift")
	strict.Run("check", "--ignore", "terraform_data.*").WantExit(0).WantOutput("1 ignored").WantNoOutput("warning[")
	ignored := conforming(t, strict.With(lab.Env{"TFREPAIR_IGNORE": "drift\nresource-tainted"}).Check()).Want(0)
	if status := ignored.Finding(taintedThing).Status; status != "ignored" {
		t.Errorf("the status is %q, want ignored", status)
	}

	before := s.Snapshot()
	loaded := strict.With(lab.Env{"TFREPAIR_FIX": "true", "TFREPAIR_ALLOW": "review"})
	loaded.Run().WantExit(2).WantOutput("TFREPAIR_FIX is ignored")
	loaded.Run("--fix").WantExit(2).WantOutput("TFREPAIR_ALLOW is ignored", "not fixed: its fix needs --allow review")
	s.Run("--fix", "--allow=review", "--expect=0123").WantExit(1).WantOutput("not the one that was approved")
	before.WantUnchanged()
}

func TestTheLastInputWinsAndFlagsBeatVariables(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.Main(thing), lab.Files{"large.tfvars": `size = "large"`})
	s.Apply()
	for _, test := range []struct {
		env     lab.Env
		args    []string
		changes int
	}{
		{nil, []string{"-var-file=large.tfvars", "-var=size=small"}, 0},
		{nil, []string{"-var=size=small", "-var-file=large.tfvars"}, 1},
		{lab.Env{"TFREPAIR_VAR_FILE": "large.tfvars"}, nil, 1},
		{lab.Env{"TFREPAIR_VAR_FILE": "large.tfvars"}, []string{"-var", "size=small"}, 0},
	} {
		if got := s.With(test.env).Check(test.args...).Want(0).Roots[0].Pending.Change; got != test.changes {
			t.Errorf("with %v and %q the plan has %d changes, want %d", test.env, test.args, got, test.changes)
		}
	}
}

func TestCheckOfASavedPlanMakesNoPlan(t *testing.T) {
	t.Parallel()
	top := lab.NewStack(t)
	s := top.Root("app", lab.Main(thing))
	s.Apply()
	s.Terraform("plan", "-out=plan.out", "-var=size=large").WantExit(0)
	top.Write("plan.json", s.Terraform("show", "-json", "plan.out").Stdout)

	// One path is relative to the root module, as in Terraform, and one is relative to the shell's directory.
	for _, file := range []string{"plan.out", "plan.json"} {
		if report := conforming(t, top.Check("--chdir=app", "--plan", file)).
			Want(0); report.Roots[0].Pending.Change != 1 {
			t.Errorf("want the saved plan's one change from\n%s", report.Result)
		}
	}
	s.Apply("-replace=terraform_data.thing")
	top.Check("--chdir=app", "--plan=plan.out").Want(2, "plan-failed:stale-plan")
	top.Run("check", "--chdir=app", "--plan=absent").WantExit(1).WantOutput("absent", "no such file")
	if plans := top.Calls("plan"); len(plans) > 0 {
		t.Errorf("want no plan, got %q", plans)
	}
}

func TestLogFromAFileOrStdin(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.Main(`
resource "terraform_data" "thing" {
  provisioner "local-exec" { command = "exit 3" }
}`))
	s.Write("apply.log", s.ApplyFails("exit status 3").Output())
	fromStdin := func(log string) lab.Report {
		cmd := s.Command("check", "--format=json", "-log", "-")
		cmd.Stdin = strings.NewReader(log)
		return lab.Exec(t, cmd).Report()
	}

	file := s.Check("--log=apply.log")
	file.WantOutput("local-exec provisioner error")
	if piped := fromStdin(s.Read("apply.log")); piped.Stdout != file.Stdout {
		t.Errorf("stdin gave\n%s\nand the file\n%s", piped.Result, file.Result)
	}
	fromStdin("lunch at noon\n").Want(0, taintedThing, "unchecked:log")
	s.Run("check", "--log=absent.log").WantExit(1).WantOutput("--log: open absent.log")
}
