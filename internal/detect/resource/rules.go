// Package resource has the rules about the state entries of any provider: resources that were
// renamed, are tainted or cannot be read. Package drift has the other rules of the family.
package resource

import (
	"errors"

	"tfrepair/internal/detect"
)

// errNeedsNewPlan is the reason why a check that needs a speculative plan is not made for a saved plan.
var errNeedsNewPlan = errors.New("the check needs a new plan: run tfrepair without --plan")

// Rules returns the first rules of the family, most specific first.
func Rules() []detect.Rule {
	return detect.FamilyResource.Of(renamedRule, unreadableRule, taintedRule)
}
