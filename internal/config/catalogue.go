package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfrepair/internal/attr"
)

// Verified says how a catalogue entry was checked. It is empty for an entry that was not checked.
type Verified string

// The ways to check an entry, strongest first.
const (
	VerifiedRan    Verified = "ran"    // with the real provider
	VerifiedSchema Verified = "schema" // against the provider's schema
	VerifiedDocs   Verified = "docs"   // from the provider's documentation
)

func (v Verified) check(at hcl.Range) hcl.Diagnostics {
	return oneOf(at, "verified", v, VerifiedRan, VerifiedSchema, VerifiedDocs)
}

// attributesOf returns the sorted names of the resource attributes that an expression uses.
func attributesOf(expr hcl.Expression) []string {
	var names []string
	for _, traversal := range expr.Variables() {
		names = append(names, traversal.RootName())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// scope binds the names in an expression to a resource's attributes.
func scope(expr hcl.Expression, values attr.Value) *hcl.EvalContext {
	variables := map[string]cty.Value{}
	for _, name := range attributesOf(expr) {
		variables[name] = values.Get(name).Cty()
	}
	return &hcl.EvalContext{Variables: variables}
}
