package eval

import (
	"cmp"
	"maps"
	"slices"

	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfstate"
)

// ProviderOf returns the provider configuration that manages an instance, or
// the zero value if neither the configuration nor the state has it.
func (e *Evaluator) ProviderOf(addr addrs.Address) addrs.ProviderConfig {
	if provider, declared := e.Config.ProviderOf(addr); declared {
		return provider
	}
	return cmp.Or(e.State.Object(addr), &tfstate.Object{}).Provider
}

// Providers lists the provider configurations that have a block, or that a
// declared or stored resource uses.
func (e *Evaluator) Providers() []addrs.ProviderConfig {
	found := e.Config.Providers()
	for _, object := range e.State.Objects {
		found[object.Provider] = true
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b addrs.ProviderConfig) int {
		return cmp.Or(cmp.Compare(a.String(), b.String()), cmp.Compare(a.Namespace, b.Namespace))
	})
}

// Blamed returns the provider configuration that a diagnostic comes from: the configuration of the resource that the
// diagnostic names, or the provider block that contains its location. It returns the zero value for any other
// diagnostic.
func (e *Evaluator) Blamed(d tfdiags.Diagnostic) addrs.ProviderConfig {
	if !d.Address.IsZero() {
		return e.ProviderOf(d.Address)
	}
	return e.Config.ProviderAt(d.Location)
}
