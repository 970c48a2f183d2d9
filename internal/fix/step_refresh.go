package fix

import (
	"slices"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
)

// Refresh saves what the targets look like now. It writes only to the state.
type Refresh struct {
	Root
	// Targets may be empty only if there are Outputs, and the whole root is then refreshed.
	Targets []addrs.Address
	// Computed names the attributes that may change unremarked. A change to any
	// other, or to another object, makes the fix one to review.
	Computed []string
	// Moves lets it record the pending moves that have both their addresses among the Targets.
	Moves bool
	// Outputs are those that it must leave in the state. It is then refused if it would
	// change or remove any that is there, or if the state is not at Place.
	Outputs []string
	Place   string
}

// Commands implements Step.
func (s Refresh) Commands(engine terraform.Engine) []string {
	return command(engine, slices.Concat([]string{"apply", "-refresh-only"}, flags("-target", s.Targets))...)
}
