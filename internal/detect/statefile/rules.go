// Package statefile holds the rules about the state as a whole: one that is
// locked, damaged, not saved or lost.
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

// findStrays tells how to look for objects that a run made and did not record.
const findStrays = "`tfrepair check --log FILE` with that run's output looks for them, " +
	"and `tfrepair check --adopt` looks for every object that the plan would create."

// Rules returns the family's rules. Each blocks other repairs: under a lock an
// object may be in mid-creation, and with a state that is damaged or lacks its
// last write, objects look orphaned that are not.
func Rules() []detect.Rule {
	return detect.FamilyStateFile.Of(lockedRule, corruptRule, unsavedRule, lostRule)
}
