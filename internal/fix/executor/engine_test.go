package executor_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/lab"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfplan"
)

func mount(name, kind, extra string) string {
	return fmt.Sprintf("resource \"vault_mount\" %q {\n  path = %q\n  type = %q\n  %s\n}\n", name, name, kind, extra)
}

func TestImportsShareOneApplyAndLeaveUpdatesPending(t *testing.T) {
	vault := lab.StartVault(t)
	for _, path := range []string{"same", "described", "other"} {
		vault.Mount(path, "transit")
	}
	r := newRig(t, vault, lab.Main(mount("same", "transit", "")+mount("described", "transit", `description = "new"`)+
		mount("other", "pki", "")+mount("absent", "transit", "")+mount("unrelated", "transit", "")))

	var fixes [][]fix.Step
	for _, name := range []string{"same", "described", "other", "absent"} {
		fixes = append(fixes, steps(importing("vault_mount."+name, name)))
	}
	preview := r.preview(fixes...)
	wantError(t, preview.Jobs[2].Refusal, executor.ErrAddsDestroy, "vault_mount.other")
	wantError(t, preview.Jobs[3].Refusal, executor.ErrImportFails, "vault_mount.absent")
	if exposed := preview.Jobs[1].NextPlanChanges; len(exposed) != 1 ||
		exposed[0].Attributes[0] != (executor.Attribute{Name: "description", Before: `""`, After: `"new"`}) {
		t.Errorf("the preview exposes %+v", exposed)
	}
	r.must(preview.Run(t.Context()))
	r.must(errors.Join(preview.Jobs[0].Err, preview.Jobs[1].Err))

	if applies, imports := len(r.Calls("apply")), len(r.Calls("import")); applies != 1 || imports != 0 {
		t.Errorf("%d applies and %d import commands", applies, imports)
	}
	r.WantPlan(lab.Changes{
		"vault_mount.described": "update", "vault_mount.other": "create",
		"vault_mount.absent": "create", "vault_mount.unrelated": "create",
	})
	r.undo()
	if left := r.State().Addresses(); len(left) > 0 {
		t.Errorf("undo left %v", left)
	}
}

func TestAnImportDoesNotCreateWhatItDependsOn(t *testing.T) {
	vault := lab.StartVault(t)
	var fixes [][]fix.Step
	for _, name := range []string{"m", "a", "b"} {
		vault.Mount(name, "transit")
		fixes = append(fixes, steps(importing("vault_mount."+name, name)))
	}
	r := newRig(t, vault, lab.Main(mount("m", "transit", "depends_on = [null_resource.first]")+
		mount("a", "transit", "")+mount("b", "transit", "")+`resource "null_resource" "first" {}`))
	r.run(r.preview(fixes...))
	if imports := len(r.Calls("import")); imports != 0 {
		t.Errorf("%d import commands, want none", imports)
	}
	r.WantPlan(lab.Changes{"null_resource.first": "create"})
	r.undo()
	if left := r.State().Addresses(); len(left) > 0 {
		t.Errorf("undo left %v", left)
	}
}

// The import command fails on such a count, because it sees only the objects in the state.
func TestAnImportIntoAnEmptyStateWorksBesideACountOfANewResource(t *testing.T) {
	vault := lab.StartVault(t)
	vault.Mount("m", "transit")
	r := newRig(t, vault, lab.Main(mount("m", "transit", "depends_on = [null_resource.second]")+`
resource "null_resource" "first" { triggers = { size = "1" } }
resource "null_resource" "second" { count = null_resource.first.triggers.size }`))
	r.run(r.preview(steps(importing("vault_mount.m", "m"))))
	r.WantPlan(lab.Changes{"null_resource.first": "create", "null_resource.second[0]": "create"})
}

func TestAnImportLeavesAPendingMovePending(t *testing.T) {
	vault := lab.StartVault(t)
	r := newRig(t, vault, lab.Main(`resource "null_resource" "old" {}`))
	r.Apply()
	vault.Mount("m", "transit")
	r.Write("main.tf", mount("m", "transit",
		"")+"resource \"null_resource\" \"new\" {}\nmoved {\n from = null_resource.old\n to = null_resource.new\n}\n")
	r.run(r.preview(steps(importing("vault_mount.m", "m"))))
	r.WantPlan(lab.Changes{"null_resource.new": "move"})
}

const chain = `
variable "a" { default = "1" }
variable "b" { default = "1" }
resource "terraform_data" "upstream" {
  input            = var.a
  triggers_replace = var.b
}
resource "terraform_data" "token" { depends_on = [terraform_data.upstream] }
resource "terraform_data" "unrelated" { input = var.a }
`

