package hcp_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/fakehcp"
	"tfrepair/internal/terraform/runner"
)

func TestACheckStartsOneSpeculativeRun(t *testing.T) {
	inEachKind(t, 1, func(t *testing.T, settings fakehcp.Settings) {
		s := applied(t, settings, lab.Files{".terraformignore": "*.pem\n", "key.pem": "private"})
		s.hcp.Throttle(4)
		unchanged := s.Snapshot()
		if report := s.check(1).Want(0); len(report.Findings()) > 0 || *report.Roots[0].Pending != (lab.Pending{}) {
			t.Errorf("a workspace with no changes gives\n%s", report.Result)
		}
		if files := s.hcp.Runs()[1].Files; slices.Contains(files, "key.pem") || !slices.Contains(files, "main.tf") {
			t.Errorf("the upload has %q", files)
		}
		unchanged.WantUnchanged()

		// The cause must be the workspace's variable, and not the default value in main.tf.
		s.set(func(w *fakehcp.Settings) { w.Variables[0].Value = "south" })
		replaced := s.check(1).Want(0).Rule("resource-replaced")
		if len(replaced) != 1 || len(replaced[0].Cause) == 0 {
			t.Fatalf("the replacement has the findings %+v", replaced)
		}
		wantIn(t, replaced[0].Summary+strings.Join(replaced[0].Evidence, "\n"), "variable of the workspace")
	})
}

func TestFlagsAndVariablesGoWithTheRun(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	s := applied(t, fakehcp.Settings{}, lab.Files{"terraform.tfvars": `region = "outranked"`})
	for want, args := range map[lab.Pending][]string{
		{}:                              {"--parallelism", "3"},
		{Add: 1, Change: 1, Destroy: 1}: {"--var", "region=east"},
		{Add: 1, Destroy: 1}:            {"--var", "region=east", "--target", "terraform_data.db"},
		{Destroy: 2}:                    {"--destroy"},
	} {
		if got := *s.check(1, args...).Roots[0].Pending; got != want {
			t.Errorf("%q plans %+v, want %+v", args, got, want)
		}
	}
}

func TestAFailedPlanIsReportedInTerraformsWords(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	for _, settings := range []fakehcp.Settings{{}, {TextLogs: true, NoAdmin: true, VCS: true}} {
		s := newScene(t, settings, lab.Files{"bad.tf": "\noutput \"port\" { value = tonumber(var.region) }\n"})
		failed := s.check(1).WantExit(2).Rule("plan-failed")
		if len(failed) != 1 || failed[0].Location.File != "bad.tf" || failed[0].Location.Line != 2 {
			t.Errorf("with %+v the findings are %+v", settings, failed)
		}
	}
}

func TestAnInterruptCancelsTheRun(t *testing.T) {
	inEachKind(t, 0, func(t *testing.T, settings fakehcp.Settings) {
		settings.Stall = true
		s := newScene(t, settings)
		cmd := s.Command("check")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		lab.Eventually(t, "the run", func() bool { return len(s.hcp.Runs()) > 0 })
		if err := cmd.Process.Signal(os.Interrupt); err != nil {
			t.Fatal(err)
		}
		if err := cmd.Wait(); err == nil {
			t.Error("the check passed")
		}
		if runs := s.hcp.Runs(); len(runs) != 1 || runs[0].Status != "canceled" {
			t.Errorf("the runs are %+v", runs)
		}
	})
}

