// Package statefile holds the rules about a state that is locked, damaged, not saved or lost.
package statefile

import (
	"errors"

	"tfrepair/internal/detect"
	"tfrepair/internal/terraform/tfdiags"
)

// pullErrors returns what Terraform said when it could not read the state.
func pullErrors(pass *detect.Pass) tfdiags.Diagnostics {
	if failed, ok := errors.AsType[*tfdiags.CommandError](pass.StateErr); ok {
		return failed.Diagnostics
	}
	return nil
}

// adviseOnUnrecorded says how to look for objects that a run created and did not record.
const adviseOnUnrecorded = "To find those objects, run `tfrepair check --log FILE` with that run's output. " +
	"`tfrepair check --adopt` looks for every object that the plan would create."

// Rules returns the family's rules. Each rule blocks other repairs. While the
// state is locked, a run may be creating an object. If the state is damaged or
// lacks its last write, managed objects look orphaned.
func Rules() []detect.Rule {
	return detect.FamilyStateFile.Of(lockedRule, corruptRule, unsavedRule, lostRule)
}
