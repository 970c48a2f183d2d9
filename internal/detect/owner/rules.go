// Package owner holds the rules about whose an object is: two addresses that hold one,
// and a plan that is about to make what another environment has.
package owner

import (
	"tfrepair/internal/detect"
)

// Rules returns the family.
func Rules() []detect.Rule { return detect.FamilyOwner.Of(mismatchRule, sharedRule) }