func TestLastNightsRunIsDiagnosedAndNoneIsStarted(t *testing.T) {
	inEachKind(t, 2, func(t *testing.T, settings fakehcp.Settings) {
		s := newScene(t, settings, lab.Files{"job.tf": `
resource "terraform_data" "job" {
  provisioner "local-exec" { command = "echo the disk is on fire; exit 3" }
}`})
		s.run(0, "check", "--run", "latest").WantExit(1).WantOutput("has no runs")
		failed := s.hcp.Run(s.Stack, fakehcp.RunOptions{AutoApply: true})
		s.Remove("job.tf")
		s.check(1) // --run latest must skip the run that this check starts
		for _, id := range []string{"latest", failed.ID} {
			report := s.check(0, "--run", id, "--fail-on", "warning").Want(2, "unchecked:run")
			wantIn(t, strings.Join(report.Finding("unchecked:run").Evidence, ""), "terraform_data.job", "the disk is on fire")
			report.Finding("unchecked:next-plan")
			if pending := report.Roots[0].Pending; pending == nil || pending.Add != 3 {
				t.Errorf("the run's plan is %+v", pending)
			}
		}
		s.run(0, "check", "--run", "run-0").WantExit(1).WantOutput("has no run")
	})
}

func TestARunThatWaitsIsJudgedByItsPlan(t *testing.T) {
	inEachKind(t, noSample, func(t *testing.T, settings fakehcp.Settings) {
		s := applied(t, settings)
		s.rename()
		waiting := s.hcp.Run(s.Stack, fakehcp.RunOptions{})
		if found := s.check(0, "--run", waiting.ID).Want(0, renamed).Rule("unchecked"); len(found) > 0 {
			t.Errorf("a run that is not stale has the notes %+v", found)
		}
		s.run(0, "--fix", "--run", waiting.ID).WantExit(1).WantOutput("cannot be used with --fix")

		s.Write("bad.tf", `output "port" { value = tonumber(var.region) }`)
		s.hcp.Run(s.Stack, fakehcp.RunOptions{PlanOnly: true})
		if failed := s.check(0, "--run", "latest").WantExit(2).Rule("plan-failed"); len(failed) != 1 {
			t.Errorf("the failed plan has the findings %+v", failed)
		}
		s.hcp.Set("other", func(w *fakehcp.Settings) { w.Variables = variables })
		other := s.hcp.Run(s.With(lab.Env{"TF_WORKSPACE": "other"}), fakehcp.RunOptions{PlanOnly: true})
		s.run(0, "check", "--run", other.ID).WantExit(1).WantOutput("is not a run of org/app")
	})
}

func TestAnAppliedRunStillShowsWhatItDestroyed(t *testing.T) {
	inEachKind(t, noSample, func(t *testing.T, settings fakehcp.Settings) {
		s := applied(t, settings, lab.Files{".tfrepair.hcl": `stateful "terraform_data" { holds = "rows" }`})
		s.Write("main.tf", "")
		s.hcp.Apply(s.Stack)
		report := s.check(0, "--run", "latest", "--fail-on", "warning").WantExit(2)
		report.Finding("unchecked:next-plan")
		report.WantOutput("terraform_data.db")
	})
}

func TestAStateThatMayNotBeReadIsUnknown(t *testing.T) {
	t.Parallel()
	s := applied(t, fakehcp.Settings{NoAdmin: true})
	s.set(func(w *fakehcp.Settings) { w.NoState = true })
	if report := s.check(1).Want(2, "unchecked:state"); *report.Roots[0].Pending != (lab.Pending{}) {
		t.Errorf("the plan is %+v", report.Roots[0].Pending)
	}
	s.run(0, "versions").WantExit(1).WantOutput("may not read the state")
	s.set(func(w *fakehcp.Settings) { w.Mode = "local" })
	s.run(0, "check").WantExit(1).WantOutput("may not read the state")
}

func TestATokenThatMayOnlyReadRunsCanDiagnoseOne(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	s := applied(t, fakehcp.Settings{NoAdmin: true, NoVariables: true})
	s.check(1).Want(0)
	s.rename()
	s.hcp.Run(s.Stack, fakehcp.RunOptions{PlanOnly: true})
	s.set(func(w *fakehcp.Settings) { w.NoPlans = true })
	before := len(s.hcp.Requests())
	s.run(0, "check").WantExit(1).WantOutput("may not start a plan", "--run latest")
	s.check(0, "--run", "latest").Want(0, renamed)
	for _, request := range s.hcp.Requests()[before:] {
		if !strings.HasPrefix(request, "GET ") {
			t.Errorf("tfrepair sent %s", request)
		}
	}
}