func TestAnApplyDoesOnlyWhatItDeclared(t *testing.T) {
	r := newRig(t, lab.Main(chain))
	r.Apply()
	rotate := applying("terraform_data.token", tfplan.Replace)
	along := rotate
	along.Upstream = true

	r.Write("terraform.tfvars", `b = "2"`)
	preview := r.preview(steps(along), steps(applying("terraform_data.unrelated", tfplan.Update)))
	wantError(t, preview.Jobs[0].Refusal, executor.ErrUndeclared, "terraform_data.upstream")
	wantError(t, preview.Jobs[1].Refusal, executor.ErrIneffective, "terraform_data.unrelated")

	r.Write("terraform.tfvars", `a = "2"`)
	wantError(t, r.preview(steps(rotate)).Jobs[0].Refusal, executor.ErrUndeclared, "terraform_data.upstream")
	preview = r.preview(steps(along))
	if job := preview.Jobs[0]; job.Risk != fix.Review || len(job.Changes) != 2 {
		t.Errorf("an update that rides along gives the risk %s and shows %+v", job.Risk, job.Changes)
	}
	r.run(preview)
	r.WantPlan(lab.Changes{"terraform_data.unrelated": "update"})
	_, err := r.previewUndo()
	wantError(t, err, executor.ErrIrreversible, "")
}

func TestAReplacementMayNotDoomAConsumer(t *testing.T) {
	r := newRig(t, lab.Main(`
resource "terraform_data" "token" {}
resource "terraform_data" "copy" { input = terraform_data.token.id }
resource "terraform_data" "consumer" { triggers_replace = terraform_data.copy.output }`))
	r.Apply()
	wantError(t, r.preview(steps(applying("terraform_data.token", tfplan.Replace))).Jobs[0].Refusal,
		executor.ErrAddsDestroy, "terraform_data.consumer")

	// An expired token fails the plan, so the plan may not reach the token's consumers.
	env, jobs := r.env(runner.ScanOptions{}), jobsOf(steps(applying("terraform_data.token", tfplan.Replace)))
	failed, err := tfplan.Parse([]byte(`{"format_version": "1.2", "planned_values": {}, "errored": true}`))
	r.must(err)
	env.Own.Snapshot = env.Own.Snapshot.WithPlan(failed)
	_, err = executor.Prepare(t.Context(), env, jobs)
	r.must(err)
	wantError(t, jobs[0].Refusal, executor.ErrAddsDestroy, "terraform_data.consumer")
}

// Alone, the import is planned with the old token, and the replacement leaves the
// missing resource to be created. Only a plan of both replaces what was just imported.
func TestAReplacementIsProvedWithTheImportsOfItsRound(t *testing.T) {
	r := newRig(t, lab.Main(`
resource "terraform_data" "token" {}
resource "terraform_data" "copy" { input = terraform_data.token.id }`))
	r.Apply()
	r.Write("found.tf", `
resource "terraform_data" "found" {
  lifecycle { replace_triggered_by = [terraform_data.copy] }
}`)
	rotation, adoption := steps(applying("terraform_data.token", tfplan.Replace)),
		steps(importing("terraform_data.found", "x"))
	for _, job := range r.preview(rotation, adoption).Jobs {
		wantError(t, job.Refusal, executor.ErrAddsDestroy, "terraform_data.found")
	}
}

func TestAPlanThatChangesAfterItsPreviewIsNotApplied(t *testing.T) {
	r := newRig(t, lab.Main(chain))
	r.Apply()
	r.Write("terraform.tfvars", `a = "previewed"`)
	preview := r.preview(steps(applying("terraform_data.unrelated", tfplan.Update)))
	r.Write("terraform.tfvars", `a = "not previewed"`)
	before := r.Snapshot()
	preview.Expire()
	r.must(preview.Run(t.Context()))
	wantError(t, preview.Jobs[0].Err, executor.ErrChanged, "terraform_data.unrelated")
	before.WantUnchanged()
}

func TestAWriteAfterThePreviewStopsTheFix(t *testing.T) {
	r := newRig(t, lab.Main(chain))
	r.Apply()
	preview := r.preview(steps(fix.Forget{Addresses: all("terraform_data.unrelated")}))
	// Terraform's own check of a saved plan misses an edit that keeps the serial.
	r.Replace("terraform.tfstate", r.State().Attr("terraform_data.token", "id"), "edited-by-hand")
	r.must(preview.Run(t.Context()))
	if !errors.Is(preview.Jobs[0].Err, executor.ErrStateChanged) || !r.State().Has("terraform_data.unrelated") {
		t.Errorf("the job ended with %v", preview.Jobs[0].Err)
	}
}

func setting(name, attribute, value string) fix.Edit {
	return fix.Edit{File: "main.tf", Changes: []hcledit.Change{
		hcledit.SetAttribute{Type: "terraform_data", Name: name, Path: attr.Path{attribute}, Value: attr.String(value)},
	}}
}

