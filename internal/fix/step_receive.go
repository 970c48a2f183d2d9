package fix

import (
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
)

// Receive copies a state entry, with its secrets, from the finding's root to another root. A Forget must follow, so
// that the object has only one owner. The step is refused if the next plan of the receiving root would create, replace
// or delete the object.
type Receive struct {
	Root
	Relocation
	// Provider is the configuration that manages the object in the receiving root.
	Provider addrs.ProviderConfig
	// MayReplace has the same meaning as in Move.
	MayReplace bool
	// Arrived is set if the receiving state already has the entry, as after an interrupted transfer. The step then
	// writes nothing, but it is proved, journalled and undone as if it had copied the entry.
	Arrived bool `json:",omitempty"`
}

// Commands implements Step.
func (s Receive) Commands(engine terraform.Engine) []string {
	if s.Arrived {
		return []string{ByHand("check that the state has %s", s.To)}
	}
	return pushByHand(engine, "add the entry of "+s.From.String()+" from the other state as "+s.To.String())
}
