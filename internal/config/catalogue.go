package config

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfrepair/internal/attr"
)

// Verified says how a catalogue entry was established. It is empty for an entry
// that nobody has checked.
type Verified string

// The grounds for an entry, strongest first.
const (
	VerifiedRan    Verified = "ran"    // with the real provider
	VerifiedSchema Verified = "schema" // against the provider's schema
	VerifiedDocs   Verified = "docs"   // from the provider's documentation
)

func (v Verified) check(at hcl.Range) hcl.Diagnostics {
	return oneOf(at, "verified", v, VerifiedRan, VerifiedSchema, VerifiedDocs)
}

// merged lists the built-in entries and the user's, which replace them, by type.
func merged[T any](builtin, own map[string]T) []T {
	all := maps.Clone(builtin)
	maps.Copy(all, own)
	entries := make([]T, 0, len(all))
	for _, name := range slices.Sorted(maps.Keys(all)) {
		entries = append(entries, all[name])
	}
	return entries
}

// attributesOf names, sorted, the resource attributes that an expression uses.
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
