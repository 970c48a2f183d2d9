package terraform

import (
	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
)

// MaxListed is the most objects that one Search may return.
const MaxListed = 1000

// A Search asks a provider for its objects of one type.
type Search struct {
	Type      string
	Provider  addrs.ProviderConfig
	Arguments attr.Value // of the list block's config, or of the data source
	// Blocks is set if a data source takes each list of objects as blocks.
	Blocks bool
}

// A Listing answers a Search. If Err is set, the listing says nothing about what exists.
type Listing struct {
	Objects []Listed
	Err     error
}

// A Listed is one remote object. Nothing marks the secrets among its
// attributes: compare them, and never show them.
type Listed struct {
	Identity   attr.Value `json:"identity"` // null if a data source found it
	Attributes attr.Value `json:"resource_object"`
}

// A LookUpError is an error that a data source returned. A data source also returns an error if it finds no
// object, or several.
type LookUpError struct{ tfdiags.Diagnostic }

func (e LookUpError) Error() string { return e.Text() }

// A Schema is what a provider says about finding its objects and editing their
// blocks, by resource type. That is a small part of its whole schema.
type Schema struct {
	// Identities holds the attributes that an import block may name an object by.
	Identities map[string]Parameters `json:"identities"`
	// Lists holds the arguments of the types that `terraform query` can list.
	Lists map[string]Parameters `json:"lists"`
	// Shapes holds what an edit must know about each resource type.
	Shapes map[string]*Shape `json:"shapes,omitempty"`
}

// Parameters are attribute names, sorted.
type Parameters struct {
	Required []string `json:"required,omitempty"`
	Optional []string `json:"optional,omitempty"`
}
