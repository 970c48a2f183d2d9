package eval

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
)

// A site is the position of an expression during the search for its Source.
type site struct {
	scope
	// block and key identify the resource instance or the module call that contains the expression.
	block *tfconfig.Body
	key   addrs.Key
	// forEach names the block's for_each, if an edit may change a value in it.
	forEach Place
	depth   int
}

// maxDepth ends a walk through values that refer to each other.
const maxDepth = 64

func (e *Evaluator) siteIn(module addrs.Module, block *tfconfig.Body, key addrs.Key) site {
	return site{scope: e.repeated(scope{module: module}, block, key), block: block, key: key}
}

func (s site) moveTo(next site) site {
	next.depth = s.depth + 1
	return next
}

func (e *Evaluator) valueOf(at site, arg *tfconfig.Argument) attr.Value {
	if value, isLiteral := arg.Literal(); isLiteral {
		return value
	}
	return attr.FromCty(e.evaluate(at.scope, arg).value)
}

// follow finds the Source of the part of an expression's value at the path rest, whose earlier value was old. place
// addresses the expression, if an edit can change it.
func (e *Evaluator) follow(at site, arg *tfconfig.Argument, rest attr.Path, place Place, old attr.Value) Source {
	if len(rest) > 0 && arg.Child(rest[0]) != nil {
		return e.follow(at, arg.Child(rest[0]), rest[1:], place.inside(rest[0]), old)
	}
	if _, isLiteral := arg.Literal(); isLiteral {
		return Source{
			Kind: FromLiteral, Location: arg.Location, Place: place.inside(rest...), Old: old,
			Literal: arg, Inside: rest,
		}
	}
	if at.depth < maxDepth {
		if source, ok := e.followPart(at, arg, rest, old); ok {
			return source
		}
	}
	source := Source{Kind: FromExpression, Location: arg.Location, Old: attr.Unknown()}
	for _, reference := range changeable(arg.Expr) {
		if name := strings.Join(tfconfig.PathOf(reference), "."); !slices.Contains(source.Inputs, name) {
			source.Inputs = append(source.Inputs, name)
		}
	}
	return source
}

// followPart follows the one part of an expression that has changed, if it can identify that part.
func (e *Evaluator) followPart(at site, arg *tfconfig.Argument, rest attr.Path, old attr.Value) (Source, bool) {
	into := func(expr hcl.Expression, rest attr.Path, old attr.Value) (Source, bool) {
		return e.follow(at, arg.Part(expr), rest, Place{}, old), true
	}
	wasOld := func(v attr.Value) bool { return !old.HasUnknown() && same(v.Get(rest...), old) }
	switch expr := arg.Expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return into(expr.Expression, rest, old)
	case *hclsyntax.TemplateWrapExpr:
		return into(expr.Wrapped, rest, old)
	case *hclsyntax.ScopeTraversalExpr:
		return e.followReference(at, slices.Concat(tfconfig.PathOf(expr.Traversal), rest), old)
	case *hclsyntax.RelativeTraversalExpr:
		return into(expr.Source, slices.Concat(tfconfig.PathOf(expr.Traversal), rest), old)
	case *hclsyntax.IndexExpr:
		key := e.valueOf(at, arg.Part(expr.Key))
		// If another element has the old value, the key may have changed.
		mayHaveMoved := len(changeable(expr.Key)) > 0 &&
			slices.ContainsFunc(elementsOf(e.valueOf(at, arg.Part(expr.Collection))), wasOld)
		if key.Text() == "" || mayHaveMoved {
			return Source{}, false
		}
		return into(expr.Collection, slices.Concat(attr.Path{key.Text()}, rest), old)
	case *hclsyntax.ConditionalExpr:
		condition, chosen, other := e.valueOf(at, arg.Part(expr.Condition)), expr.TrueResult, expr.FalseResult
		if !condition.True() {
			chosen, other = other, chosen
		}
		_, isSwitch := expr.Condition.(*hclsyntax.ScopeTraversalExpr)
		switch mayHaveFlipped := old.HasUnknown() || wasOld(e.valueOf(at, arg.Part(other))); {
		case condition.IsUnknown():
		case !mayHaveFlipped || len(changeable(expr.Condition)) == 0:
			return into(chosen, rest, old)
		case isSwitch && !old.HasUnknown():
			return into(expr.Condition, nil, attr.Bool(!condition.True()))
		}
		return Source{}, false
	}
	return e.followInput(at, arg, e.valueOf(at, arg).Get(rest...), old)
}

