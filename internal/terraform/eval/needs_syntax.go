package eval

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfplan"
)

// An interest says which parts of a value a walk follows.
type interest uint8

const (
	allParts interest = iota
	unknownParts
	// unknownKeys follows only the values that make the keys or the length of a collection unknown.
	unknownKeys
)

// whole returns the interest for a value of which every part matters, such as a key or a condition.
func (i interest) whole() interest { return min(i, unknownParts) }

// keys returns the interest for a collection of which only the keys matter.
func (i interest) keys() interest {
	if i == allParts {
		return allParts
	}
	return unknownKeys
}

// anyKey is a path step that matches every element of a collection.
const anyKey = "*"

// isIn reports whether the walk should follow the part of a value at path.
func (i interest) isIn(value attr.Value, path attr.Path) bool {
	switch {
	case i == allParts || value.IsUnknown():
		return true
	case len(path) == 0:
		return i == unknownParts && value.HasUnknown()
	case path[0] != anyKey:
		return i.isIn(value.Get(path[0]), path[1:])
	}
	return slices.ContainsFunc(value.Items(), func(item attr.Value) bool { return i.isIn(item, path[1:]) }) ||
		slices.ContainsFunc(value.Keys(), func(key string) bool { return i.isIn(value.Get(key), path[1:]) })
}

// A needWalk finds the needs of an expression. At each step it asks the evaluator which parts are already known, and
// skips those parts.
type needWalk struct {
	*Evaluator
	changes map[addrs.Address][]*tfplan.Change // by block
	known   map[needQuestion][]Need
	// onCall, which may be nil, is called for each function call that the walk visits.
	onCall func(syntaxWalk, *hclsyntax.FunctionCallExpr)
}

func (e *Evaluator) newNeedWalk() needWalk {
	w := needWalk{Evaluator: e, changes: map[addrs.Address][]*tfplan.Change{}, known: map[needQuestion][]Need{}}
	for _, change := range e.Plan.Changes {
		if change.Deposed == "" && !leavesState(change) {
			w.changes[change.Address.Block()] = append(w.changes[change.Address.Block()], change)
		}
	}
	return w
}

// A needSite is a site with the symbols of the for expressions around it.
type needSite struct {
	site
	symbols map[string]func(rest attr.Path, want interest) []Need
}

// in returns the site inside a block. If key is "", the site represents all the instances.
func (w needWalk) in(module addrs.Module, block *tfconfig.Body, key addrs.Key) needSite {
	if key == "" {
		return needSite{site: site{scope: scope{module: module}, block: block}}
	}
	return needSite{site: w.siteIn(module, block, key)}
}

func (s needSite) binding(symbol string, needs func(attr.Path, interest) []Need) needSite {
	symbols, iterators := map[string]func(attr.Path, interest) []Need{}, map[string]result{}
	maps.Copy(symbols, s.symbols)
	maps.Copy(iterators, s.iterators)
	symbols[symbol], iterators[symbol] = needs, opaque
	s.symbols, s.iterators = symbols, iterators
	return s
}

func (w needWalk) expressions(expressions []Expression, want interest) []Need {
	var needs []Need
	for _, x := range expressions {
		for _, module := range w.instancesOf(x.module) {
			needs = append(needs, w.expression(w.in(module, x.body, ""), x.arg, nil, want)...)
		}
	}
	return distinct(needs)
}

