package executor_test

import (
	"errors"
	"fmt"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfstate"
)

func newPatchable(t *testing.T) *fakeRoot {
	t.Helper()
	f := newFake(t, "a")
	var err error
	f.state, err = tfstate.Parse([]byte(`{"version": 4, "lineage": "l", "serial": 7, "resources": [
		{"mode": "managed", "type": "terraform_data", "name": "a", "instances": [{
			"attributes": {"id": "a", "keepers": "", "input": "hunter2-hunter2"}, "identity": {"id": null},
			"sensitive_attributes": [[{"type": "get_attr", "value": "input"}]], "dependencies": ["x.y"]}]}]}`))
	f.must(err)
	return f
}

func patching(correction tfstate.Correction) fix.Patch {
	return fix.Patch{Address: data("a"), Corrections: []tfstate.Correction{correction}}
}

// None of these changes shows in an object's digest.
var slightCorrections = map[string]tfstate.Correction{
	"an empty value": {Path: attr.Path{"attributes", "keepers"}},
	"the identity":   {Path: attr.Path{"identity"}, Remove: true},
	"a dependency":   {Path: attr.Path{"dependencies"}, Remove: true},
}

func TestAPatchIsPushedOnceAndUndone(t *testing.T) {
	for name, correction := range slightCorrections {
		t.Run(name, func(t *testing.T) {
			f := newPatchable(t)
			before := f.state.EntryDigest(data("a"))
			preview := f.preview(steps(patching(correction)))
			f.run(preview)
			wantOutcomes(t, preview, "done")
			wantEqual(t, "the field", f.state.Objects[0].Field(correction.Path).IsEmpty(), true)
			wantEqual(t, "the entry is as it was", f.state.EntryDigest(data("a")) == before, false)
			wantEqual(t, "pushes", f.count("push"), 1)
			wantEqual(t, "the journal's version", f.lastEntry().FormatVersion, 1)
			f.undo()
			wantEqual(t, "the entry after undo", f.state.EntryDigest(data("a")), before)
		})
	}
}

func TestAPatchThatTheBackendDropsFails(t *testing.T) {
	for name, correction := range slightCorrections {
		f := newPatchable(t)
		f.forgetful = true
		preview := f.preview(steps(patching(correction)))
		f.run(preview)
		wantEqual(t, name, errors.Is(preview.Jobs[0].Err, executor.ErrNotStored), true)
	}
}

func TestAPatchOfASecretIsMaskedOnBothSides(t *testing.T) {
	correction := tfstate.Correction{Path: attr.Path{"attributes", "input"}, Value: attr.String("another-secret")}
	job := newPatchable(t).preview(steps(patching(correction))).Jobs[0]
	wantEqual(t, "the diff", fmt.Sprint(job.Changes[0].Attributes), "[{attributes.input (sensitive) (sensitive)}]")
}

func TestAPatchAfterWhichThePlanFailsOnItsEntryIsRefused(t *testing.T) {
	f := newPatchable(t)
	f.plans = func(world) actions { return actions{"terraform_data.a": "error"} }
	preview := f.preview(steps(patching(slightCorrections["the identity"])))
	wantError(t, preview.Jobs[0].Refusal, executor.ErrBreaksPlan, "terraform_data.a")
}

func TestARebindOfSeveralInstancesIsUndone(t *testing.T) {
	const stored = `module.m.provider["registry.terraform.io/old/x"].eu`
	addresses, source := all("terraform_data.a[0]", "terraform_data.a[1]"), addrs.ParseProvider("new/x", false)
	for want, step := range map[string]fix.Step{
		`module.m.provider["registry.terraform.io/new/x"].eu`: fix.ReplaceProvider{
			From: addrs.ParseProvider("old/x", false), To: source, Addresses: addresses,
		},
		`provider["registry.terraform.io/new/x"]`: fix.Rebind{Addresses: addresses, Source: source},
	} {
		f := newFake(t)
		var err error
		f.state, err = tfstate.Parse(fmt.Appendf(nil, `{"version": 4, "lineage": "l", "resources": [{"mode": "managed",
			"type": "terraform_data", "name": "a", "provider": %q,
			"instances": [{"index_key": 0}, {"index_key": 1}]}]}`,
			stored))
		f.must(err)
		preview := f.preview(steps(step))
		f.run(preview)
		wantOutcomes(t, preview, "done")
		wantEqual(t, "the provider", f.state.Objects[1].StoredProvider, want)
		f.undo()
		wantEqual(t, "the provider after undo", f.state.Objects[1].StoredProvider, stored)
	}
}

func TestAReimportIsOnePush(t *testing.T) {
	for to, want := range map[string]string{"a": "a b", "c": "b c", "b": ""} {
		f := newFake(t, "a", "b")
		object := fix.Reimported{From: data("a"), Import: terraform.Import{Address: data(to), ID: "a"}}
		preview := f.preview(steps(fix.Reimport{Objects: []fix.Reimported{object}}))
		if want == "" {
			wantEqual(t, "taken", errors.Is(preview.Jobs[0].Refusal, tfstate.ErrTaken), true)
			continue
		}
		f.run(preview)
		wantOutcomes(t, preview, "done")
		wantEqual(t, "the state", f.names(), want)
		wantEqual(t, "the writes", [2]int{f.count("push"), f.count("apply")}, [2]int{1, 0})
	}
}

func TestAReimportThatLosesASecretIsRefused(t *testing.T) {
	object := fix.Reimported{
		From: data("a"), Import: terraform.Import{Address: data("a"), ID: "a"},
		Secrets: attr.Object(map[string]attr.Value{"result": attr.String("only-in-the-state").AsSensitive()}),
	}
	preview := newFake(t, "a").preview(steps(fix.Reimport{Objects: []fix.Reimported{object}}))
	wantError(t, preview.Jobs[0].Refusal, executor.ErrWouldLose, "terraform_data.a")
}

func TestAMoveToAProviderThatDoesNotFindTheObjectIsRefused(t *testing.T) {
	move := fix.Edit{File: "main.tf", Rehomes: all("terraform_data.b"), Changes: []hcledit.Change{
		hcledit.Append{Blocks: []hcledit.Block{hcledit.Moved{From: "terraform_data.a", To: "terraform_data.b"}}},
	}}
	for action, refused := range map[string]bool{"update": false, "create": true} {
		f := newFake(t, "a")
		f.plans = func(world) actions { return actions{"terraform_data.b": action} }
		wantEqual(t, action, errors.Is(f.preview(steps(move)).Jobs[0].Refusal, executor.ErrWouldLose), refused)
	}
}