func elementsOf(collection attr.Value) []attr.Value {
	byKey := lists.Map(collection.Keys(), func(key string) attr.Value { return collection.Get(key) })
	return append(collection.Items(), byKey...)
}

// followInput handles every other expression by comparing its inputs with its old and new text.
func (e *Evaluator) followInput(at site, arg *tfconfig.Argument, now, old attr.Value) (Source, bool) {
	var exact, appeared []func() (Source, bool)
	references := changeable(arg.Expr)
	for _, reference := range references {
		value := e.valueOf(at, arg.Part(&hclsyntax.ScopeTraversalExpr{Traversal: reference}))
		from := func(was attr.Value) func() (Source, bool) {
			return func() (Source, bool) { return e.followReference(at, tfconfig.PathOf(reference), was) }
		}
		if was, ok := replacedIn(now, old, value); ok {
			exact = append(exact, from(was))
		} else if text := value.Text(); text != "" && old.Text() != "" &&
			strings.Contains(now.Text(), text) && !strings.Contains(old.Text(), text) {
			appeared = append(appeared, from(attr.Unknown()))
		}
	}
	switch {
	case len(exact) == 1:
		return exact[0]()
	case len(exact) == 0 && len(appeared) > 0:
		return appeared[0]()
	case len(references) == 1 && isPlainCall(arg.Expr):
		return e.followReference(at, tfconfig.PathOf(references[0]), attr.Unknown())
	}
	return Source{}, false
}

// replacedIn returns the text that old has where now has part, if old and now differ only there.
func replacedIn(now, old, part attr.Value) (attr.Value, bool) {
	if now.Kind() != attr.KindString || old.Kind() != attr.KindString || part.Text() == "" {
		return attr.Value{}, false
	}
	pieces := strings.Split(now.Text(), part.Text())
	if len(pieces) == 1 {
		return attr.Value{}, false
	}
	// The part may occur more than once.
	width := len(old.Text()) - len(strings.Join(pieces, ""))
	if width <= 0 || width%(len(pieces)-1) != 0 {
		return attr.Value{}, false
	}
	was := old.Text()[len(pieces[0]):][:width/(len(pieces)-1)]
	if was == part.Text() || strings.Join(pieces, was) != old.Text() {
		return attr.Value{}, false
	}
	value := attr.String(was)
	if typed, err := attr.Parse([]byte(was)); err == nil && typed.Kind() == part.Kind() &&
		part.Kind() != attr.KindString {
		value = typed
	}
	if old.IsSensitive() {
		value = value.AsSensitive()
	}
	return value, true
}

// isPlainCall reports whether an expression is a reference wrapped in one or more functions of one argument.
func isPlainCall(expr hcl.Expression) bool {
	call, ok := expr.(*hclsyntax.FunctionCallExpr)
	if !ok || len(call.Args) != 1 || strings.HasPrefix(call.Name, "file") {
		return false
	}
	_, isReference := call.Args[0].(*hclsyntax.ScopeTraversalExpr)
	return isReference || isPlainCall(call.Args[0])
}

// changeable lists an expression's references, except those whose value is the same in every plan of an instance.
func changeable(expr hcl.Expression) []hcl.Traversal {
	var seen []string
	return lists.Where(expr.Variables(), func(reference hcl.Traversal) bool {
		name := tfconfig.PathOf(reference).String()
		fixed := slices.Contains([]string{"count", "terraform", "tofu", "path"}, reference.RootName()) ||
			name == "each.key"
		repeated := slices.Contains(seen, name)
		seen = append(seen, name)
		return !fixed && !repeated
	})
}

