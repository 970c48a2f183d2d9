package hooks_test

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/tools"
)

type step struct {
	ID, Run   string
	Env, With map[string]string
}

// runner runs steps as a GitHub runner documents it.
type runner struct {
	t    *testing.T
	repo *lab.Stack
}

func newRunner(t *testing.T, repo *lab.Stack, event string) runner {
	temp := t.TempDir()
	return runner{t, repo.With(lab.Env{
		"CI": "true", "GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": event, "GITHUB_WORKSPACE": repo.Dir,
		"GITHUB_ACTION_PATH": lab.Checkout(t), "RUNNER_TEMP": temp,
		"GITHUB_OUTPUT": temp + "/output", "GITHUB_PATH": temp + "/path", "GITHUB_STEP_SUMMARY": temp + "/summary",
	})}
}

func (r runner) file(variable string) string { return r.repo.Read(r.repo.Getenv(variable)) }

func (r runner) bash(script string, env lab.Env) lab.Result {
	r.t.Helper()
	for _, variable := range []string{"GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_STEP_SUMMARY"} {
		r.repo.Write(r.repo.Getenv(variable), "")
	}
	result := lab.Exec(r.t, r.repo.With(env).Program("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script))
	for dir := range strings.Lines(r.file("GITHUB_PATH")) {
		r.repo.Setenv("PATH", strings.TrimSpace(dir)+":"+r.repo.Getenv("PATH"))
	}
	return result
}

var expression = regexp.MustCompile(`\$\{\{ \S+\.([\w-]+) \}\}`)

// expand replaces each expression with the value for its last name.
func expand(texts, values map[string]string) map[string]string {
	expanded := map[string]string{}
	for name, text := range texts {
		expanded[name] = expression.ReplaceAllStringFunc(text, func(e string) string {
			return values[expression.FindStringSubmatch(e)[1]]
		})
	}
	return expanded
}

// action runs action.yml, and returns its last step's result.
func (r runner) action(with map[string]string) (result lab.Result) {
	r.t.Helper()
	action := decode[struct {
		Inputs map[string]struct{ Default string }
		Runs   struct{ Steps []step }
	}](r.t, read(r.t, lab.Checkout(r.t, "action.yml")))
	inputs := map[string]string{}
	for name, input := range action.Inputs {
		inputs[name] = cmp.Or(with[name], input.Default)
	}
	for _, s := range action.Runs.Steps {
		result = r.bash(s.Run, expand(s.Env, inputs))
		if result.Exit != 0 {
			break
		}
	}
	return result
}

func TestAction(t *testing.T) {
	t.Parallel()
	const dir = "my $infra"
	repo, root, vault := halfMade(t, dir)
	pull := newRunner(t, repo, "pull_request")

	root.Plan("-out=tfplan")
	pull.action(lab.Env{"dir": dir, "plan": "tfplan"}).WantExit(2).WantOutput("::error file=" + dir + "/main.tf,line=5")
	if output, summary := pull.file("GITHUB_OUTPUT"), pull.file("GITHUB_STEP_SUMMARY"); output != "exit-code=2\n" ||
		!strings.Contains(summary, orphaned) {
		t.Errorf("the step's output is %q and its summary %q", output, summary)
	}
	root.Write("terraform.log", root.ApplyFails("path is already in use").Output())
	pull.action(lab.Env{"dir": dir, "log": "terraform.log", "fail-on": "never"}).WantExit(0).WantOutput(orphaned)

	pull.action(lab.Env{"dir": dir, "fix": "true"}).WantExit(1).WantOutput("unreviewed")
	pull.action(lab.Env{"dir": dir, "fix": "yes"}).WantExit(1).WantOutput("true or false")
	pull.action(lab.Env{"dir": dir, "args": "--fix"}).WantExit(1)
	newRunner(t, repo, "push").action(lab.Env{"dir": dir, "fix": "true", "args": "--dry-run\n--allow=review\n"}).
		WantExit(2)
	if configured(vault) {
		t.Fatal("the mount was repaired without approval")
	}
	pull.action(lab.Env{"dir": dir, "fix": "true", "expect": root.Fix("--dry-run").Digest}).WantExit(0)
	if !configured(vault) {
		t.Error("the approved repair did not run")
	}
}

func TestActionRepairsUnaskedOnlyOnListedEvents(t *testing.T) {
	t.Parallel()
	repo := lab.NewStack(t)
	repo.Link(lab.Binary(t))
	for event, want := range map[string]int{
		"push": 0, "schedule": 0, "workflow_dispatch": 0,
		"pull_request_target": 1, "issue_comment": 1, "workflow_run": 1, "merge_group": 1, "not_invented_yet": 1,
	} {
		// With --help, tfrepair succeeds at once if the action lets it start.
		job := newRunner(t, repo, event)
		job.action(lab.Env{"fix": "true", "args": "--help"}).WantExit(want)
		job.action(lab.Env{"fix": "true", "args": "--help", "expect": "digest"}).WantExit(0)
	}
}

func TestAPullRequestCannotCancelAnApply(t *testing.T) {
	t.Parallel()
	group := decode[struct {
		Jobs map[string]struct{ Concurrency string }
	}](t, recipe(t, ".github/workflows/terraform.yml")).Jobs["terraform"].Concurrency
	groupOf := func(ref string) string { return expand(lab.Env{"group": group}, lab.Env{"ref": ref})["group"] }
	if apply := groupOf("refs/heads/main"); apply == groupOf("refs/pull/1/merge") {
		t.Errorf("both wait in the group %q", apply)
	}
}

func TestNightlyMatrix(t *testing.T) {
	t.Parallel()
	vault := lab.StartVault(t)
	const policy = "variable \"name\" { default = \"plain\" }\nresource \"vault_policy\" \"p\" {\n  name   = var.name\n  policy = \"# ours\"\n}\n"
	repo := lab.NewStack(t, vault, lab.Files{
		"apps/prod.tfvars": `name = "prod"`,
		".tfrepair.hcl":    "root \"apps-prod\" {\n  dir       = \"apps\"\n  workspace = \"prod\"\n  var_files = [\"apps/prod.tfvars\"]\n}\n",
	})
	repo.Link(lab.Tool(t, tools.JQ))
	plain, apps := repo.Root("plain", lab.Main(policy)), repo.Root("apps", lab.Main(policy))
	plain.Apply()
	apps.Terraform("workspace", "new", "prod").WantExit(0)
	apps.Apply("-var-file=prod.tfvars")
	plain.Remove(".terraform")
	apps.Remove(".terraform")
	vault.Write("sys/policies/acl/prod", lab.Data{"policy": "# theirs"})
	if err := tools.Link(lab.Checkout(t), repo.Path(".github/actions/tfrepair")); err != nil {
		t.Fatal(err)
	}

	jobs := decode[struct {
		Jobs map[string]struct{ Steps []step }
	}](t, recipe(t, ".github/workflows/drift.yml")).Jobs
	last := func(job string) step { return jobs[job].Steps[len(jobs[job].Steps)-1] }
	// tfrepair is not on PATH, so both the list and the action have to build it.
	nightly := newRunner(t, withGo(t, repo), "schedule")
	nightly.bash(last("roots").Run, nil).WantExit(0)
	var matrix []map[string]string
	if err := json.Unmarshal([]byte(strings.TrimPrefix(nightly.file("GITHUB_OUTPUT"), "roots=")),
		&matrix); err != nil || len(matrix) != 2 {
		t.Fatalf("the matrix is %s: %v", nightly.file("GITHUB_OUTPUT"), err)
	}
	checks := newRunner(t, withGo(t, repo), "schedule")
	for _, root := range matrix {
		result := checks.action(expand(last("check").With, root))
		if root["name"] == "apps-prod" {
			result.WantExit(2).WantOutput("::warning file=apps/main.tf", "drift")
		} else {
			result.WantExit(0)
		}
	}
}

func TestWorkflowsPassActionlint(t *testing.T) {
	t.Parallel()
	repo := lab.NewStack(t, lab.Files{".github/actions/tfrepair/action.yml": read(t, lab.Checkout(t, "action.yml"))})
	for _, name := range []string{".github/workflows/terraform.yml", ".github/workflows/drift.yml"} {
		repo.Write(name, recipe(t, name))
	}
	git(t, repo, "init", "--quiet")
	actionlint := func() lab.Result { return lab.Exec(t, repo.Program(lab.Tool(t, tools.Actionlint))) }
	actionlint().WantExit(0)

	// Check that the linter really compares the workflows with the action.
	repo.Replace(".github/workflows/terraform.yml", "plan: tfplan", "plans: tfplan")
	actionlint().WantExit(1).WantOutput(`input "plans" is not defined`)
}
