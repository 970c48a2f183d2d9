// Package drift has the rules about live objects that differ from their configuration: changes
// that were made outside Terraform, and diffs that come back after every apply.
package drift

import "tfrepair/internal/detect"

// Rules returns the last rules of the resource family, most specific first. They must follow
// the rules of package resource, because a rename or a taint explains a diff better.
func Rules() []detect.Rule { return detect.FamilyResource.Of(perpetualRule, driftRule) }