// body returns the needs of a body, each with the argument or the nested block that uses it.
func (w needWalk) body(at needSite, body *tfconfig.Body, want interest) []Need {
	var all []Need
	add := func(name string, needs []Need) {
		for _, need := range needs {
			if body != at.block || !slices.Contains(metaArguments, name) {
				need.Argument = attr.Path{name}
				all = append(all, need)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(body.Arguments)) {
		add(name, w.expression(at, body.Arguments[name], nil, want))
	}
	for _, name := range slices.Sorted(maps.Keys(body.Blocks)) {
		for _, nested := range body.Blocks[name] {
			add(name, w.body(at, nested, want))
		}
	}
	return distinct(all)
}

// expression returns the needs of the part of a value at the path rest.
func (w needWalk) expression(at needSite, arg *tfconfig.Argument, rest attr.Path, want interest) []Need {
	if arg == nil || want != allParts && !want.isIn(w.valueOf(at.site, arg), rest) {
		return nil
	}
	x := syntaxWalk{w, at, arg}
	switch expr := arg.Expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return x.part(expr.Expression, rest, want)
	case *hclsyntax.TemplateWrapExpr:
		return x.part(expr.Wrapped, rest, want)
	case *hclsyntax.TemplateExpr:
		return x.whole(want, expr.Parts...)
	case *hclsyntax.BinaryOpExpr:
		return x.whole(want, expr.LHS, expr.RHS)
	case *hclsyntax.UnaryOpExpr:
		return x.whole(want, expr.Val)
	case *hclsyntax.ScopeTraversalExpr:
		return w.reference(at, slices.Concat(tfconfig.PathOf(expr.Traversal), rest), want)
	case *hclsyntax.RelativeTraversalExpr:
		return x.part(expr.Source, slices.Concat(tfconfig.PathOf(expr.Traversal), rest), want)
	case *hclsyntax.IndexExpr:
		return x.element(expr.Collection, expr.Key, rest, want)
	case *hclsyntax.SplatExpr:
		return x.splat(expr, rest, want)
	case *hclsyntax.ConditionalExpr:
		return x.conditional(expr, rest, want)
	case *hclsyntax.ForExpr:
		return x.loop(expr, rest, want)
	case *hclsyntax.FunctionCallExpr:
		return x.function(expr, rest, want)
	case *hclsyntax.ObjectConsExpr:
		var needs []Need
		for _, item := range expr.Items {
			needs = slices.Concat(needs, x.whole(want, item.KeyExpr),
				x.item(x.value(item.KeyExpr).Text(), item.ValueExpr, rest, want))
		}
		return needs
	case *hclsyntax.TupleConsExpr:
		var needs []Need
		for i, item := range expr.Exprs {
			needs = append(needs, x.item(attr.Int(int64(i)).Text(), item, rest, want)...)
		}
		return needs
	}
	var needs []Need
	for _, reference := range arg.Expr.Variables() {
		needs = append(needs, x.part(&hclsyntax.ScopeTraversalExpr{
			Traversal: reference, SrcRange: reference.SourceRange(),
		}, nil, want.whole())...)
	}
	return needs
}

// A syntaxWalk is a needWalk inside one expression.
type syntaxWalk struct {
	needWalk
	at  needSite
	arg *tfconfig.Argument
}

func (x syntaxWalk) value(expr hcl.Expression) attr.Value {
	return x.valueOf(x.at.site, x.arg.Part(expr))
}

func (x syntaxWalk) part(expr hcl.Expression, rest attr.Path, want interest) []Need {
	return x.expression(x.at, x.arg.Part(expr), rest, want)
}

// whole follows every part of each expression that is not nil.
func (x syntaxWalk) whole(want interest, exprs ...hclsyntax.Expression) []Need {
	var needs []Need
	for _, expr := range exprs {
		if expr != nil {
			needs = append(needs, x.part(expr, nil, want.whole())...)
		}
	}
	return needs
}

// item follows one item of an object or tuple expression, if rest selects it. key is "" if it is unknown.
func (x syntaxWalk) item(key string, value hcl.Expression, rest attr.Path, want interest) []Need {
	switch {
	case len(rest) == 0 && want != unknownKeys:
		return x.part(value, nil, want)
	case len(rest) > 0 && (key == "" || rest[0] == anyKey || rest[0] == key):
		return x.part(value, rest[1:], want)
	}
	return nil
}

// element follows an index expression. If the key is unknown, it skips the collection, because a later plan may select
// an element that is known.
func (x syntaxWalk) element(collection, key hclsyntax.Expression, rest attr.Path, want interest) []Need {
	needs := x.whole(want, key)
	if len(needs) > 0 && want != allParts {
		return needs
	}
	step := attr.Path{cmp.Or(x.value(key).Text(), anyKey)}
	return slices.Concat(needs, x.part(collection, slices.Concat(step, rest), want))
}

// conditional follows a conditional expression. If the condition is unknown, it skips both results, because a later
// plan may select a result that is known.
func (x syntaxWalk) conditional(expr *hclsyntax.ConditionalExpr, rest attr.Path, want interest) []Need {
	needs := x.whole(want, expr.Condition)
	switch condition := x.value(expr.Condition); {
	case want == allParts:
	case len(needs) > 0:
		return needs
	case condition.True():
		return x.part(expr.TrueResult, rest, want)
	case !condition.IsUnknown():
		return x.part(expr.FalseResult, rest, want)
	}
	return slices.Concat(needs, x.part(expr.TrueResult, rest, want), x.part(expr.FalseResult, rest, want))
}

func (x syntaxWalk) splat(expr *hclsyntax.SplatExpr, rest attr.Path, want interest) []Need {
	each, isPath := expr.Each.(*hclsyntax.RelativeTraversalExpr)
	switch {
	case len(rest) == 0 && want == unknownKeys:
		return x.part(expr.Source, nil, want)
	case !isPath || each.Source != hclsyntax.Expression(expr.Item):
		return x.whole(want, expr.Source)
	case len(rest) == 0:
		rest = attr.Path{anyKey}
	}
	return x.part(expr.Source, slices.Concat(rest[:1], tfconfig.PathOf(each.Traversal), rest[1:]), want)
}

func (x syntaxWalk) loop(expr *hclsyntax.ForExpr, rest attr.Path, want interest) []Need {
	inner := x
	inner.at = x.at.binding(expr.KeyVar, func(attr.Path, interest) []Need { return nil }).
		binding(expr.ValVar, func(rest attr.Path, want interest) []Need {
			return x.part(expr.CollExpr, slices.Concat(attr.Path{anyKey}, rest), want)
		})
	var keys []Need
	if want != allParts {
		keys = x.part(expr.CollExpr, nil, unknownKeys)
	}
	needs := slices.Concat(keys, inner.whole(want, expr.KeyExpr, expr.CondExpr),
		inner.item("", expr.ValExpr, rest, want))
	if len(needs) == 0 && want == allParts {
		return x.whole(want, expr.CollExpr)
	}
	return needs
}

// function follows a function call. For some functions it can follow only the selected part of the value. For every
// other function it follows all the arguments.
func (x syntaxWalk) function(call *hclsyntax.FunctionCallExpr, rest attr.Path, want interest) []Need {
	if x.onCall != nil {
		x.onCall(x, call)
	}
	args := call.Args
	each := func(rest attr.Path, want interest) (needs []Need) {
		for _, arg := range args {
			needs = append(needs, x.part(arg, rest, want)...)
		}
		return needs
	}
	switch name := call.Name; {
	case want != allParts && slices.Contains([]string{"timestamp", "uuid", "bcrypt"}, name):
		return []Need{{Name: name + "()"}}
	case call.ExpandFinal:
		if len(args) == 1 && (name == "merge" || name == "concat") && len(rest) == 0 {
			return each(attr.Path{anyKey}, want)
		}
	case name == "length" || name == "keys":
		return each(nil, want.keys())
	case slices.Contains([]string{"merge", "tomap", "try", "sensitive", "nonsensitive"}, name):
		return each(rest, want)
	case name == "concat" || name == "tolist" || name == "values" || name == "toset" && len(rest) > 0:
		if len(rest) > 0 {
			rest = slices.Concat(attr.Path{anyKey}, rest[1:])
		}
		return each(rest, want)
	case name == "one":
		return each(slices.Concat(attr.Path{anyKey}, rest), want)
	case name == "lookup" && len(args) > 1:
		return slices.Concat(x.element(args[0], args[1], rest, want), x.whole(want, args[2:]...))
	case name == "zipmap" && len(args) == 2 && len(rest) == 0 && want == unknownKeys:
		return x.whole(want, args[0])
	}
	return x.whole(want, args...)
}
