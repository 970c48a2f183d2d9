package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"tfrepair/internal/attr"
)

// An ImportID says how to import a resource type, given its planned attributes.
type ImportID struct {
	Type string
	// Templates are the possible IDs, likeliest first.
	Templates []hcl.Expression
	// LookUp, if set, gives the arguments with which the data source of the same
	// name finds an object whose ID the server assigns.
	LookUp   hcl.Expression
	Verified Verified
	// ImportsAnyName is set where an import succeeds although no object exists.
	ImportsAnyName bool
	// NoImporter is set where the provider cannot import the type.
	NoImporter   bool
	SecondCreate SecondCreate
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
	return builtinImports.entry(f.imports, resourceType)
}

// ImportIDs lists every entry, by type.
func (f *File) ImportIDs() []ImportID { return builtinImports.all(f.imports) }

// Uses reports whether a template names the attribute.
func (e ImportID) Uses(attribute string) bool {
	return slices.ContainsFunc(e.Templates, func(t hcl.Expression) bool {
		return slices.Contains(attributesOf(t), attribute)
	})
}

// Reads lists the attributes that the templates and the look-up use.
func (e ImportID) Reads() []hcl.Traversal {
	var traversals []hcl.Traversal
	for _, expression := range append(slices.Clone(e.Templates), e.LookUp) {
		if expression != nil {
			traversals = append(traversals, expression.Variables()...)
		}
	}
	return traversals
}

// ProviderSettings lists what the templates take from the provider, such as its region.
func (e ImportID) ProviderSettings() []string {
	var names []string
	for _, template := range e.Templates {
		for _, reference := range template.Variables() {
			if step, ok := reference[len(reference)-1].(hcl.TraverseAttr); ok && reference.RootName() == "provider" {
				names = append(names, step.Name)
			}
		}
	}
	return names
}

// Candidates fills in the templates. A template gives no ID if it needs an attribute that is null, unknown or
// sensitive.
func (e ImportID) Candidates(planned attr.Value) []string {
	// A setting that the provider block lacks must be null, so that coalesce() can skip it. Each template is
	// first filled without those nulls, because try() skips an absent attribute but not a null.
	padded := planned
	for _, name := range e.ProviderSettings() {
		if provider := padded.Get("provider"); !provider.IsUnknown() {
			padded = padded.With("provider", provider.With(name, provider.Get(name)))
		}
	}
	var ids []string
	for _, template := range e.Templates {
		value, diags := fill(template, planned)
		if diags.HasErrors() && e.Uses("provider") {
			value, diags = fill(template, padded)
		}
		if id := value.Text(); !diags.HasErrors() && id != "" && !value.IsSensitive() && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// Arguments fills in LookUp. It fails if an argument would be null, unknown or sensitive.
func (e ImportID) Arguments(planned attr.Value) (arguments attr.Value, ok bool) {
	if e.LookUp == nil {
		return attr.Value{}, false
	}
	return LookUp{arguments: e.LookUp}.Arguments(planned)
}

var templateFunctions = map[string]function.Function{
	"basename":   basenameFunc,
	"coalesce":   stdlib.CoalesceFunc,
	"compact":    stdlib.CompactFunc,
	"concat":     stdlib.ConcatFunc,
	"flatten":    stdlib.FlattenFunc,
	"join":       stdlib.JoinFunc,
	"jsondecode": stdlib.JSONDecodeFunc,
	"length":     lengthFunc,
	"lower":      stdlib.LowerFunc,
	"merge":      stdlib.MergeFunc,
	"regexall":   stdlib.RegexAllFunc,
	"replace":    stdlib.ReplaceFunc,
	"trim":       stdlib.TrimFunc,
	"trimprefix": stdlib.TrimPrefixFunc,
	"trimsuffix": stdlib.TrimSuffixFunc,
	"try":        tryfunc.TryFunc,
}

// lengthFunc also counts the keys of tags, which a plan gives as an object and not as a map.
var lengthFunc = function.New(&function.Spec{
	Params: []function.Parameter{{Name: "collection", Type: cty.DynamicPseudoType, AllowDynamicType: true}},
	Type:   function.StaticReturnType(cty.Number),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		if args[0].Type().IsObjectType() {
			return cty.NumberIntVal(int64(args[0].LengthInt())), nil
		}
		return stdlib.Length(args[0])
	},
})

// basenameFunc extracts the name from an argument that may be a name, an ARN or a URL.
var basenameFunc = function.New(&function.Spec{
	Params: []function.Parameter{{Name: "path", Type: cty.String}},
	Type:   function.StaticReturnType(cty.String),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		text := args[0].AsString()
		return cty.StringVal(text[strings.LastIndex(text, "/")+1:]), nil
	},
})

func fill(template hcl.Expression, planned attr.Value) (attr.Value, hcl.Diagnostics) {
	ctx := scope(template, planned)
	ctx.Functions = templateFunctions
	value, diags := template.Value(ctx)
	return attr.FromCty(value), diags
}

type importIDBlock struct {
	Type           string         `hcl:"type,label"`
	Also           []string       `hcl:"also,optional"`
	IDs            *hcl.Attribute `hcl:"ids"`
	LookUp         *hcl.Attribute `hcl:"look_up"`
	Verified       Verified       `hcl:"verified,optional"`
	ImportsAnyName bool           `hcl:"imports_any_name,optional"`
	NoImporter     bool           `hcl:"no_importer,optional"`
	SecondCreate   SecondCreate   `hcl:"second_create,optional"`

	Range             hcl.Range `hcl:",def_range"`
	VerifiedRange     hcl.Range `hcl:"verified,attr_range"`
	SecondCreateRange hcl.Range `hcl:"second_create,attr_range"`
}

func (b importIDBlock) convert() (ImportID, hcl.Diagnostics) {
	entry := ImportID{
		Type: b.Type, Verified: b.Verified, ImportsAnyName: b.ImportsAnyName, NoImporter: b.NoImporter,
		SecondCreate: b.SecondCreate,
	}
	if b.NoImporter && (b.IDs != nil || b.LookUp != nil) {
		return entry, problem(b.Range, "a type with no importer has no ID; remove no_importer, or ids and look_up")
	}
	if b.IDs == nil && b.LookUp == nil && b.SecondCreate == "" && !b.NoImporter {
		return entry, problem(b.Range, `an import_id block needs ids, a list of templates such as ["${name}"]`)
	}
	var diags hcl.Diagnostics
	if b.IDs != nil {
		entry.Templates, diags = hcl.ExprList(b.IDs.Expr)
		if diags.HasErrors() {
			return entry, problem(b.IDs.Range, `ids must be a list of templates, such as ["${name}"]`)
		}
	}
	expressions := slices.Clone(entry.Templates)
	if b.LookUp != nil {
		if pairs, _ := hcl.ExprMap(b.LookUp.Expr); len(pairs) == 0 {
			return entry, problem(b.LookUp.Range,
				`look_up must give the data source's arguments, such as { name = name }`)
		}
		entry.LookUp, expressions = b.LookUp.Expr, append(expressions, b.LookUp.Expr)
	}
	for _, expression := range expressions {
		// With every attribute unknown, only mistakes in the expression cause errors.
		_, more := fill(expression, attr.Unknown())
		diags = diags.Extend(more)
	}
	secondCreate := oneOf(b.SecondCreateRange, "second_create", b.SecondCreate,
		CreateFails, CreateTakesOver, CreateOverwrites, CreateDuplicates)
	return entry, slices.Concat(diags, b.Verified.check(b.VerifiedRange), secondCreate)
}
