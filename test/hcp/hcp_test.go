// Package hcp_test runs tfrepair and the real CLI against the stand-in for HCP Terraform.
package hcp_test

import (
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/fakehcp"
)

const (
	app      = lab.HCPWorkspace
	password = "correct-horse-battery"
)

// objects is a configuration that needs the workspace's variables, so a local plan of it fails.
const objects = `
variable "region" { default = "nowhere" }
variable "password" { sensitive = true }

resource "terraform_data" "db" {
  input            = var.password
  triggers_replace = var.region
}

resource "terraform_data" "app" { input = terraform_data.db.id }
`

var variables = []fakehcp.Variable{
	{Name: "region", Value: "north"}, {Name: "password", Value: password, Sensitive: true},
}

// A scene is a root module and its workspace.
type scene struct {
	*lab.Stack
	t   *testing.T
	hcp *lab.HCP
	fakehcp.Settings
}

func newScene(t *testing.T, settings fakehcp.Settings, options ...lab.Option) scene {
	t.Helper()
	settings.Variables = slices.Concat(variables, settings.Variables)
	hcp := lab.StartHCP(t, settings)
	options = slices.Concat([]lab.Option{lab.Main(objects)}, options, []lab.Option{hcp})
	return scene{lab.NewStack(t, options...), t, hcp, settings}
}

var kinds = []struct {
	name     string
	settings fakehcp.Settings
}{
	{"CLI, admin", fakehcp.Settings{}},
	{"VCS, no admin", fakehcp.Settings{VCS: true, NoAdmin: true}},
	{"CLI, no admin", fakehcp.Settings{NoAdmin: true}},
	{"VCS, admin, agent", fakehcp.Settings{VCS: true, Mode: "agent"}},
}

// noSample, as the index for inEachKind, leaves the whole test to `make test-all`.
const noSample = -1

// inEachKind runs a test in each kind of workspace. `make test` runs only kinds[sampled].
func inEachKind(t *testing.T, sampled int, test func(*testing.T, fakehcp.Settings)) {
	t.Parallel()
	for i, kind := range kinds {
		t.Run(kind.name, func(t *testing.T) {
			if i != sampled {
				lab.SkipUnlessExhaustive(t)
			}
			t.Parallel()
			test(t, kind.settings)
		})
	}
}

// applied returns a new scene whose configuration has been applied by a remote run.
func applied(t *testing.T, settings fakehcp.Settings, options ...lab.Option) scene {
	t.Helper()
	s := newScene(t, settings, options...)
	s.hcp.Apply(s.Stack)
	return s
}

func (s scene) set(change func(*fakehcp.Settings)) { s.hcp.Set(app, change) }

// uncounted is the number of runs for a command that works on several roots, where that number depends on timing.
const uncounted = -1

// run runs tfrepair, which must start exactly this number of runs. Each run must be speculative and must have
// ended, so that nobody can apply it. tfrepair must also create no workspace, and must not plan locally.
func (s scene) run(runs int, args ...string) lab.Result {
	s.t.Helper()
	before, workspaces := len(s.hcp.Runs()), s.hcp.Workspaces()
	s.ClearCalls()
	result := s.Run(args...).WantNoOutput(password, fakehcp.Token)
	started := s.hcp.Runs()[before:]
	for _, run := range started {
		if !run.PlanOnly || run.AutoApply || !run.Settled() {
			s.t.Errorf("tfrepair left the run %+v", run)
		}
		result.WantOutput("/runs/" + run.ID)
	}
	if runs != uncounted && len(started) != runs {
		s.t.Fatalf("tfrepair started %d runs, want %d, in\n%s", len(started), runs, result)
	}
	if now := s.hcp.Workspaces(); !slices.Equal(now, workspaces) {
		s.t.Errorf("the workspaces are now %q", now)
	}
	local := slices.Concat(s.Calls("plan"), s.Calls("apply"), s.Calls("import"))
	if s.Mode != "local" && len(local) > 0 {
		s.t.Errorf("tfrepair ran %q", local)
	}
	return result
}

// A report is a lab.Report whose WantExit returns the report, so that a test can go on to check the findings.
type report struct{ lab.Report }

func (r report) WantExit(code int) lab.Report {
	r.Report.WantExit(code)
	return r.Report
}

func (s scene) check(runs int, args ...string) report {
	s.t.Helper()
	return report{s.run(runs, append([]string{"check", "--format", "json"}, args...)...).Report()}
}

func (s scene) fix(runs int, args ...string) report {
	s.t.Helper()
	return report{s.run(runs, append([]string{"--fix", "--allow", "review", "--format", "json"}, args...)...).Report()}
}

// wantPlan runs `terraform plan` as the user would, and checks its summary.
func (s scene) wantPlan(summary string) {
	s.t.Helper()
	s.Terraform("plan", "-no-color", "-input=false").WantExit(0).WantOutput(summary)
}

func (s scene) wantUnlocked() {
	s.t.Helper()
	if holder := s.hcp.Holder(app); holder != (fakehcp.Holder{}) {
		s.t.Errorf("the workspace is locked by %+v", holder)
	}
}

// rename gives the database a new address, so the plan destroys it and creates it again.
func (s scene) rename() {
	s.Replace("main.tf", `"terraform_data" "db"`, `"terraform_data" "store"`)
	s.Replace("main.tf", "terraform_data.db.", "terraform_data.store.")
}

const renamed = "resource-renamed:terraform_data.db"

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in %q", part, text)
		}
	}
}