// followReference follows a reference to the place where the named value is written. It does not enter a resource: a
// resource that the plan does not change cannot be the cause of the change.
func (e *Evaluator) followReference(at site, path attr.Path, old attr.Value) (Source, bool) {
	module := e.Config.Module(at.module)
	if len(path) < 2 || module == nil {
		return Source{}, false
	}
	plain := at.moveTo(site{scope: scope{module: at.module}})
	switch kind, name, rest := path[0], path[1], path[2:]; {
	case kind == "var" && module.Variables[name] != nil:
		return e.followVariable(at, module.Variables[name], rest, old), true
	case kind == "local" && module.Locals[name] != nil:
		place := Place{Block: []string{"locals"}, Path: attr.Path{name}}
		return e.followNamed(at.module.Qualify("local."+name), plain, module.Locals[name], rest, place, old), true
	case kind == "each" && name == "value" && at.block != nil && at.block.Arguments["for_each"] != nil:
		key := attr.Path{at.key.Value().Text()}
		return e.follow(plain, at.block.Arguments["for_each"], slices.Concat(key, rest), at.forEach, old), true
	case kind == "module" && module.Calls[name] != nil && len(rest) > 0:
		var key addrs.Key
		if index, err := strconv.Atoi(rest[0]); err == nil && module.Calls[name].Arguments["count"] != nil {
			key, rest = addrs.IntKey(index), rest[1:]
		} else if repeats(module.Calls[name]) {
			key, rest = addrs.StringKey(rest[0]), rest[1:]
		}
		return e.followOutput(at, at.module.Child(name, key), rest, old)
	}
	return Source{}, false
}

func (e *Evaluator) followOutput(at site, module addrs.Module, path attr.Path, old attr.Value) (Source, bool) {
	config := e.Config.Module(module)
	if config == nil || len(path) == 0 || config.Outputs[path[0]] == nil {
		return Source{}, false
	}
	value := config.Outputs[path[0]].Arguments["value"]
	if value == nil {
		return Source{}, false
	}
	place, inside := Place{Block: []string{"output", path[0]}, Path: attr.Path{"value"}},
		site{scope: scope{module: module}}
	return e.followNamed(module.Qualify("output."+path[0]), at.moveTo(inside), value, path[1:], place, old), true
}

func (e *Evaluator) followVariable(at site, variable *tfconfig.Variable, rest attr.Path, old attr.Value) Source {
	name, next := at.module.Qualify("var."+variable.Name), site{scope: scope{module: at.module}}
	if variable.Sensitive {
		old = old.AsSensitive()
	}
	arg := variable.Body.Arguments["default"]
	place := Place{Block: []string{"variable", variable.Name}, Path: attr.Path{"default"}}
	if caller, call := e.callOf(at.module); call == nil {
		if given, isGiven := e.assignment(variable.Name); given.Outside != "" {
			hop := Hop{Name: name, From: old, To: e.Variable(variable.Name).Get(rest...)}
			return Source{Kind: FromOutside, Outside: given.Outside, Way: []Hop{hop}, Old: old}
		} else if isGiven {
			arg, place = given.Argument, Place{Path: attr.Path{variable.Name}, Named: given.Named}
		}
	} else if call.Arguments[variable.Name] != nil {
		last := at.module.Calls()[len(caller.Calls())]
		next, arg = e.siteIn(caller, call, last.Key), call.Arguments[variable.Name]
		place = Place{Block: []string{"module", last.Name}, Path: attr.Path{variable.Name}}
		next.forEach = Place{Block: place.Block, Path: attr.Path{"for_each"}}
	}
	if arg == nil {
		return Source{Kind: FromExpression, Location: variable.Body.Location, Old: attr.Unknown()}
	}
	return e.followNamed(name, at.moveTo(next), arg, rest, place, old)
}

// followNamed is follow for the expression of a variable, a local or an output.
func (e *Evaluator) followNamed(
	name string, at site, arg *tfconfig.Argument, rest attr.Path, place Place, old attr.Value,
) Source {
	source := e.follow(at, arg, rest, place, old)
	hop := Hop{
		strings.Join(slices.Concat([]string{name}, rest), "."), arg.Location, old, e.valueOf(at, arg).Get(rest...),
	}
	if len(source.Way) == 0 {
		hop.Location = source.Location
	}
	source.Way = append(source.Way, hop)
	return source
}
