package addrs

import (
	"regexp"
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"
)

// A Provider is a provider's full source address.
type Provider = tfaddr.Provider

const (
	openTofuRegistry = "registry.opentofu.org"
	impliedNamespace = "hashicorp"
)

// ParseProvider parses a source address, and completes a short address as the engine would. It returns the zero value
// for any other text.
func ParseProvider(source string, openTofu bool) Provider {
	if name, ok := strings.CutPrefix(source, openTofuRegistry+"/"+tfaddr.LegacyProviderNamespace+"/"); ok {
		// The library allows the legacy namespace only in Terraform's registry.
		return Provider{Hostname: openTofuRegistry, Namespace: tfaddr.LegacyProviderNamespace, Type: name}
	}
	provider, err := tfaddr.ParseProviderSource(source)
	switch {
	case err != nil:
		return Provider{}
	case source == "terraform":
		return Provider{Hostname: tfaddr.BuiltInProviderHost, Namespace: tfaddr.BuiltInProviderNamespace, Type: source}
	case !provider.HasKnownNamespace():
		provider.Namespace = impliedNamespace
	}
	if openTofu && strings.Count(source, "/") < 2 {
		provider.Hostname = openTofuRegistry
	}
	return provider
}

// A ProviderConfig names a provider configuration. Journals store it as JSON.
type ProviderConfig struct {
	Module Module `json:"module,omitempty"`
	// Namespace distinguishes providers of the same type. It is "" for the provider that the type implies, such as
	// hashicorp/vault. It starts with a host name only if the host is not the public registry of Terraform or OpenTofu,
	// because those two serve the same providers.
	Namespace string `json:"namespace,omitempty"`
	Type      string `json:"type"` // the last part of its source: vault, aws
	Alias     string `json:"alias,omitempty"`
}

// ConfigOf returns the root module's default configuration of a provider.
func ConfigOf(provider Provider) ProviderConfig {
	config := ProviderConfig{Type: provider.Type}
	public := provider.Hostname == tfaddr.DefaultProviderRegistryHost || provider.Hostname == openTofuRegistry
	switch {
	case provider.IsZero(), provider.IsBuiltIn(), public && provider.Namespace == impliedNamespace:
	case public:
		config.Namespace = provider.Namespace
	default:
		config.Namespace = provider.Hostname.String() + "/" + provider.Namespace
	}
	return config
}

// Default returns the root module's default configuration of the same provider.
func (p ProviderConfig) Default() ProviderConfig {
	return ProviderConfig{Namespace: p.Namespace, Type: p.Type}
}

// String returns the address as a configuration refers to it: vault, or
// vault.admin, after the module's address if it is not the root's.
func (p ProviderConfig) String() string {
	return p.Module.Qualify(strings.TrimSuffix(p.Type+"."+p.Alias, "."))
}

var storedProvider = regexp.MustCompile(`^(?:(.+)\.)?provider\["([^"]+)"\](?:\.([^\[]+))?`)

// ParseProviderConfig parses a provider address from a state, and also returns the source in it. It returns zero values
// for any other text.
func ParseProviderConfig(stored string) (ProviderConfig, Provider) {
	match := storedProvider.FindStringSubmatch(stored)
	if match == nil {
		return ProviderConfig{}, Provider{}
	}
	provider := ParseProvider(match[2], false) // a stored source has its host
	config := ConfigOf(provider)
	config.Module, config.Alias = Module(match[1]), match[3]
	return config, provider
}

// Stored is the inverse of ParseProviderConfig.
func (p ProviderConfig) Stored(source Provider) string {
	return p.Module.Qualify(strings.TrimSuffix(`provider["`+source.String()+`"].`+p.Alias, "."))
}

// WithSource replaces the source in a provider address from a state, and changes nothing else.
func WithSource(stored string, source Provider) string {
	match := storedProvider.FindStringSubmatchIndex(stored)
	if match == nil {
		return stored
	}
	return stored[:match[4]] + source.String() + stored[match[5]:]
}

// IsLegacy reports whether a source has the form of Terraform 0.12, with no namespace. The library's test works only
// for Terraform's registry.
func IsLegacy(source Provider) bool { return source.Namespace == tfaddr.LegacyProviderNamespace }
