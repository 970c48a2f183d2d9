// Package owner has the rules about who manages an object: two addresses that manage the same object,
// and a plan that would create objects that another environment already has.
package owner

import "tfrepair/internal/detect"

// Rules returns the family.
func Rules() []detect.Rule { return detect.FamilyOwner.Of(mismatchRule, sharedRule) }
