// Package resource holds the rules that apply to the resources of any provider:
// those that have drifted, were renamed, are tainted or cannot be read.
package resource

import (
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// Rules returns the family, most specific first.
func Rules() []detect.Rule {
	return detect.FamilyResource.Of(renamedRule, unreadableRule, taintedRule, perpetualRule, driftRule)
}

// deposedObjects returns the leftovers of create_before_destroy, by address.
func deposedObjects(state *tfstate.State) map[addrs.Address][]*tfstate.Object {
	deposed := map[addrs.Address][]*tfstate.Object{}
	for _, object := range state.Objects {
		if object.Deposed != "" {
			deposed[object.Address] = append(deposed[object.Address], object)
		}
	}
	return deposed
}

// riskOfDestroying is the risk of a fix that destroys an object which the plan would destroy anyway.
func riskOfDestroying(pass *detect.Pass, changes ...*tfplan.Change) fix.Risk {
	if slices.ContainsFunc(changes, pass.HoldsData) {
		return fix.Destructive
	}
	return fix.Review
}
