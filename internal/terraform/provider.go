package terraform

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A ProviderAddress names a provider configuration.
type ProviderAddress struct {
	Module Module `json:"module,omitempty"`
	Type   string `json:"type"` // the last part of its source: vault, aws
	Alias  string `json:"alias,omitempty"`
}

// String returns the address as a configuration refers to it: vault, or
// vault.admin, after the module's address if it is not the root's.
func (p ProviderAddress) String() string {
	return p.Module.qualify(strings.TrimSuffix(p.Type+"."+p.Alias, "."))
}

var storedProvider = regexp.MustCompile(`^(?:(.+)\.)?provider\["([^"]+)"\](?:\.([^\[]+))?`)

func parseProviderAddress(stored string) ProviderAddress {
	match := storedProvider.FindStringSubmatch(stored)
	if match == nil {
		return ProviderAddress{}
	}
	return ProviderAddress{Module(match[1]), path.Base(match[2]), match[3]}
}

// A providerRef is a provider configuration by one module's name for it.
type providerRef struct{ name, alias string }

func refOf(arg *Argument) providerRef {
	name, alias, _ := strings.Cut(arg.path().String(), ".")
	alias, _, _ = strings.Cut(alias, ".")
	return providerRef{name, alias}
}

func (m *ModuleConfig) providerType(localName string) string {
	return cmp.Or(m.types[localName], localName)
}

// ProviderOf returns the provider configuration that manages an instance, or
// the zero value if neither the configuration nor the state has it.
func (s *Snapshot) ProviderOf(addr Address) ProviderAddress {
	resource := s.Config.Resource(addr)
	if resource == nil {
		return cmp.Or(s.State.Object(addr), &Object{}).Provider
	}
	var ref providerRef
	ref.name, _, _ = strings.Cut(addr.Type, "_")
	if arg := resource.Arguments["provider"]; arg != nil {
		ref = refOf(arg)
	}
	module := addr.Module.Static()
	return s.Config.inherit(ProviderAddress{module, s.Config.Modules[module].providerType(ref.name), ref.alias})
}

// inherit follows a module's name for a provider up to where it is configured.
func (c *Config) inherit(addr ProviderAddress) ProviderAddress {
	if addr.Module == "" {
		return addr
	}
	calls := addr.Module.Calls()
	caller := moduleOf(calls[:len(calls)-1])
	if passed := c.Modules[caller].Calls[calls[len(calls)-1].Name].Arguments["providers"]; passed != nil {
		for inner, outer := range passed.references() {
			if c.Modules[addr.Module].providerType(inner.name) == addr.Type && inner.alias == addr.Alias {
				return c.inherit(ProviderAddress{caller, addr.Type, outer.alias})
			}
		}
	}
	if c.providerBlock(addr) != nil {
		return addr
	}
	return c.inherit(ProviderAddress{caller, addr.Type, addr.Alias})
}

// providerBlock returns the block of a provider configuration, or nil if the
// provider runs on its defaults.
func (c *Config) providerBlock(addr ProviderAddress) *Body {
	if module := c.Modules[addr.Module]; module != nil {
		for ref, body := range module.providers {
			if module.providerType(ref.name) == addr.Type && ref.alias == addr.Alias {
				return body
			}
		}
	}
	return nil
}

// Providers lists the provider configurations that have a block, or that a
// declared or stored resource uses.
func (s *Snapshot) Providers() []ProviderAddress {
	found := map[ProviderAddress]bool{}
	for addr, module := range s.Config.Modules {
		for ref := range module.providers {
			found[s.Config.inherit(ProviderAddress{addr, module.providerType(ref.name), ref.alias})] = true
		}
		for resource := range module.Resources {
			resource.Module = addr
			found[s.ProviderOf(resource)] = true
		}
	}
	for _, object := range s.State.Objects {
		found[object.Provider] = true
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b ProviderAddress) int { return cmp.Compare(a.String(), b.String()) })
}
