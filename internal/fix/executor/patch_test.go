package executor_test

import (
	"errors"
	"fmt"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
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

// None of these shows in an object's digest.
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

func TestAPatchMustMendThePlanAndKeepTheObject(t *testing.T) {
	for after, reason := range map[string]error{"error": executor.ErrBreaksPlan, "replace": executor.ErrAddsDestroy} {
		f := newPatchable(t)
		f.plans = func(w world) actions {
			if w.state == f.state {
				return actions{"terraform_data.a": "error"}
			}
			return actions{"terraform_data.a": after}
		}
		step := patching(slightCorrections["the identity"])
		step.Keep = after == "replace"
		wantEqual(t, after, errors.Is(f.preview(steps(step)).Jobs[0].Refusal, reason), true)
	}
}
