// Package resource holds the rules that apply to the resources of any provider:
// those that have drifted, were renamed, are tainted or cannot be read.
package resource

import (
	"tfrepair/internal/detect"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfstate"
)

// Rules returns the family, most specific first.
func Rules() []detect.Rule {
	return detect.FamilyResource.Of(renamedRule, unreadableRule, taintedRule, driftRule)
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