func TestNoWorkspaceIsCreated(t *testing.T) {
	t.Parallel()
	s := newScene(t, fakehcp.Settings{})
	s.hcp.Delete(app)
	for _, args := range [][]string{{"check"}, {"check", "--init"}, {"versions"}} {
		s.run(0, args...).WantExit(1).WantOutput("has no workspace org/app")
	}
	if lab.Exhaustive() {
		root, err := runner.Open(t.Context(), runner.Options{Dir: s.Dir, Env: s.Environ()})
		if err != nil {
			t.Fatal(err)
		}
		defer root.Close()
		snapshot, _ := root.Describe()
		// With --plan, a rule may ask for provider schemas even if the workspace does not exist.
		if _, err := root.Planner(snapshot).ResourceSchemas(t.Context()); err != nil || len(s.hcp.Workspaces()) > 0 {
			t.Errorf("asking for schemas gives %v, and leaves the workspaces %q", err, s.hcp.Workspaces())
		}
	}
	s.Remove(".terraform")
	s.Mode = "local" // without init, a local plan stops before it opens the backend
	s.run(0, "--fix").WantExit(1).WantOutput("has no workspace org/app")
}

func TestNoWorkspaceIsCreatedThroughAPartialBlock(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	s := newScene(t, fakehcp.Settings{}, lab.NoInit, lab.Files{"cloud.tf": "terraform {\n  backend \"remote\" {}\n}\n"})
	s.Mode = "local"
	with := func(mapping string) []string {
		s.Write("prod.tfbackend", fmt.Sprintf("hostname = %q\norganization = %q\ntoken = %q\nworkspaces { %s }\n",
			s.hcp.Host(), fakehcp.Organization, fakehcp.Token, mapping))
		return []string{"check", "--init", "--backend-config", "prod.tfbackend"}
	}
	s.run(0, with(`name = "typo"`)...).WantExit(1).WantOutput("has no workspace org/typo")
	s.run(1, with(`name = "app"`)...).WantExit(0)

	// "apple" already starts with the prefix, so Terraform would use that name unchanged and create the workspace.
	s.Remove(".terraform")
	s.hcp.Set("apapple", func(*fakehcp.Settings) {})
	s.run(0, append(with(`prefix = "ap"`), "--workspace", "apple")...).WantExit(1).WantOutput("has no workspace org/apple")
}

func TestAFreshCheckoutAndAChangedBlockNeedInit(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	s := newScene(t, fakehcp.Settings{}, lab.NoInit)
	s.Mode = "local"
	if report := s.check(0).WantExit(2); len(report.Rule("not-initialized")) != 1 {
		t.Fatalf("want not-initialized in\n%s", report.Result)
	}
	s.fix(1).Want(0)

	s.Write("modules/m/main.tf", "")
	s.Write("call.tf", `module "m" { source = "./modules/m" }`)
	s.check(0).Want(2, "not-initialized:modules")

	// The workspace has no working directory, so the upload lacks the module. A local init would not help.
	s.Write("../outside/main.tf", "")
	s.Write("call.tf", `module "m" { source = "../outside" }`)
	s.Init()
	if report := s.check(1).WantExit(2); len(report.Rule("plan-failed")) == 0 {
		t.Fatalf("want plan-failed in\n%s", report.Result)
	}

	s.hcp.Set("other", func(*fakehcp.Settings) {})
	s.Replace("cloud.tf", `"app"`, `"other"`)
	if report := s.check(0).WantExit(2); len(report.Rule("not-initialized")) != 1 {
		t.Fatalf("want not-initialized in\n%s", report.Result)
	}
}

