package addrs

import (
	"path"
	"regexp"
	"strings"
)

// A ProviderConfig names a provider configuration.
type ProviderConfig struct {
	Module Module `json:"module,omitempty"`
	Type   string `json:"type"` // the last part of its source: vault, aws
	Alias  string `json:"alias,omitempty"`
}

// String returns the address as a configuration refers to it: vault, or
// vault.admin, after the module's address if it is not the root's.
func (p ProviderConfig) String() string {
	return p.Module.Qualify(strings.TrimSuffix(p.Type+"."+p.Alias, "."))
}

var storedProvider = regexp.MustCompile(`^(?:(.+)\.)?provider\["([^"]+)"\](?:\.([^\[]+))?`)

// ParseProviderConfig reads the address as a state has it, and gives the zero value for any other text.
func ParseProviderConfig(stored string) ProviderConfig {
	match := storedProvider.FindStringSubmatch(stored)
	if match == nil {
		return ProviderConfig{}
	}
	return ProviderConfig{Module(match[1]), path.Base(match[2]), match[3]}
}
