// Package resource has the rules that apply to the resources of any provider: resources that
// have drifted, were renamed, are tainted or cannot be read.
package resource

import (
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/tfplan"
)

// Rules returns the family, most specific first.
func Rules() []detect.Rule {
	return detect.FamilyResource.Of(renamedRule, unreadableRule, taintedRule, perpetualRule, driftRule)
}

// riskOfDestroying is the risk of a fix that destroys an object which the plan would destroy anyway.
func riskOfDestroying(pass *detect.Pass, changes ...*tfplan.Change) fix.Risk {
	if slices.ContainsFunc(changes, pass.HoldsData) {
		return fix.Destructive
	}
	return fix.Review
}
