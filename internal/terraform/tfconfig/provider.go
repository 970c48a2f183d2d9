package tfconfig

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
)

// A providerRef is the name by which one module refers to a provider configuration.
type providerRef struct{ name, alias string }

func refOf(arg *Argument) providerRef {
	name, alias, _ := strings.Cut(arg.path().String(), ".")
	alias, _, _ = strings.Cut(alias, ".")
	return providerRef{name, alias}
}

// provider returns the root module's default configuration of the provider with a local name.
func (m *Module) provider(localName string) addrs.ProviderConfig {
	if _, required := m.Requirements[localName]; !required {
		return addrs.ProviderConfig{Type: localName}
	}
	return cmp.Or(addrs.ConfigOf(m.Source(localName)), addrs.ProviderConfig{Type: localName})
}

// inherit follows a provider configuration up through the calling modules, to the module that configures it.
func (c *Config) inherit(addr addrs.ProviderConfig) addrs.ProviderConfig {
	if addr.Module == "" {
		return addr
	}
	calls, above := addr.Module.Calls(), addr
	above.Module = addrs.ModuleOf(calls[:len(calls)-1])
	if passed := c.Modules[above.Module].Calls[calls[len(calls)-1].Name].Arguments["providers"]; passed != nil {
		for inner, outer := range passed.references() {
			if c.providerIn(addr.Module, inner) == addr {
				above.Alias = outer.alias
				return c.inherit(above)
			}
		}
	}
	if c.exactBlock(addr) != nil {
		return addr
	}
	return c.inherit(above)
}

// ProviderBlock returns the block of a provider configuration, or nil if the
// provider runs on its defaults.
//
// An address with no namespace may come from an older journal that recorded no namespaces. It therefore matches another
// provider of the same type, unless the implied provider is also in use.
func (c *Config) ProviderBlock(addr addrs.ProviderConfig) *Body {
	if block := c.exactBlock(addr); block != nil || addr.Namespace != "" || c.used()[addr.Default()] {
		return block
	}
	namesakes := lists.Where(slices.Collect(maps.Keys(c.used())), func(other addrs.ProviderConfig) bool {
		return other.Type == addr.Type
	})
	if len(namesakes) != 1 {
		return nil
	}
	addr.Namespace = namesakes[0].Namespace
	return c.exactBlock(addr)
}

func (c *Config) exactBlock(addr addrs.ProviderConfig) *Body {
	if module := c.Modules[addr.Module]; module != nil {
		for ref, body := range module.providers {
			if c.providerIn(addr.Module, ref) == addr {
				return body
			}
		}
	}
	return nil
}

// usedProviders returns the default configuration of each provider that is in use.
func (c *Config) usedProviders() map[addrs.ProviderConfig]bool {
	return lists.Set(lists.Map(slices.Collect(maps.Keys(c.Providers())), addrs.ProviderConfig.Default))
}

// ProviderOf returns the provider configuration that an instance's block uses.
func (c *Config) ProviderOf(addr addrs.Address) (provider addrs.ProviderConfig, declared bool) {
	resource := c.Resource(addr)
	if resource == nil {
		return provider, false
	}
	return c.inherit(c.providerIn(addr.Module.Static(), providerRefOf(addr.Type, resource.Body))), true
}

// providerRefOf returns the provider that a block names, or else that its type implies.
func providerRefOf(blockType string, block *Body) providerRef {
	if arg := block.Arguments["provider"]; arg != nil {
		return refOf(arg)
	}
	name, _, _ := strings.Cut(blockType, "_")
	return providerRef{name: name}
}

func (c *Config) providerIn(module addrs.Module, ref providerRef) addrs.ProviderConfig {
	addr := c.Modules[module].provider(ref.name)
	addr.Module, addr.Alias = module, ref.alias
	return addr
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

// ProviderAt returns the provider configuration whose block contains a line, or the zero value.
func (c *Config) ProviderAt(at addrs.Location) addrs.ProviderConfig {
	var found addrs.ProviderConfig
	for addr, module := range c.Modules {
		for ref, body := range module.providers {
			// Several calls of one module share its lines, so always choose the same call.
			if body.hasLine(at) && (found.Type == "" || addr < found.Module) {
				found = c.providerIn(addr, ref)
			}
		}
	}
	return found
}

// LocalName returns the name by which the module refers to a provider.
func (m *Module) LocalName(provider addrs.ProviderConfig) string {
	name := provider.Type
	for _, local := range slices.Sorted(maps.Keys(m.Requirements)) {
		if m.provider(local) == provider.Default() {
			name = local
		}
	}
	return name
}
