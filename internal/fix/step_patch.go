package fix

import (
	"strings"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfstate"
)

// Patch sets or removes named fields of one state entry. The step is refused if the next plan fails at that entry or
// before it, or replaces the object because of a corrected attribute.
type Patch struct {
	Root
	Address addrs.Address
	// Corrections are shown with the values that they replace. Both are masked if
	// either is sensitive.
	Corrections []tfstate.Correction
}

// Commands implements Step. The commands contain no attribute values, because the journal saves them.
func (s Patch) Commands(engine terraform.Engine) []string {
	changes := lists.Map(s.Corrections, func(c tfstate.Correction) string {
		switch {
		case c.Remove:
			return "remove " + c.Path.String()
		case c.Value.IsNull():
			return "set " + c.Path.String() + " to null"
		}
		return "correct " + c.Path.String()
	})
	return pushByHand(engine, "in the state entry of "+s.Address.String()+", "+strings.Join(changes, ", "))
}

// pushByHand describes a change for which the engine has no command.
func pushByHand(engine terraform.Engine, change string) []string {
	return []string{ByHand("%[1]s state pull; %[2]s; raise the serial; %[1]s state push", engine.Command(), change)}
}
