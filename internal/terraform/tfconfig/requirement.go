package tfconfig

import (
	"cmp"
	"maps"
	"slices"

	"tfrepair/internal/terraform/addrs"
)

// A Constraint is a limit on the version of a provider.
type Constraint struct {
	Text     string // as written, such as "~> 5.0, != 5.1.0"
	Location addrs.Location
}

func constraintOf(arg *Argument) []Constraint {
	if arg.Text() == "" {
		return nil
	}
	return []Constraint{{arg.Text(), arg.Location}}
}

// A Requirement is one entry of required_providers.
type Requirement struct {
	Source      addrs.Provider // zero if it is malformed
	Constraints []Constraint
	Location    addrs.Location
}

func (m *Module) require(name string, entry *Argument) {
	fields := entry.fields()
	m.Requirements[name] = Requirement{
		Source: addrs.ParseProvider(cmp.Or(fields["source"].Text(), name), m.openTofu),
		// In the older form, the whole entry is the constraint.
		Constraints: constraintOf(cmp.Or(fields["version"], entry)),
		Location:    entry.Location,
	}
}

// Source returns the provider that has a local name in the module.
func (m *Module) Source(localName string) addrs.Provider {
	if required, ok := m.Requirements[localName]; ok {
		return required.Source
	}
	return addrs.ParseProvider(localName, m.openTofu)
}

// SourceOf returns the provider of the block that declares an instance, or the zero value.
func (c *Config) SourceOf(addr addrs.Address) addrs.Provider {
	resource := c.Resource(addr)
	if resource == nil {
		return addrs.Provider{}
	}
	return c.Module(addr.Module).Source(providerRefOf(addr.Type, resource.Body).name)
}

// Constraints returns the version constraints of all modules for a provider, from required_providers and from provider
// blocks, sorted by location.
func (c *Config) Constraints(source addrs.Provider) []Constraint {
	found := map[Constraint]bool{}
	add := func(constraints []Constraint) {
		for _, constraint := range constraints {
			found[constraint] = true
		}
	}
	for _, module := range c.Modules {
		for _, required := range module.Requirements {
			if required.Source == source {
				add(required.Constraints)
			}
		}
		for ref, block := range module.providers {
			if module.Source(ref.name) == source {
				add(constraintOf(block.Arguments["version"]))
			}
		}
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b Constraint) int {
		return cmp.Or(cmp.Compare(a.Location.File, b.Location.File), a.Location.Line-b.Location.Line,
			cmp.Compare(a.Text, b.Text))
	})
}

// Sources lists the providers that the modules require, configure or imply, in no order.
func (c *Config) Sources() []addrs.Provider {
	found := map[addrs.Provider]bool{}
	for _, module := range c.Modules {
		for _, required := range module.Requirements {
			found[required.Source] = true
		}
		for ref := range module.providers {
			found[module.Source(ref.name)] = true
		}
		use := func(blockType string, block *Body) { found[module.Source(providerRefOf(blockType, block).name)] = true }
		for addr, resource := range module.Resources {
			use(addr.Type, resource.Body)
		}
		for _, blocks := range []map[Label]*Body{module.Ephemeral, module.Actions} {
			for label, block := range blocks {
				use(label.Type, block)
			}
		}
	}
	return slices.Collect(maps.Keys(found))
}
