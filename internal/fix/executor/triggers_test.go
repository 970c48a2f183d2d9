package executor_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/lab"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfplan"
)

func changesOf(job *executor.Job) string {
	line := func(c executor.Change) string { return c.Subject + ": " + c.Action }
	return strings.Join(lists.Map(job.Changes, line), "; ")
}

func TestAnApplyCarriesTheReplacementsThatItTriggers(t *testing.T) {
	r := newRig(t, lab.Files{"main.tf": `module "m" { source = "./m" }`, "m/main.tf": `
resource "terraform_data" "source" {
  count = 2
  input = "one"
}
resource "terraform_data" "each" {
  count = 2
  lifecycle { replace_triggered_by = [terraform_data.source[count.index].input] }
}
resource "terraform_data" "chained" {
  lifecycle { replace_triggered_by = [terraform_data.each[0]] }
}
resource "terraform_data" "spared" {
  input = "one"
  lifecycle { replace_triggered_by = [terraform_data.source[0].id] }
}`})
	r.Apply()
	before := r.State()
	r.Write("m/main.tf", strings.ReplaceAll(r.Read("m/main.tf"), `"one"`, `"two"`))

	preview := r.preview(steps(applying("module.m.terraform_data.source[0]", tfplan.Update)))
	job := preview.Jobs[0]
	r.must(job.Refusal)
	wantEqual(t, "the risk", job.Risk, fix.Review)
	wantEqual(t, "the command names what is carried", strings.Contains(job.Commands[0], ".chained"), true)
	preview.Expire()
	r.run(preview)

	after := r.State()
	for name, want := range map[string]bool{"each[0]": true, "each[1]": false, "chained": true, "spared": false} {
		address := "module.m.terraform_data." + name
		wantEqual(t, name+" was replaced", after.Attr(address, "id") != before.Attr(address, "id"), want)
		wantEqual(t, name+" was shown", strings.Contains(changesOf(job), address+": replace"), want)
	}
	r.WantPlan(lab.Changes{
		"module.m.terraform_data.source[1]": "update", "module.m.terraform_data.each[1]": "replace",
		"module.m.terraform_data.spared": "update",
	})
}

func TestAnApplyIsRefusedIfWhatItTriggersCannotBeCarried(t *testing.T) {
	r := newRig(t, lab.Main(`
resource "terraform_data" "a" { input = "one" }
resource "random_id" "data" {
  byte_length = 4
  lifecycle { replace_triggered_by = [terraform_data.a] }
}
resource "terraform_data" "b" {}
resource "terraform_data" "broken" {
  lifecycle {
    replace_triggered_by = [terraform_data.b]
    precondition {
      condition     = terraform_data.a.input == "one"
      error_message = "It cannot be planned."
    }
  }
}
resource "terraform_data" "c" {}
resource "terraform_data" "deploy" {
  lifecycle { replace_triggered_by = [terraform_data.c] }
}
resource "terraform_data" "downstream" { triggers_replace = terraform_data.deploy.id }`))
	r.Apply()
	r.Replace("main.tf", `input = "one"`, `input = "two"`)

	jobs := r.preview(
		steps(applying("terraform_data.a", tfplan.Update)), steps(applying("terraform_data.b", tfplan.Replace)),
		steps(applying("terraform_data.c", tfplan.Replace)),
	).Jobs
	wantError(t, jobs[0].Refusal, executor.ErrCancelsReplace, "random_id.data")
	wantError(t, jobs[1].Refusal, executor.ErrCancelsReplace, "terraform_data.broken")
	wantError(t, jobs[2].Refusal, executor.ErrAddsDestroy, "terraform_data.downstream")
}

func TestProvisionersAreShownAndNeverSafe(t *testing.T) {
	const (
		created   = "provisioner \"local-exec\" { command = \"true\" }\n"
		destroyed = "provisioner \"local-exec\" {\nwhen = destroy\ncommand = \"true\"\n}\n"
		both      = "resource \"terraform_data\" \"a\" {\n" + created + destroyed + "}"
		removed   = "removed {\nfrom = terraform_data.a\n" + destroyed + "}"
		inJSON    = `{"resource": {"terraform_data": {"a": {"provisioner": [
			{"local-exec": {"command": "true"}}, {"file": {"when": "destroy"}}]}}}}`
	)
	for name, tt := range map[string]struct {
		file, config string
		action       tfplan.Action
		runs         int
	}{
		"a create":        {"main.tf", both, tfplan.Create, 1},
		"an update":       {"main.tf", both, tfplan.Update, 0},
		"a replacement":   {"main.tf", both, tfplan.Replace, 2},
		"a removed block": {"main.tf", removed, tfplan.Delete, 1},
		"JSON":            {"main.tf.json", inJSON, tfplan.Create, 1},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFake(t)
			f.plans = func(world) actions { return actions{"terraform_data.a": string(tt.action)} }
			preview := func(config string, limit fix.Risk) *executor.Preview {
				f.must(os.WriteFile(filepath.Join(f.dir, tt.file), []byte(config), 0o600))
				jobs := jobsOf(steps(applying("terraform_data.a", tt.action)))
				jobs[0].Limit = limit
				prepared, err := executor.Prepare(t.Context(), f.env(), jobs)
				f.must(err)
				return prepared
			}
			tooRisky := errors.Is(preview(tt.config, fix.Safe).Jobs[0].Refusal, executor.RiskError{Risk: fix.Review})
			wantEqual(t, "it needs review", tooRisky, tt.runs > 0)

			reviewed := preview(tt.config, fix.Review)
			wantEqual(t, "the runs shown", strings.Count(changesOf(reviewed.Jobs[0]), ": run "), tt.runs)
			edited := preview(strings.ReplaceAll(tt.config, `"true"`, `"false"`), fix.Review)
			wantEqual(t, "another command has another digest", edited.Digest != reviewed.Digest, tt.runs > 0)
		})
	}
}

func TestAnActionsArgumentsAreInTheDigest(t *testing.T) {
	r := newRig(t, lab.Main(`
resource "terraform_data" "a" {
  lifecycle {
    action_trigger {
      events  = [before_create]
      actions = [action.local_command.greet]
    }
  }
}
action "local_command" "greet" {
  config { command = "true" }
}`))
	create := steps(applying("terraform_data.a", tfplan.Create))
	approved := r.preview(create)
	wantEqual(t, "it is shown", strings.Contains(changesOf(approved.Jobs[0]), "action.local_command.greet"), true)

	r.Replace("main.tf", `"true"`, `"false"`)
	wantEqual(t, "the digest is the same", r.preview(create).Digest == approved.Digest, false)
	approved.Expire()
	r.must(approved.Run(t.Context()))
	wantError(t, approved.Jobs[0].Err, executor.ErrChanged, "terraform_data.a")
}
