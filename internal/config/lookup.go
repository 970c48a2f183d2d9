package config

import (
	"cmp"
	_ "embed"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
)

// A LookUp finds an object whose ID the server assigned, by reading a data source.
// The provider reads the data source, so tfrepair needs no client and no credentials for it.
type LookUp struct {
	Type       string
	DataSource string
	// Exact is set if the arguments identify the one object that the create would conflict with, and not only
	// a similar object.
	Exact bool
	// Unique is set if no two objects can have the same values for these arguments.
	Unique bool
	// Filters is set if a list of objects among the arguments is written as blocks that narrow the search.
	Filters      bool
	SecondCreate SecondCreate
	Verified     Verified

	arguments hcl.Expression
	ids       hcl.Expression // nil if the data source's own id is the ID
}

// resultName is the name of the data source's result in the ids expression.
const resultName = "found"

// Arguments returns the data source's arguments. It fails if the look-up needs a value that is null, unknown
// or sensitive.
func (l LookUp) Arguments(planned attr.Value) (arguments attr.Value, ok bool) {
	arguments, diags := fill(l.arguments, planned)
	unusable := func(v attr.Value) bool {
		unset := slices.ContainsFunc(v.Keys(), func(name string) bool { return v.Get(name).IsNull() })
		return unset || v.HasUnknown() || v.IsSensitive() || l.Filters && hasGap(v)
	}
	lacking := l.ids != nil && slices.ContainsFunc(attributesOf(l.ids), func(name string) bool {
		// An empty name would equal the name of every object that has none.
		value := planned.Get(name)
		return name != resultName && (unusable(value) || value.Kind() == attr.KindString && value.IsEmpty())
	})
	return arguments, !diags.HasErrors() && !unusable(arguments) && !lacking
}

// hasGap finds a null or an empty list, either of which would widen a search.
func hasGap(v attr.Value) bool {
	return v.IsNull() || v.Kind() == attr.KindList && v.Len() == 0 || slices.ContainsFunc(v.Items(), hasGap) ||
		slices.ContainsFunc(v.Keys(), func(name string) bool { return hasGap(v.Get(name)) })
}

// IDs extracts the import IDs of the matching objects from the data source's result. It fails if the result
// lacks an attribute, which can happen with another version of the provider.
func (l LookUp) IDs(planned, found attr.Value) ([]string, error) {
	if l.ids == nil {
		return []string{found.Get("id").Text()}, nil
	}
	// Some providers mark a whole list of IDs as sensitive. The catalogue takes only IDs from it.
	answer, _ := found.Cty().UnmarkDeep()
	ids, diags := fill(l.ids, planned.With(resultName, attr.FromCty(answer)))
	if diags.HasErrors() {
		return nil, diags
	}
	return lists.Distinct(lists.Map(ids.Items(), attr.Value.Text)), nil
}

// LookUps returns the ways to look a type up, the best first. The user's import_id block replaces the built-in ones.
func (f *File) LookUps(resourceType string) []LookUp {
	var all []LookUp
	if entry, _ := f.ImportID(resourceType); entry.LookUp != nil {
		all = append(all, LookUp{
			Type: resourceType, DataSource: resourceType, Unique: entry.SecondCreate == CreateFails,
			arguments: entry.LookUp,
		})
	}
	if _, replaced := f.imports[resourceType]; replaced {
		return all
	}
	return append(all, lists.Where(BuiltinLookUps(), func(l LookUp) bool { return l.Type == resourceType })...)
}

//go:embed catalogue/lookups.hcl
var lookUpsSource []byte

// BuiltinLookUps returns the look_up blocks of the catalogue.
var BuiltinLookUps = sync.OnceValue(func() []LookUp {
	all, diags := parseLookUps(lookUpsSource)
	if diags.HasErrors() {
		panic(diags) // the catalogue is compiled in, and tested
	}
	return all
})

type lookUpBlock struct {
	Type         string         `hcl:"type,label"`
	DataSource   string         `hcl:"data_source,optional"`
	Arguments    hcl.Expression `hcl:"arguments"`
	IDs          *hcl.Attribute `hcl:"ids"`
	Exact        bool           `hcl:"exact,optional"`
	SecondCreate SecondCreate   `hcl:"second_create,optional"`
	Verified     Verified       `hcl:"verified"`
	Range        hcl.Range      `hcl:",def_range"`
}

func parseLookUps(source []byte) ([]LookUp, hcl.Diagnostics) {
	file, diags := hclsyntax.ParseConfig(source, "lookups.hcl", hcl.InitialPos)
	var doc struct {
		Blocks []lookUpBlock `hcl:"look_up,block"`
	}
	diags = diags.Extend(gohcl.DecodeBody(file.Body, nil, &doc))
	var all []LookUp
	for _, b := range doc.Blocks {
		l := LookUp{
			Type: b.Type, DataSource: cmp.Or(b.DataSource, b.Type), Exact: b.Exact, Filters: true,
			SecondCreate: b.SecondCreate, Verified: b.Verified, arguments: b.Arguments,
		}
		if b.IDs != nil {
			l.ids = b.IDs.Expr
		}
		all = append(all, l)
		diags = slices.Concat(diags, b.Verified.check(b.Range), oneOf(b.Range, "second_create", b.SecondCreate,
			CreateFails, CreateTakesOver, CreateOverwrites, CreateDuplicates))
	}
	return all, diags
}