func TestAnEditThatAddsAReplacementIsFoundAmongOthers(t *testing.T) {
	const config = "resource \"terraform_data\" \"a\" {\r\n  input = \"long enough to shrink\" # why\r\n}\r\nresource \"terraform_data\" \"b\" {}\r\nresource \"terraform_data\" \"c\" {}\r\n"
	r := newRig(t, lab.Main(config))
	r.Apply()
	preview := r.preview(steps(setting("a", "input", "x")), steps(setting("b", "triggers_replace", "x")),
		steps(setting("c", "input", "x")))
	wantError(t, preview.Jobs[1].Refusal, executor.ErrAddsDestroy, "terraform_data.b")
	if diff := preview.Jobs[0].Diffs[0]; !strings.Contains(diff, `+  input = "x" # why`) {
		t.Errorf("the diff is\n%s", diff)
	}
	r.must(preview.Run(t.Context()))
	r.WantPlan(lab.Changes{"terraform_data.a": "update", "terraform_data.c": "update"})

	r.Write("main.tf", r.Read("main.tf")+"# later\r\n")
	_, err := r.previewUndo()
	wantError(t, err, executor.ErrChanged, "main.tf")
	r.Replace("main.tf", "# later\r\n", "")
	r.undo()
	if got := r.Read("main.tf"); got != config {
		t.Errorf("undo left\n%q", got)
	}
}

func TestAnEditStopsIfItsFileChanged(t *testing.T) {
	r := newRig(t, lab.Main(chain))
	preview := r.preview(steps(setting("token", "input", "x")))
	r.Write("main.tf", chain+"# a colleague's\n")
	before := r.Snapshot()
	r.must(preview.Run(t.Context()))
	wantError(t, preview.Jobs[0].Err, executor.ErrChanged, "main.tf")
	before.WantUnchanged()
}

func TestUndoKeepsLaterUnrelatedApplies(t *testing.T) {
	r := newRig(t, lab.Main(chain))
	r.Apply()
	original := r.State()
	r.Terraform("taint", "terraform_data.token").WantExit(0)
	r.run(r.preview(steps(fix.Untaint{Address: at("terraform_data.token")})))
	r.run(r.preview(steps(fix.Forget{Addresses: all("terraform_data.unrelated")})))
	r.Replace("main.tf", `"token"`, `"renamed"`)
	files := r.Snapshot()
	r.run(r.preview(steps(fix.Move{From: at("terraform_data.token"), To: at("terraform_data.renamed")})))
	files.WantUnchanged(lab.LocalState...)
	r.undo()

	r.Write("main.tf", chain+`resource "terraform_data" "later" {}`)
	r.Apply("-target=terraform_data.later")
	r.undo()
	r.undo()
	state := r.State()
	if state.Attr("terraform_data.unrelated", "id") != original.Attr("terraform_data.unrelated", "id") ||
		!state.Instances["terraform_data.token"].Tainted || !state.Has("terraform_data.later") {
		t.Errorf("after three undos the state is\n%s", state.Text)
	}
	_, err := r.previewUndo()
	wantError(t, err, executor.ErrNoSuchRepair, "")
}

func TestUndoRefusesWhatHasChangedOrBeenBuiltOn(t *testing.T) {
	vault := lab.StartVault(t)
	vault.Mount("m", "transit")
	r := newRig(t, vault, lab.Main(mount("m", "transit", `description = "new"`)))
	r.run(r.preview(steps(importing("vault_mount.m", "m"))))

	r.Write("main.tf", mount("m", "transit",
		"")+`resource "null_resource" "user" { triggers = { id = vault_mount.m.accessor } }`)
	r.Apply()
	_, err := r.previewUndo()
	wantError(t, err, executor.ErrBuiltOn, "null_resource.user")

	r.Write("main.tf", mount("m", "transit", `description = "new"`))
	r.Apply()
	_, err = r.previewUndo()
	wantError(t, err, executor.ErrChanged, "vault_mount.m")
}

func TestForgetThenImportIsPreviewedOnAPrivateState(t *testing.T) {
	vault := lab.StartVault(t)
	r := newRig(t, vault, lab.Main(mount("m", "transit", "")))
	r.Apply()
	vault.Remount("m", "moved")
	before := r.Snapshot()
	edit := fix.Edit{File: "main.tf", Changes: []hcledit.Change{hcledit.SetAttribute{
		Type: "vault_mount", Name: "m", Path: attr.Path{"path"}, Value: attr.String("moved"),
	}}}
	preview := r.preview(steps(edit, fix.Forget{Addresses: all("vault_mount.m")}, importing("vault_mount.m", "moved")))
	before.WantUnchanged()
	r.run(preview)
	r.WantPlan(nil)
	r.undo()
	before.WantUnchanged(lab.LocalState...)
	if got := r.State().Attr("vault_mount.m", "path"); got != "m" {
		t.Errorf("after undo the state has the path %s", got)
	}
}