func TestTheTokenIsFoundAsTheCLIFindsIt(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	s := newScene(t, fakehcp.Settings{}, lab.NoInit)
	s.Replace("cloud.tf", `token        = "`+fakehcp.Token+`"`, "")
	s.Setenv("TF_CLI_CONFIG_FILE", "")
	login := filepath.Join(s.Home, ".terraform.d", "credentials.tfrc.json")
	s.Write(login, `{"credentials": {"`+s.hcp.Host()+`": {"token": "`+fakehcp.Token+`"}}}`)
	s.Init()
	s.check(1).Want(0)

	s.Replace(login, fakehcp.Token, "revoked")
	s.run(0, "check").WantExit(1).WantOutput("does not accept the token")
	s.Remove(login)
	s.run(0, "check").WantExit(1).WantOutput("there is no token")
	s.Write("plan.json", `{"format_version": "1.2", "planned_values": {}}`)
	s.check(0, "--plan", "plan.json").Want(0, "unchecked:state") // a saved plan needs no token

	helper := filepath.Join(s.Home, ".terraform.d", "plugins", "terraform-credentials-safe")
	s.Write(helper, "#!/bin/sh\n[ \"$*\" = \"--open get "+s.hcp.Host()+"\" ] && echo '{\"token\": \""+fakehcp.Token+"\"}'\n")
	if err := os.Chmod(helper, 0o700); err != nil {
		t.Fatal(err)
	}
	s.Write(filepath.Join(s.Home, ".terraformrc"), `credentials_helper "safe" { args = ["--open"] }`)
	s.check(1).Want(0)
}

func TestEachEngineAndEachWayToNameAWorkspace(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	for name, c := range map[string]struct {
		engine                  lab.Engine
		kind, mapping, selected string
	}{
		"old":            {lab.Old, "cloud", `name = "app"`, ""},
		"tofu":           {lab.OpenTofu, "cloud", `name = "app"`, ""},
		"tags":           {lab.Current, "cloud", `tags = ["web"]`, "app"},
		"remote":         {lab.Current, `backend "remote"`, `name = "app"`, ""},
		"remote, prefix": {lab.Current, `backend "remote"`, `prefix = "a"`, "pp"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			hcp := lab.StartHCP(t, fakehcp.Settings{Variables: variables, Tags: []string{"web"}})
			stack := lab.NewStack(t, c.engine, lab.Main(objects), hcp.Block(c.kind, c.mapping), hcp)
			s := scene{Stack: stack, t: t, hcp: hcp}
			hcp.Apply(stack)
			s.rename()
			s.fix(3, "--use", "move").Want(0).WantFixed(renamed, "move")
			s.Terraform("plan", "-detailed-exitcode").WantExit(0)
			if c.selected != "" {
				s.run(0, "check", "--workspace", "typo").WantExit(1).WantOutput("has no workspace")
			}
		})
	}
}

// Each root looks at the other root's plan, to see whether an object moves between them.
func TestARecursiveCheckStartsOneRunInEachWorkspace(t *testing.T) {
	inEachKind(t, noSample, func(t *testing.T, settings fakehcp.Settings) {
		const object = `resource "terraform_data" "db" { input = "rows" }`
		hcp, top := lab.StartHCP(t, settings), lab.NewStack(t)
		hcp.Set("other", func(w *fakehcp.Settings) { *w = settings })
		from := top.Root("from", hcp, lab.Main(object))
		hcp.Apply(from)
		from.Write("main.tf", "")
		to := top.Root("to", hcp.Block("cloud", `name = "other"`), hcp, lab.Main(object))
		top.Setenv("SSL_CERT_FILE", to.Getenv("SSL_CERT_FILE"))

		s := scene{Stack: top, t: t, hcp: hcp, Settings: settings}
		for _, jobs := range []string{"1", "2"} {
			roots := s.check(2, "--recursive", "--jobs", jobs).Roots
			if *roots[0].Pending != (lab.Pending{Destroy: 1}) || *roots[1].Pending != (lab.Pending{Add: 1}) {
				t.Errorf("with %s jobs the plans are %+v and %+v", jobs, roots[0].Pending, roots[1].Pending)
			}
		}
	})
}
