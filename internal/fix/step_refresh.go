package fix

import (
	"slices"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
)

// Refresh saves what the targets look like now. It writes only to the state.
type Refresh struct {
	Root
	Targets []addrs.Address
	// Computed names the attributes that may change unremarked. A change to any
	// other, or to another object, makes the fix one to review.
	Computed []string
}

// Commands implements Step.
func (s Refresh) Commands(engine terraform.Engine) []string {
	return command(engine, slices.Concat([]string{"apply", "-refresh-only"}, flags("-target", s.Targets))...)
}
