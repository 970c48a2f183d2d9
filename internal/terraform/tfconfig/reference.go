package tfconfig

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
)

// AnyKey is the step in a Reference's path for a key that is computed by an expression.
const AnyKey = "*"

// A Reference is one use of a name in an expression.
type Reference struct {
	Path     attr.Path
	Location addrs.Location
	// Argument is the name of the argument that contains the reference, if it is known.
	Argument string
}

// References lists the names that the expression uses. Unlike HCL's Variables, it continues a path after a computed
// key.
func (a *Argument) References() []Reference {
	if a == nil {
		return nil
	}
	longest := map[hcl.Pos]attr.Path{}
	if native, ok := a.Expr.(hclsyntax.Expression); ok {
		_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
			if path, start := pathIn(node); len(path) > len(longest[start]) {
				longest[start] = path
			}
			return nil
		})
	}
	var references []Reference
	for _, traversal := range a.Expr.Variables() {
		at := traversal.SourceRange()
		path := longest[at.Start]
		if path == nil {
			path = PathOf(traversal)
		}
		references = append(references, Reference{Path: path, Location: locationOf(at)})
	}
	return references
}

// Alias returns the path of the reference that is the whole expression, or nil.
func (a *Argument) Alias() attr.Path {
	if a == nil {
		return nil
	}
	node, _ := a.Expr.(hclsyntax.Node)
	path, _ := pathIn(node)
	return path
}

func pathIn(node hclsyntax.Node) (path attr.Path, start hcl.Pos) {
	var source hclsyntax.Node
	var rest attr.Path
	switch expr := node.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return PathOf(expr.Traversal), expr.Traversal.SourceRange().Start
	case *hclsyntax.IndexExpr:
		source, rest = expr.Collection, attr.Path{AnyKey}
	case *hclsyntax.RelativeTraversalExpr:
		source, rest = expr.Source, PathOf(expr.Traversal)
	default:
		return nil, start
	}
	path, start = pathIn(source)
	if path == nil {
		return nil, start
	}
	return slices.Concat(path, rest), start
}

// References lists the names that the block and its nested blocks use. The body may be nil. It skips the
// meta-arguments that name a provider or an attribute, because those are not references to values.
func (b *Body) References() []Reference {
	if b == nil {
		return nil
	}
	return b.referencesExcept("provider", "providers")
}

func (b *Body) referencesExcept(skipped ...string) []Reference {
	var references []Reference
	for _, name := range slices.Sorted(maps.Keys(b.Arguments)) {
		if slices.Contains(skipped, name) {
			continue
		}
		for _, reference := range b.Arguments[name].References() {
			reference.Argument = name
			references = append(references, reference)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(b.Blocks)) {
		for _, block := range b.Blocks[name] {
			references = append(references, block.referencesExcept("ignore_changes")...)
		}
	}
	return references
}
