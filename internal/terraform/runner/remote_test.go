package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfrepair/internal/backend"
	"tfrepair/internal/service/hcpapi"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// A closedWorkspace counts the attempts to start a run.
type closedWorkspace struct {
	backend.Backend
	attempts int
}

func (w *closedWorkspace) Open(context.Context) (*hcpapi.Workspace, error) {
	w.attempts++
	return nil, errors.New("closed")
}

func TestRemoteRunsAreRationed(t *testing.T) {
	rule := func(p *Planner) { _, _ = p.Speculate(t.Context(), terraform.PlanRequest{}) }
	proof := func(p *Planner) { _, _ = p.SpeculateImports(t.Context(), terraform.PlanRequest{}, nil) }
	for name, c := range map[string]struct {
		ask   func(*Planner)
		saved bool
		want  int
	}{"a rule": {rule, false, 0}, "a proof": {proof, false, MaxRemoteRuns}, "with --run": {proof, true, 0}} {
		workspace := &closedWorkspace{}
		planner := &Planner{
			root: &Root{}, store: func() backend.Backend { return workspace },
			snapshot: &terraform.Snapshot{Remote: &terraform.Remote{}, Plan: &tfplan.Plan{Saved: c.saved}},
		}
		for range 50 {
			c.ask(planner)
		}
		if workspace.attempts != c.want {
			t.Errorf("%s gets %d runs, want %d", name, workspace.attempts, c.want)
		}
	}
}

// stateWith takes each entry as NAME=ID, with an exclamation mark after a tainted one.
func stateWith(t *testing.T, entries string) *tfstate.State {
	t.Helper()
	var resources []string
	for entry := range strings.FieldsSeq(entries) {
		name, id, _ := strings.Cut(entry, "=")
		id, status, _ := strings.Cut(strings.ReplaceAll(id, "!", " tainted"), " ")
		resources = append(resources, fmt.Sprintf(`{"mode": "managed", "type": "t", "name": %q,
			"provider": "provider[\"registry.terraform.io/hashicorp/t\"]",
			"instances": [{"status": %q, "attributes": {"id": %q}}]}`, name, status, id))
	}
	state, err := tfstate.Parse([]byte(`{"version": 4, "resources": [` + strings.Join(resources, ",") + `]}`))
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func TestOnlyPlainMovesStandForAnotherState(t *testing.T) {
	plan, err := tfplan.Parse([]byte(`{"format_version": "1.2", "planned_values": {}, "resource_changes": [
		{"mode": "managed", "type": "t", "name": "old", "change": {"actions": ["delete"]}},
		{"mode": "managed", "type": "t", "name": "kept", "change": {"actions": ["delete", "create"]}}]}`))
	if err != nil {
		t.Fatal(err)
	}
	s := &terraform.Snapshot{State: stateWith(t, "old=1 kept=2!"), Plan: plan}
	s.Engine.Version = "1.15.5"
	for entries, shown := range map[string]bool{
		"new=1 kept=2!": true, "new=1 kept=2": false, "new=1": false, "new=3 kept=2!": false,
		"new=1 kept=2! more=3": false, "old=1 new=2!": false, "kept=2!": false,
	} {
		overlay := terraform.Overlay{State: stateWith(t, entries)}
		_, err := declareState(s, &overlay)
		if shown && (err != nil || overlay.State != nil || len(overlay.Files) != 1) ||
			!shown && !errors.Is(err, terraform.ErrStateHidden) {
			t.Errorf("%q gives %v, and the files %q", entries, err, overlay.Files)
		}
	}
}

func loadRoot(t *testing.T, files map[string]string) *terraform.Snapshot {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	root := terraform.Root{Dir: dir, DataDir: filepath.Join(dir, ".terraform"), Workspace: "default"}
	s, err := terraform.Load(root, nil)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestTheWorkspacesEnvironmentGivesVariablesToo(t *testing.T) {
	var config strings.Builder
	for name := range strings.FieldsSeq("env file own named flag secret") {
		fmt.Fprintf(&config, "variable %q { default = \"default\" }\n", name)
	}
	s := loadRoot(t, map[string]string{
		"main.tf": config.String(), "terraform.tfvars": `file = "file"`, "prod.tfvars": `named = "named"`,
	})
	variables := []hcpapi.Variable{
		{Name: "own", Value: "own"}, {Name: "named", Value: "own"},
		{Name: "TF_VAR_secret", Environment: true, Sensitive: true},
		{Name: "TF_CLI_ARGS_plan", Value: "-var-file=prod.tfvars -var flag=flag", Environment: true},
	}
	plain := []string{"env", "file", "own", "named", "flag"}
	for _, name := range plain {
		variables = append(variables, hcpapi.Variable{Name: "TF_VAR_" + name, Value: "env", Environment: true})
	}
	remote := &terraform.Remote{Variables: eval.Variables{}}
	if !addVariables(remote, s, variables) {
		t.Fatal("the variables count as unknown")
	}
	for _, name := range plain {
		if got := s.WithRemote(remote).Variable(name).Text(); got != name {
			t.Errorf("var.%s is %q", name, got)
		}
	}
	if secret := s.WithRemote(remote).Variable("secret"); !secret.IsUnknown() || !secret.IsSensitive() {
		t.Errorf("the sensitive variable is %s", secret)
	}
	for _, args := range []hcpapi.Variable{{Sensitive: true}, {Value: "-var-file=/on/the/agent"}} {
		args.Name, args.Environment = "TF_CLI_ARGS", true
		if addVariables(&terraform.Remote{Variables: eval.Variables{}}, s, []hcpapi.Variable{args}) {
			t.Errorf("with %+v the variables count as known", args)
		}
	}
}

func TestAPartialBlockStillNamesItsHostAndWorkspace(t *testing.T) {
	s := loadRoot(t, map[string]string{
		"main.tf":        "terraform {\nbackend \"remote\" {}\n}\n",
		"prod.tfbackend": "hostname = \"given\"\nworkspaces { name = \"given\" }\n",
		".terraform/terraform.tfstate": `{"backend": {"type": "remote",
			"config": {"hostname": "recorded", "workspaces": {"name": "recorded"}}}}`,
	})
	for want, given := range map[string][]string{"recorded": nil, "given": {"prod.tfbackend"}} {
		s.BackendConfig = given
		got := backendAfterInit(s).Settings
		if got.Get("hostname").Text() != want || got.Get("workspaces", "name").Text() != want {
			t.Errorf("init with %q would open %s", given, got)
		}
	}
}
