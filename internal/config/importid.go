package config

import (
	_ "embed"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"tfrepair/internal/attr"
)

//go:embed catalogue/imports.hcl
var importsSource string

var builtinImports = builtin("imports.hcl", importsSource)

// An ImportID says how to import a resource type, given its planned attributes.
type ImportID struct {
	Type string
	// Templates are the possible IDs, likeliest first.
	Templates []hcl.Expression
	Verified  Verified
	// ImportsAnyName is set where an import succeeds although no object exists.
	ImportsAnyName bool
	SecondCreate   SecondCreate
}

// SecondCreate is what creating an object does when it exists already. It is
// empty where that is not known.
type SecondCreate string

// The outcomes of a second create.
const (
	CreateFails      SecondCreate = "fails"
	CreateTakesOver  SecondCreate = "takes_over"
	CreateOverwrites SecondCreate = "overwrites"
	CreateDuplicates SecondCreate = "duplicates"
)

// ImportID returns the entry for a resource type: the user's, or else the built-in one.
func (f *File) ImportID(resourceType string) (ImportID, bool) {
	entry, ok := f.imports[resourceType]
	if !ok {
		entry, ok = builtinImports().imports[resourceType]
	}
	return entry, ok
}

// ImportIDs lists every entry, by type.
func (f *File) ImportIDs() []ImportID { return merged(builtinImports().imports, f.imports) }

// Candidates fills in the templates. One that needs an attribute which is null,
// unknown or sensitive gives no ID.
func (e ImportID) Candidates(planned attr.Value) []string {
	var ids []string
	for _, template := range e.Templates {
		value, diags := fill(template, planned)
		if id := value.Text(); !diags.HasErrors() && id != "" && !value.IsSensitive() && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

var templateFunctions = map[string]function.Function{
	"join":       stdlib.JoinFunc,
	"lower":      stdlib.LowerFunc,
	"replace":    stdlib.ReplaceFunc,
	"trim":       stdlib.TrimFunc,
	"trimprefix": stdlib.TrimPrefixFunc,
	"trimsuffix": stdlib.TrimSuffixFunc,
}

func fill(template hcl.Expression, planned attr.Value) (attr.Value, hcl.Diagnostics) {
	ctx := scope(template, planned)
	ctx.Functions = templateFunctions
	value, diags := template.Value(ctx)
	return attr.FromCty(value), diags
}

type importIDBlock struct {
	Type           string         `hcl:"type,label"`
	IDs            *hcl.Attribute `hcl:"ids"`
	Verified       Verified       `hcl:"verified,optional"`
	ImportsAnyName bool           `hcl:"imports_any_name,optional"`
	SecondCreate   SecondCreate   `hcl:"second_create,optional"`

	Range             hcl.Range `hcl:",def_range"`
	VerifiedRange     hcl.Range `hcl:"verified,attr_range"`
	SecondCreateRange hcl.Range `hcl:"second_create,attr_range"`
}

func (b importIDBlock) convert() (ImportID, hcl.Diagnostics) {
	entry := ImportID{Type: b.Type, Verified: b.Verified, ImportsAnyName: b.ImportsAnyName, SecondCreate: b.SecondCreate}
	if b.IDs == nil {
		return entry, problem(b.Range, `an import_id block needs ids, a list of templates such as ["${name}"]`)
	}
	var diags hcl.Diagnostics
	if entry.Templates, diags = hcl.ExprList(b.IDs.Expr); diags.HasErrors() {
		return entry, problem(b.IDs.Range, `ids must be a list of templates, such as ["${name}"]`)
	}
	for _, template := range entry.Templates {
		// With every attribute unknown, only the template's own faults show.
		_, more := fill(template, attr.Unknown())
		diags = diags.Extend(more)
	}
	return entry, slices.Concat(diags, b.Verified.check(b.VerifiedRange),
		oneOf(b.SecondCreateRange, "second_create", b.SecondCreate, CreateFails, CreateTakesOver, CreateOverwrites, CreateDuplicates))
}