func TestEditsThatAreHarmfulOnlyTogetherAreRefused(t *testing.T) {
	r := newRig(t, lab.Main(`
resource "terraform_data" "a" { input = "old" }
resource "terraform_data" "b" { input = "old" }
resource "terraform_data" "c" { triggers_replace = terraform_data.a.input == "old" || terraform_data.b.input == "old" }`))
	r.Apply()
	for _, job := range r.preview(steps(setting("a", "input", "new")), steps(setting("b", "input", "new"))).Jobs {
		wantError(t, job.Refusal, executor.ErrAddsDestroy, "terraform_data.c")
	}
}

func TestAnEditThatAnApplyHasActedOnIsNotUndone(t *testing.T) {
	vault := lab.StartVault(t)
	vault.Mount("m", "transit")
	r := newRig(t, vault, lab.Main(""))
	r.run(r.preview(steps(fix.Edit{File: "adopted.tf", Protects: all("vault_mount.m"),
		Changes: []hcledit.Change{hcledit.Append{Blocks: []hcledit.Block{
			hcledit.Resource{
				Type: "vault_mount", Name: "m",
				Attributes: attr.Object(nil).With("path", attr.String("m")).With("type", attr.String("transit")),
			},
			hcledit.Import{To: "vault_mount.m", ID: "m"},
		}}}})))
	r.Apply()
	_, err := r.previewUndo()
	wantError(t, err, executor.ErrChanged, "vault_mount.m")
}

func TestARefreshDoesNotCarryOutAPendingMove(t *testing.T) {
	r := newRig(t, lab.Main(`resource "terraform_data" "old" {}`))
	r.Apply()
	r.Write(
		"main.tf", "resource \"terraform_data\" \"new\" {}\nmoved {\n from = terraform_data.old\n to = terraform_data.new\n}\n")
	wantError(t, r.preview(steps(fix.Refresh{Targets: all("terraform_data.new")})).Jobs[0].Refusal,
		executor.ErrUndeclared, "")
}

func TestAPushKeepsWhatWasWrittenSinceTheFile(t *testing.T) {
	r := newRig(t, lab.Main(chain))
	r.Apply()
	r.Write("errored.tfstate", r.Read("terraform.tfstate"))
	r.Terraform("state", "rm", "terraform_data.token").WantExit(0)
	r.Write("terraform.tfvars", `a = "later"`)
	r.Apply("-target=terraform_data.upstream", "-target=terraform_data.unrelated")
	r.run(r.preview(steps(fix.PushState{
		File:    "errored.tfstate",
		Changes: all("terraform_data.token", "terraform_data.upstream", "terraform_data.unrelated"),
	})))
	r.WantPlan(nil)
}

func TestAMountIsLookedAtOnceMoreBeforeItIsDisabled(t *testing.T) {
	vault := lab.StartVault(t)
	accessor := vault.Mount("m", "kv")
	r := newRig(t, vault, lab.Main(mount("m", "kv", "")))
	disable := fix.VaultDisable{
		Vault: fix.Vault{Provider: addrs.ProviderConfig{Type: "vault"}}, Path: "m", Accessor: accessor,
	}
	job := &executor.Job{Finding: "test", Limit: fix.Destructive, Fix: fix.Fix{Steps: steps(disable)}}
	preview, err := executor.Prepare(t.Context(), r.env(runner.ScanOptions{}), []*executor.Job{job})
	r.must(err)
	vault.Write("m/secret", lab.Data{"key": "value"})
	r.must(preview.Run(t.Context()))
	wantError(t, job.Err, executor.ErrWouldLose, "m")
	if vault.Read("m/secret") == nil {
		t.Error("the secret is gone")
	}
}

func TestAReplacementThatAnyCopyOfTheRootHasIsNotBlamedOnTheFix(t *testing.T) {
	r := newRig(t, lab.Main(`
resource "terraform_data" "here" { triggers_replace = abspath(path.root) }
resource "terraform_data" "kept" {}`))
	r.Apply()
	r.Terraform("taint", "terraform_data.kept").WantExit(0)
	preview := r.preview(steps(fix.Untaint{Address: at("terraform_data.kept")}))
	if job := preview.Jobs[0]; job.Risk != fix.Review || len(job.NextPlanChanges) > 0 {
		t.Errorf("the risk is %s, and the preview shows %+v", job.Risk, job.NextPlanChanges)
	}
	r.run(preview)
	r.WantPlan(nil)
}
