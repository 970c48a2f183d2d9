package tfplan

import (
	"crypto/sha256"
	"fmt"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
)

// An Invocation is one run of an action block that an apply would make. It does not include the arguments, since
// they may contain secrets.
type Invocation struct {
	Address  string // such as module.m.action.a.b[0]
	Provider addrs.Provider
	// Trigger is the resource whose change runs the action, and Event says when, as in AfterCreate. Both are empty
	// for an action that -invoke asks for.
	Trigger addrs.Address
	Event   string
	// Digest identifies the arguments without revealing them.
	Digest string
}

type invocationJSON struct {
	Address   string     `json:"address"`
	Provider  string     `json:"provider_name"`
	Arguments attr.Value `json:"config_values"`
	Trigger   struct {
		Resource string `json:"triggering_resource_address"`
		Event    string `json:"action_trigger_event"`
	} `json:"lifecycle_action_trigger"`
}

func (j invocationJSON) invocation() Invocation {
	trigger, _ := addrs.ParseAddress(j.Trigger.Resource)
	return Invocation{
		Address: j.Address, Provider: addrs.ParseProvider(j.Provider, false), Trigger: trigger, Event: j.Trigger.Event,
		Digest: fmt.Sprintf("%x", sha256.Sum256(j.Arguments.Reveal())),
	}
}
