package fix

import (
	"slices"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
)

// Refresh saves the current attributes of the targets. It writes only to the state.
type Refresh struct {
	Root
	// Targets may be empty only if there are Outputs, and the whole root is then refreshed.
	Targets []addrs.Address
	// Computed names the attributes that are expected to change. A change to any other attribute, or to another object,
	// raises the risk to Review.
	Computed []string
	// Moves allows the refresh to record each pending move whose old and new addresses are both in Targets.
	Moves bool
	// Outputs names the outputs that the state must have afterwards. If it is set, the step is refused if it would
	// change or remove an existing output, or if the state is not stored at Place.
	Outputs []string
	Place   string
}

// Commands implements Step.
func (s Refresh) Commands(engine terraform.Engine) []string {
	return command(engine, slices.Concat([]string{"apply", "-refresh-only"}, flags("-target", s.Targets))...)
}
