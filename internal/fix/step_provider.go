package fix

import (
	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/words"
)

// ReplaceProvider gives entries another provider source, as `state replace-provider`
// does. Its proof installs the providers in a temporary copy, if the root lacks them.
type ReplaceProvider struct {
	Root
	From, To addrs.Provider
	// Addresses are all the instances that name From.
	Addresses []addrs.Address
}

// Commands implements Step.
func (s ReplaceProvider) Commands(engine terraform.Engine) []string {
	return command(engine, "state", "replace-provider", s.From.String(), s.To.String())
}

// Rebind gives entries that are no longer declared to another configuration of
// their provider, which can then destroy them. It is refused if that one does not find them.
type Rebind struct {
	Root
	// Addresses hold every instance of their resources.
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

// Reimport puts a fresh import in the place of each entry, at the same address or
// at another, which may be of another type. The objects are imported in a speculative
// plan, so the state is written once and never lacks them. It is refused if one
// cannot be imported, or if the next plan would replace one.
type Reimport struct {
	Root
	Objects []Reimported
	// Aside lists other entries that no plan can read. The import is made without them.
	Aside []addrs.Address
}

// Reimported is one entry, and the import that takes its place.
type Reimported struct {
	From addrs.Address
	terraform.Import
	// Secrets is an object of the entry's sensitive attributes. The step is refused
	// if neither the import nor the configuration brings each one back.
	Secrets attr.Value
}

// Commands implements Step.
func (s Reimport) Commands(engine terraform.Engine) []string {
	return append(Forget{Addresses: s.Forgotten()}.Commands(engine), s.Imports().Commands(engine)...)
}

// Forgotten returns the addresses that the entries leave.
func (s Reimport) Forgotten() []addrs.Address {
	return lists.Map(s.Objects, func(object Reimported) addrs.Address { return object.From })
}

// Imports returns the imports alone.
func (s Reimport) Imports() Import {
	return Import{Objects: lists.Map(s.Objects, func(object Reimported) terraform.Import { return object.Import })}
}
