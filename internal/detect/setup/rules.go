// Package setup holds the rules about a root that is not ready to be planned.
package setup

import (
	"tfrepair/internal/detect"
)

// Rules returns the family's rules.
func Rules() []detect.Rule { return detect.FamilySetup.Of(notInitializedRule) }
