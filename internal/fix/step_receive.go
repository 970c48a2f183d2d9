package fix

import (
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
)

// Receive copies an entry from the state of the finding's root into that of another,
// with its secrets. A Forget must follow it, so that the object has one owner. It is
// refused if the next plan there would create, replace or delete the object.
type Receive struct {
	Root
	Relocation
	// Provider is the configuration that manages the object there.
	Provider addrs.ProviderConfig
	// MayReplace is as in Move.
	MayReplace bool
	// Arrived is set if the entry is there already, as after a transfer that was cut short. The
	// step then writes nothing, but is proved, journalled and undone as if it had brought the entry.
	Arrived bool `json:",omitempty"`
}

// Commands implements Step.
func (s Receive) Commands(engine terraform.Engine) []string {
	if s.Arrived {
		return []string{ByHand("see that the state has %s", s.To)}
	}
	return pushByHand(engine, "add the entry of "+s.From.String()+" from the other state as "+s.To.String())
}
