package tfconfig

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tfrepair/internal/terraform/addrs"
)

// A providerRef is a provider configuration by one module's name for it.
type providerRef struct{ name, alias string }

func refOf(arg *Argument) providerRef {
	name, alias, _ := strings.Cut(arg.path().String(), ".")
	alias, _, _ = strings.Cut(alias, ".")
	return providerRef{name, alias}
}

func (m *Module) providerType(localName string) string {
	return cmp.Or(m.types[localName], localName)
}

// inherit follows a module's name for a provider up to where it is configured.
func (c *Config) inherit(addr addrs.ProviderConfig) addrs.ProviderConfig {
	if addr.Module == "" {
		return addr
	}
	calls := addr.Module.Calls()
	caller := addrs.ModuleOf(calls[:len(calls)-1])
	if passed := c.Modules[caller].Calls[calls[len(calls)-1].Name].Arguments["providers"]; passed != nil {
		for inner, outer := range passed.references() {
			if c.Modules[addr.Module].providerType(inner.name) == addr.Type && inner.alias == addr.Alias {
				return c.inherit(addrs.ProviderConfig{Module: caller, Type: addr.Type, Alias: outer.alias})
			}
		}
	}
	if c.ProviderBlock(addr) != nil {
		return addr
	}
	return c.inherit(addrs.ProviderConfig{Module: caller, Type: addr.Type, Alias: addr.Alias})
}

// ProviderBlock returns the block of a provider configuration, or nil if the
// provider runs on its defaults.
func (c *Config) ProviderBlock(addr addrs.ProviderConfig) *Body {
	if module := c.Modules[addr.Module]; module != nil {
		for ref, body := range module.providers {
			if module.providerType(ref.name) == addr.Type && ref.alias == addr.Alias {
				return body
			}
		}
	}
	return nil
}

// ProviderOf returns the provider configuration that an instance's block uses.
func (c *Config) ProviderOf(addr addrs.Address) (provider addrs.ProviderConfig, declared bool) {
	resource := c.Resource(addr)
	if resource == nil {
		return provider, false
	}
	var ref providerRef
	ref.name, _, _ = strings.Cut(addr.Type, "_")
	if arg := resource.Arguments["provider"]; arg != nil {
		ref = refOf(arg)
	}
	return c.inherit(c.providerIn(addr.Module.Static(), ref)), true
}

func (c *Config) providerIn(module addrs.Module, ref providerRef) addrs.ProviderConfig {
	return addrs.ProviderConfig{Module: module, Type: c.Modules[module].providerType(ref.name), Alias: ref.alias}
}

// Providers returns the provider configurations that have a block, or that a
// declared resource uses.
func (c *Config) Providers() map[addrs.ProviderConfig]bool {
	found := map[addrs.ProviderConfig]bool{}
	for addr, module := range c.Modules {
		for ref := range module.providers {
			found[c.inherit(c.providerIn(addr, ref))] = true
		}
		for resource := range module.Resources {
			resource.Module = addr
			provider, _ := c.ProviderOf(resource)
			found[provider] = true
		}
	}
	return found
}

// ProviderAt returns the provider configuration whose block has a line, or the zero value.
func (c *Config) ProviderAt(at addrs.Location) addrs.ProviderConfig {
	var found addrs.ProviderConfig
	for addr, module := range c.Modules {
		for ref, body := range module.providers {
			// Calls of one module share its lines, so take the same one each time.
			if body.hasLine(at) && (found.Type == "" || addr < found.Module) {
				found = c.providerIn(addr, ref)
			}
		}
	}
	return found
}

// LocalName returns the name by which the module refers to a provider type.
func (m *Module) LocalName(providerType string) string {
	name := providerType
	for _, local := range slices.Sorted(maps.Keys(m.types)) {
		if m.types[local] == providerType {
			name = local
		}
	}
	return name
}
