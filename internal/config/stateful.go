package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfrepair/internal/attr"
)

// A Stateful describes a resource type whose objects hold something that the
// next apply cannot make again: data, a secret or a key.
type Stateful struct {
	Type string
	// Holds is a noun phrase that reads after "loses its", such as "rows". It is
	// empty only in an entry for which HoldsData is never true.
	Holds    string
	Verified Verified

	unless                  hcl.Expression
	protectedIf, softenedIf clauses
}

// Stateful returns the entry for a resource type: the user's, or else the built-in one.
func (f *File) Stateful(resourceType string) (Stateful, bool) {
	return builtinStateful.entry(f.stateful, resourceType)
}

// StatefulTypes lists every entry, by type.
func (f *File) StatefulTypes() []Stateful { return builtinStateful.all(f.stateful) }

// HoldsData is false for an object that the entry's unless condition excludes, such as a read replica. If the
// condition cannot be evaluated, the object counts as holding data.
func (s Stateful) HoldsData(object attr.Value) bool {
	return s.unless == nil || !evaluate(s.unless, scope(s.unless, object)).True()
}

// Protection names the setting of the stored object that makes its destroy fail, as in "deletion_protection is
// on". It returns "" if no such setting is known. If the failure depends on the object's contents, the text
// says so. An object that holds no data can be protected too.
func (s Stateful) Protection(object attr.Value) string { return s.protectedIf.first(object) }

// Mitigation says what reduces the loss of the stored object, as in "a final snapshot named orders-final is
// taken". It returns "" if no mitigation is known.
func (s Stateful) Mitigation(object attr.Value) string { return s.softenedIf.first(object) }

// Reads lists the attributes that the entry's expressions use.
func (s Stateful) Reads() []hcl.Traversal {
	var traversals []hcl.Traversal
	if s.unless != nil {
		traversals = s.unless.Variables()
	}
	for _, clause := range slices.Concat(s.protectedIf, s.softenedIf) {
		traversals = slices.Concat(traversals, clause.Key.Variables(), clause.Value.Variables())
	}
	return traversals
}

type statefulBlock struct {
	Type        string         `hcl:"type,label"`
	Holds       string         `hcl:"holds,optional"`
	Unless      *hcl.Attribute `hcl:"unless"`
	ProtectedIf *hcl.Attribute `hcl:"protected_if"`
	SoftenedIf  *hcl.Attribute `hcl:"softened_if"`
	Verified    Verified       `hcl:"verified,optional"`

	Range         hcl.Range `hcl:",def_range"`
	VerifiedRange hcl.Range `hcl:"verified,attr_range"`
}

func (b statefulBlock) convert() (Stateful, hcl.Diagnostics) {
	entry := Stateful{Type: b.Type, Holds: strings.TrimSpace(b.Holds), Verified: b.Verified}
	if b.Unless != nil {
		entry.unless = b.Unless.Expr
		if diags := checkCondition(b.Unless.Name, entry.unless); diags.HasErrors() {
			return entry, diags
		}
	}
	diags := b.Verified.check(b.VerifiedRange)
	if slices.Contains([]string{"", "true", "false"}, entry.Holds) && entry.HoldsData(attr.Unknown()) {
		diags = diags.Extend(problem(b.Range,
			`holds must say what is lost, such as "rows"; for a type that holds nothing, write unless = true`))
	}
	var protectedDiags, softenedDiags hcl.Diagnostics
	entry.protectedIf, protectedDiags = clausesOf(b.ProtectedIf)
	entry.softenedIf, softenedDiags = clausesOf(b.SoftenedIf)
	return entry, slices.Concat(diags, protectedDiags, softenedDiags)
}
