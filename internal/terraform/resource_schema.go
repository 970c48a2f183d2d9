package terraform

import (
	"github.com/zclconf/go-cty/cty"

	"tfrepair/internal/terraform/addrs"
)

// A ResourceSchema is the shape in which a provider stores one resource type.
type ResourceSchema struct {
	Version uint64
	// Attributes has nested blocks too. Sensitive holds the attributes that have a sensitive part.
	Attributes map[string]cty.Type
	Sensitive  map[string]bool
	// Identity is nil for a type that has none.
	Identity map[string]cty.Type
}

// ResourceSchemas holds the schemas of each provider's resource types. The key is
// addrs.ConfigOf the provider, since OpenTofu reads a state that names Terraform's registry.
type ResourceSchemas map[addrs.ProviderConfig]map[string]ResourceSchema
