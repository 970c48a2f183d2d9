package config

import (
	_ "embed"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfrepair/internal/attr"
)

var (
	//go:embed catalogue/stateful/aws.hcl
	statefulAWS string
	//go:embed catalogue/stateful/azure.hcl
	statefulAzure string
	//go:embed catalogue/stateful/google.hcl
	statefulGoogle string
	//go:embed catalogue/stateful/other.hcl
	statefulOther string
)

// builtinStateful has the large providers apart, so that a run parses only the entries that it may need.
var builtinStateful = map[string]func() *File{
	"aws": builtin("aws.hcl", statefulAWS), "azurerm": builtin("azure.hcl", statefulAzure),
	"google": builtin("google.hcl", statefulGoogle), "": builtin("other.hcl", statefulOther),
}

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
	entry, ok := f.stateful[resourceType]
	if !ok {
		provider, _, _ := strings.Cut(resourceType, "_")
		if builtinStateful[provider] == nil {
			provider = ""
		}
		entry, ok = builtinStateful[provider]().stateful[resourceType]
	}
	return entry, ok
}

// StatefulTypes lists every entry, by type.
func (f *File) StatefulTypes() []Stateful {
	all := map[string]Stateful{}
	for _, file := range builtinStateful {
		maps.Copy(all, file().stateful)
	}
	return merged(all, f.stateful)
}

// HoldsData is false for an object that the entry excepts, such as a read
// replica. An object that cannot be judged counts as holding data.
func (s Stateful) HoldsData(object attr.Value) bool {
	return s.unless == nil || !evaluate(s.unless, scope(s.unless, object)).True()
}

// Protection says which of the stored object's own settings makes its delete
// fail, as in "deletion_protection is on". It is "" if none is known to. Where the
// failure depends on the contents, the clause says so. An object that holds no
// data can be protected too.
func (s Stateful) Protection(object attr.Value) string { return s.protectedIf.first(object) }

// Mitigation says what softens the loss of the stored object, as in "a final
// snapshot named orders-final is taken". It is "" if nothing is known to.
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
