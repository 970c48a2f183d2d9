package lab_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/fakekvs"
	"tfrepair/internal/lab/tools"
)

// A failing replaces a test's T, and records the failure that would have ended the test.
type failing struct {
	*testing.T
	message string
}

func (f *failing) Fatalf(format string, args ...any) {
	f.message = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

// objection returns the first line of the message with which Fix fails a test, or "".
func objection(t *testing.T, stack *lab.Stack, args ...string) string {
	lab.Binary(t) // this may skip the test, which only the test's own goroutine can do
	f, done := &failing{T: t}, make(chan struct{})
	go func() {
		defer close(done)
		stack.For(f).Fix(args...)
	}()
	<-done
	line, _, _ := strings.Cut(f.message, "\n")
	return line
}

// impersonate makes Fix run a shell script instead of tfrepair, because the real tfrepair should never do harm. The
// script runs the stack's $REPAIR, and reports its $FINDING.
func impersonate(t *testing.T) {
	script := filepath.Join(t.TempDir(), "tfrepair")
	text := `sh -ec "$REPAIR" >&2 && printf '{"roots": [{"findings": [%s]}]}' "$FINDING"`
	if err := tools.WriteScript(script, text); err != nil {
		t.Fatal(err)
	}
	t.Setenv("LAB_BINARY", script)
}

const (
	database = "terraform_data.db"
	fixed    = `{"status": "fixed", "applied": {"kind": "edit"}}`
	// The edit replaces the database only where the variable is true.
	editable = `variable "live" { default = false }
resource "terraform_data" "db" { triggers_replace = var.live ? "ours" : "" }
resource "terraform_data" "other" {}
`
	harmfulEdit = `sed -i s/ours/theirs/ `
)

func TestFixObjectsToHarm(t *testing.T) {
	impersonate(t)
	taint := func(s *lab.Stack) { s.Terraform("taint", database).WantExit(0) }
	for name, test := range map[string]struct {
		prepare         func(*lab.Stack)
		args            []string
		repair, finding string
		harmful         bool
	}{
		"a replace":                  {repair: "terraform taint " + database, harmful: true},
		"a delete":                   {repair: `sed -i /'"db"'/d main.tf`, harmful: true},
		"a create":                   {repair: "terraform state rm " + database},
		"a replace that was pending": {prepare: taint, repair: "true"},
		"one replace traded for another": {
			prepare: func(s *lab.Stack) { s.Terraform("taint", "terraform_data.other").WantExit(0) },
			repair:  "terraform untaint terraform_data.other; terraform taint " + database, harmful: true,
		},
		"a replace outside the targets": {
			args: []string{"--target", "terraform_data.other"}, repair: "terraform taint " + database,
		},
		"a replace under a variable": {
			prepare: func(s *lab.Stack) { s.Apply("-var=live=true") },
			args:    []string{"--var", "live=true"}, repair: harmfulEdit + "main.tf", harmful: true,
		},
		"a replace in another workspace": {
			prepare: func(s *lab.Stack) {
				s.Terraform("workspace", "new", "prod").WantExit(0)
				s.Apply()
				s.Terraform("workspace", "select", "default").WantExit(0)
			},
			args: []string{"-workspace=prod"}, repair: "TF_WORKSPACE=prod terraform taint " + database, harmful: true,
		},
		"a replace in one root of several": {
			prepare: func(s *lab.Stack) { s.Root("below", lab.Main(editable)).Apply() },
			args:    []string{"--recursive"}, repair: "cd below; terraform taint " + database, harmful: true,
		},
		"a replace under a root block's variables": {
			prepare: func(s *lab.Stack) {
				s.Root("below", lab.Main(editable)).Apply("-var=live=true")
				s.Write("live.tfvars", "live = true")
				s.Write(".tfrepair.hcl", "root \"live\" {\ndir = \"below\"\nvar_files = [\"live.tfvars\"]\n}\n")
			},
			args: []string{"--recursive"}, repair: harmfulEdit + "below/main.tf", harmful: true,
		},
		"a replace behind a plan that failed": {
			prepare: func(s *lab.Stack) {
				s.Write("note.tf", "resource \"local_file\" \"note\" {\nfilename = \"note\"\ncontent = \"\"\n}\n")
				s.Apply()
				s.Remove("note")
				s.Write("note/in-the-way", "")
				s.PlanFails("is a directory")
			},
			repair: "rm -r note; terraform taint " + database, harmful: true,
		},
		"a replace that no plan could have shown before": {
			prepare: func(s *lab.Stack) {
				taint(s)
				s.Write("broken.tf", "{")
			},
			repair: "rm broken.tf",
		},
		"a replace that the fix exposed": {
			repair:  "terraform taint " + database,
			finding: `{"applied": {"exposed": [{"subject": "` + database + `", "action": "replace"}]}}`,
		},
		"a replace that was exposed as an update": {
			repair: "terraform taint " + database, harmful: true,
			finding: `{"applied": {"exposed": [{"subject": "` + database + `", "action": "update"}]}}`,
		},
		"a replace for which the repair failed": {
			repair:  "terraform taint " + database,
			finding: `{"status": "failed", "reason": "the next plan would replace ` + database + `."}`,
		},
		"a replace beside a failure about another object": {
			repair: "terraform taint " + database, harmful: true,
			finding: `{"status": "failed", "reason": "the next plan would replace ` + database + `2"}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			env := lab.Env{"REPAIR": test.repair, "FINDING": cmp.Or(test.finding, fixed)}
			stack := lab.NewStack(t, lab.Main(editable), env)
			stack.Apply()
			if test.prepare != nil {
				test.prepare(stack)
			}
			got := objection(t, stack, test.args...)
			if test.harmful && !strings.Contains(got, `["`+database+`"]`) || !test.harmful && got != "" {
				t.Errorf("Fix objected with %q, want an objection: %t", got, test.harmful)
			}
		})
	}
}

// Fix accepts any repair if its plan fails, so an engine that refused the lab's arguments would not be noticed.
func TestFixObjectsOnEveryEngine(t *testing.T) {
	impersonate(t)
	for _, engine := range []lab.Engine{lab.Old, lab.OpenTofu, lab.NoImportBlocks} {
		t.Run(engine.String(), func(t *testing.T) {
			t.Parallel()
			const address = "null_resource.db"
			env := lab.Env{"FINDING": fixed, "REPAIR": engine.Tool.Program + " taint " + address}
			stack := lab.NewStack(t, engine, lab.Main(`resource "null_resource" "db" {}`), env)
			stack.Apply()
			if got := objection(t, stack); !strings.Contains(got, address) {
				t.Errorf("Fix objected with %q", got)
			}
		})
	}
}

// Release 8fab03f makes this edit, because it previews the edit against the unedited module. A build that refuses the
// edit does no harm that Fix could report.
func TestFixJudgesAnEditOfAModuleOutsideTheRoot(t *testing.T) {
	t.Parallel()
	vault := lab.StartVault(t)
	stack := lab.NewStack(t, vault).Root("root", lab.Files{
		"main.tf": `module "m" { source = "../mod" }`,
		"../mod/main.tf": `resource "vault_mount" "kv" {
  path        = "apps"
  type        = "kv"
  description = "ours"
}
resource "terraform_data" "db" { triggers_replace = vault_mount.kv.description }
`})
	stack.Apply()
	vault.Write("sys/mounts/apps/tune", lab.Data{"description": "theirs"})

	got := objection(t, stack, "--allow", "review", "--use", "edit")
	harmed := stack.Plan().Changes["module.m."+database] == "replace"
	t.Logf("the edit did harm: %t", harmed)
	if harmed && !strings.Contains(got, "module.m."+database) || !harmed && got != "" {
		t.Errorf("Fix objected with %q", got)
	}
}

func TestTheLabsOwnPlansGoUnnoticed(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("this works only on Linux")
	}
	impersonate(t)
	kvs, grafana, vault := lab.StartKVS(t), lab.StartGrafana(t), lab.StartVault(t)
	toVault, toGrafana := vault.Proxy(), lab.StartProxy(t, grafana.URL)
	stack := lab.NewStack(t, lab.Case(lab.StaleETagCase, lab.ExpiredTokenCase), kvs, grafana, toVault, lab.Main(`
resource "vault_policy" "reader" {
  name   = "reader"
  policy = "# none"
}
resource "terraform_data" "db" {
  input = [vault_policy.reader.id, grafana_folder.team.uid, aws_cloudfront_key_value_store.edge.arn]
}`), lab.Env{"TF_VAR_grafana_url": toGrafana.URL, "FINDING": fixed, "REPAIR": "terraform taint " + database})
	stack.Apply()
	kvs.ClearCalls()
	grafana.ClearCalls()
	toVault.Clear()
	toGrafana.Clear()
	stack.ClearCalls()
	kvs.Fail(fakekvs.Fault{Action: "*", Times: 1})
	toVault.Fail("GET */reader", lab.Fault{Status: 403, Times: 1})
	var hooked atomic.Int64
	kvs.OnCall(func(fakekvs.Call) { hooked.Add(1) })
	files := stack.Snapshot()

	// The plans reach the database only through all three servers.
	if got := objection(t, stack); !strings.Contains(got, database) {
		t.Errorf("Fix objected with %q", got)
	}
	files.WantUnchanged(lab.LocalState...)
	logged := len(kvs.Calls("*")) + len(grafana.Calls()) + len(toVault.Requests("*")) + len(toGrafana.Requests("*"))
	if logged > 0 || hooked.Load() > 0 || len(stack.Calls("plan")) > 0 {
		t.Errorf("the test saw %d requests, %d hooks and the calls %q", logged, hooked.Load(), stack.Calls())
	}
	stack.PlanFails("AccessDenied").WantOutput("permission denied")
}

func TestFixCreatesNoWorkspace(t *testing.T) {
	impersonate(t)
	stack := lab.NewStack(t, lab.Main(editable), lab.Env{"FINDING": fixed, "REPAIR": "true"})
	files := stack.Snapshot()
	stack.Fix("--workspace", "misspelt")
	files.WantUnchanged()
}
