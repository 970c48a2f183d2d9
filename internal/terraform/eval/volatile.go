package eval

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
)

// volatileFunctions return a different result in each run.
var volatileFunctions = []string{"timestamp", "plantimestamp", "uuid", "bcrypt"}

// A VolatileCall is a call of one of the volatileFunctions whose result reaches an argument.
type VolatileCall struct {
	Function string
	Location addrs.Location
	// Path is the part of the resource that uses the result, as precisely as the syntax shows it.
	Path attr.Path
	// Inputs are the other references that this part is computed from.
	Inputs []string
}

// VolatileCalls lists the volatile calls that an instance's arguments use. It follows variables, locals and outputs,
// and does not enter another resource.
func (e *Evaluator) VolatileCalls(addr addrs.Address) []VolatileCall {
	resource := e.Config.Resource(addr)
	if resource == nil {
		return nil
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	w := volatileWalk{Evaluator: e, entered: map[*tfconfig.Argument]bool{}}
	w.body(addr.Module, resource.Body, nil)
	return w.calls
}

type volatileWalk struct {
	*Evaluator
	calls   []VolatileCall
	entered map[*tfconfig.Argument]bool // the named values that the walk is inside of
}

// A reach says which part of a resource uses an expression's value.
type reach struct {
	module addrs.Module
	path   attr.Path
	// wanted is the part of the value that the resource uses.
	wanted attr.Path
	// mixed is set once the value is an input of a computation, so that its keys no longer match the resource's keys.
	mixed bool
}

func (w *volatileWalk) body(module addrs.Module, body *tfconfig.Body, at attr.Path) {
	isMeta := func(name string) bool { return len(at) == 0 && slices.Contains(metaArguments, name) }
	for _, name := range slices.Sorted(maps.Keys(body.Arguments)) {
		if !isMeta(name) {
			w.expression(body.Arguments[name], reach{module: module, path: append(slices.Clip(at), name)})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(body.Blocks)) {
		for i, block := range body.Blocks[name] {
			switch {
			case isMeta(name):
			case block.Iterator == "":
				w.body(module, block, append(slices.Clip(at), name, strconv.Itoa(i)))
			default:
				first := len(w.calls)
				w.body(module, block, attr.Path{name})
				for j := first; j < len(w.calls); j++ {
					w.calls[j].Path = append(slices.Clip(at), name)
				}
			}
		}
	}
}

func (w *volatileWalk) expression(arg *tfconfig.Argument, to reach) {
	if arg == nil {
		return
	}
	if len(to.wanted) > 0 && isWrittenOut(arg) {
		arg, to.wanted = arg.Child(to.wanted[0]), to.wanted[1:]
		w.expression(arg, to)
		return
	}
	switch expr := arg.Expr.(type) {
	case *hclsyntax.ObjectConsExpr:
		for _, item := range expr.Items {
			key, inner := arg.Part(item.KeyExpr).Text(), to
			if inner.mixed = to.mixed || key == ""; !inner.mixed {
				inner.path = append(slices.Clip(to.path), key)
			}
			w.expression(arg.Part(item.ValueExpr), inner)
		}
		return
	case *hclsyntax.ScopeTraversalExpr:
		w.reference(slices.Concat(tfconfig.PathOf(expr.Traversal), to.wanted), to)
		return
	case *hclsyntax.FunctionCallExpr:
		if expr.Name == "merge" {
			for _, part := range expr.Args {
				w.expression(arg.Part(part), to)
			}
			return
		}
	}
	w.inputs(arg, to)
}

func (w *volatileWalk) inputs(arg *tfconfig.Argument, to reach) {
	first := len(w.calls)
	if native, ok := arg.Expr.(hclsyntax.Expression); ok {
		_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
			if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && slices.Contains(volatileFunctions, call.Name) {
				w.calls = append(w.calls, VolatileCall{call.Name, arg.Part(call).Location, to.path, nil})
			}
			return nil
		})
	}
	to.mixed = true
	var steady []string
	for _, reference := range changeable(arg.Expr) {
		path, found := tfconfig.PathOf(reference), len(w.calls)
		w.reference(path, to)
		if len(w.calls) == found {
			steady = append(steady, path.String())
		}
	}
	for i := first; i < len(w.calls); i++ {
		w.calls[i].Inputs = append(w.calls[i].Inputs, steady...)
	}
}

func (w *volatileWalk) reference(path attr.Path, to reach) {
	module := w.Config.Module(to.module)
	if len(path) < 2 || module == nil {
		return
	}
	var arg *tfconfig.Argument
	name := path[1]
	to.wanted = path[2:]
	switch path[0] {
	case "local":
		arg = module.Locals[name]
	case "var":
		if caller, call := w.callOf(to.module); call != nil {
			arg, to.module = call.Arguments[name], caller
		}
	case "module":
		to.module = to.module.Child(name, "")
		if child := w.Config.Module(to.module); child != nil && len(path) > 2 && child.Outputs[path[2]] != nil {
			arg, to.wanted = child.Outputs[path[2]].Arguments["value"], path[3:]
		}
	}
	if arg == nil || w.entered[arg] {
		return
	}
	if _, isLiteral := arg.Literal(); !isLiteral {
		w.entered[arg] = true
		w.expression(arg, to)
		delete(w.entered, arg)
	}
}
