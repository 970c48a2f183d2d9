package fix

import (
	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/words"
)

// ReplaceProvider changes the provider source of state entries, as `state replace-provider` does. If the root does not
// have the providers, the proof installs them in a temporary copy.
type ReplaceProvider struct {
	Root
	From, To addrs.Provider
	// Addresses are all the instances whose provider is From.
	Addresses []addrs.Address
}

// Commands implements Step.
func (s ReplaceProvider) Commands(engine terraform.Engine) []string {
	return command(engine, "state", "replace-provider", s.From.String(), s.To.String())
}

// Rebind assigns state entries that are no longer declared to another configuration of their provider, so that
// Terraform can destroy the objects. The step is refused if that configuration cannot find them.
type Rebind struct {
	Root
	// Addresses must include every instance of each resource.
	Addresses []addrs.Address
	Source    addrs.Provider
	To        addrs.ProviderConfig
}

// Commands implements Step.
func (s Rebind) Commands(engine terraform.Engine) []string {
	var resources []string
	for _, instances := range lists.GroupBy(s.Addresses, addrs.Address.Resource) {
		resources = append(resources, instances[0].Resource().String())
	}
	return pushByHand(engine, "set the provider of "+words.And(resources)+" to "+s.To.Stored(s.Source))
}

// Reimport replaces each state entry with a new import, at the same address or at another, which may have another
// resource type. The objects are imported in a speculative plan, so the state is written only once and always contains
// them. The step is refused if an object cannot be imported, or if the next plan would replace one.
type Reimport struct {
	Root
	Objects []Reimported
	// Aside lists other entries that no plan can read. They are left out of the state during the import.
	Aside []addrs.Address
}

// Reimported is one state entry and the import that replaces it.
type Reimported struct {
	From addrs.Address
	terraform.Import
	// Secrets is an object with the entry's sensitive attributes. The step is refused unless the import or the
	// configuration restores each of them.
	Secrets attr.Value
}

// Commands implements Step.
func (s Reimport) Commands(engine terraform.Engine) []string {
	return append(Forget{Addresses: s.Forgotten()}.Commands(engine), s.Imports().Commands(engine)...)
}

// Forgotten returns the addresses of the old entries.
func (s Reimport) Forgotten() []addrs.Address {
	return lists.Map(s.Objects, func(object Reimported) addrs.Address { return object.From })
}

// Imports returns the imports, without the removal of the old entries.
func (s Reimport) Imports() Import {
	return Import{Objects: lists.Map(s.Objects, func(object Reimported) terraform.Import { return object.Import })}
}
