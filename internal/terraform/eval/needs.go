package eval

import (
	"maps"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
)

// A Need is something that the value of an expression is computed from.
//
// A Flow is found by evaluation, which stops at a function that the evaluator does not implement. Needs are found by
// walking the syntax, so they are also found in the arguments of any function.
type Need struct {
	// Flow has no From if the need is a variable of the root module, an ephemeral resource or a function.
	Flow
	// Name names such a need, for example var.region or timestamp().
	Name string
	// DependsOn is the location of the depends_on that makes an intermediate data source wait for From.
	DependsOn addrs.Location
}

// Subject names the resource, the variable or the function.
func (n Need) Subject() string { return n.From.String() + n.Name }

// String returns the need, its attribute, and the named values that it passes through.
func (n Need) String() string {
	text := strings.TrimSuffix(n.Subject()+"."+n.Attribute, ".")
	if len(n.Via) > 0 {
		text += ", through " + strings.Join(n.Via, " → ")
	}
	return text
}

// An Expression is an argument of a block, in every instance of its module.
type Expression struct {
	// Block is the full name of the block that contains the argument, such as module.role.aws_iam_role.this.
	Block    string
	Argument attr.Path // empty for a local

	module addrs.Module
	body   *tfconfig.Body
	arg    *tfconfig.Argument
}

// String gives "the count of BLOCK", or the name of a local.
func (x Expression) String() string {
	if len(x.Argument) == 0 {
		return x.Block
	}
	return "the " + x.Argument.String() + " of " + x.Block
}

// ExpressionsAt lists the arguments that are written on a line. Several modules may use the same file.
func (e *Evaluator) ExpressionsAt(at addrs.Location) []Expression {
	var found []Expression
	for _, addr := range slices.Sorted(maps.Keys(e.Config.Modules)) {
		module, bodies := e.Config.Modules[addr], bodiesOf(e.Config.Modules[addr])
		if provider := e.Config.ProviderAt(at); provider.Type != "" && provider.Module == addr {
			bodies["provider."+provider.Type] = e.Config.ProviderBlock(provider)
		}
		for _, name := range slices.Sorted(maps.Keys(bodies)) {
			if path, arg := argumentAt(bodies[name], at); arg != nil {
				found = append(found, Expression{addr.Qualify(name), path, addr, bodies[name], arg})
			}
		}
		for _, name := range slices.Sorted(maps.Keys(module.Locals)) {
			if arg := module.Locals[name]; spans(arg, at) {
				found = append(found, Expression{addr.Qualify("local." + name), nil, addr, &tfconfig.Body{}, arg})
			}
		}
	}
	return found
}

func bodiesOf(module *tfconfig.Module) map[string]*tfconfig.Body {
	bodies := map[string]*tfconfig.Body{}
	for addr, resource := range module.Resources {
		bodies[addr.String()] = resource.Body
	}
	for label, body := range module.Ephemeral {
		bodies["ephemeral."+label.Type+"."+label.Name] = body
	}
	for name, body := range module.Calls {
		bodies["module."+name] = body
	}
	for name, body := range module.Outputs {
		bodies["output."+name] = body
	}
	for name, variable := range module.Variables {
		bodies["var."+name] = variable.Body
	}
	for _, block := range module.Imports {
		bodies["the import block for "+block.To.String()] = block.Body
	}
	return bodies
}

func argumentAt(body *tfconfig.Body, at addrs.Location) (attr.Path, *tfconfig.Argument) {
	if body == nil {
		return nil, nil
	}
	// A JSON file may have a whole block on one line. Terraform evaluates count and for_each first.
	for _, name := range slices.Concat([]string{"count", "for_each"}, slices.Sorted(maps.Keys(body.Arguments))) {
		if arg := body.Arguments[name]; arg != nil && spans(arg, at) {
			return attr.Path{name}, arg
		}
	}
	for _, name := range slices.Sorted(maps.Keys(body.Blocks)) {
		for _, block := range body.Blocks[name] {
			if path, arg := argumentAt(block, at); arg != nil {
				return slices.Concat(attr.Path{name}, path), arg
			}
		}
	}
	return nil, nil
}

func spans(arg *tfconfig.Argument, at addrs.Location) bool {
	return arg.Location.File == at.File && arg.Location.Line <= at.Line && at.Line <= arg.Expr.Range().End.Line
}

// Awaited lists what keeps the values of the expressions unknown: pending changes, and functions whose result is never
// known in a plan. For a map in for_each, only the keys are considered.
func (e *Evaluator) Awaited(expressions []Expression) []Need {
	e.mu.Lock()
	defer e.mu.Unlock()
	w := e.newNeedWalk()
	isForEach := func(x Expression) bool { return x.Argument.String() == "for_each" }
	if needs := w.expressions(lists.Where(expressions, isForEach), unknownKeys); len(needs) > 0 {
		return needs
	}
	// If a list is converted to a set, its values become the keys.
	return w.expressions(expressions, unknownParts)
}

// AwaitedByProvider is Awaited for the settings of a provider configuration.
func (e *Evaluator) AwaitedByProvider(addr addrs.ProviderConfig) []Need {
	return e.providerNeeds(addr, unknownParts)
}

// ProviderInputs is InputsOf for the settings of a provider configuration.
func (e *Evaluator) ProviderInputs(addr addrs.ProviderConfig) []Need {
	return e.providerNeeds(addr, allParts)
}

func (e *Evaluator) providerNeeds(addr addrs.ProviderConfig, want interest) []Need {
	body := e.Config.ProviderBlock(addr)
	if body == nil {
		return nil
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	w := e.newNeedWalk()
	return w.body(w.in(addr.Module, body, ""), body, want)
}

// InputsOf lists the resources, data sources and root variables that the expressions refer to, through any modules and
// locals. It needs no plan. If an expression contains some of the given references, InputsOf follows only those
// references.
func (e *Evaluator) InputsOf(expressions []Expression, references ...attr.Path) []Need {
	e.mu.Lock()
	defer e.mu.Unlock()
	w := e.newNeedWalk()
	var needs []Need
	for _, x := range expressions {
		own := lists.Map(x.arg.Expr.Variables(), tfconfig.PathOf)
		named := lists.Where(references, func(path attr.Path) bool { return slices.ContainsFunc(own, path.Overlaps) })
		if len(named) == 0 {
			needs = append(needs, w.expressions([]Expression{x}, allParts)...)
			continue
		}
		for _, module := range e.instancesOf(x.module) {
			for _, path := range named {
				needs = append(needs, w.reference(w.in(module, x.body, ""), path, allParts)...)
			}
		}
	}
	return distinct(needs)
}

// instancesOf lists the instances of a module. A call whose keys cannot be evaluated gets one instance with no key.
func (e *Evaluator) instancesOf(static addrs.Module) []addrs.Module {
	caller, call := e.callOf(static)
	if call == nil {
		return []addrs.Module{""}
	}
	var instances []addrs.Module
	for _, above := range e.instancesOf(caller) {
		for _, key := range e.likelyKeys(above, call) {
			instances = append(instances, above.Child(static.Calls()[len(caller.Calls())].Name, key))
		}
	}
	return instances
}

// distinct removes duplicate needs, and keeps the first path to each.
func distinct(needs []Need) []Need {
	key := func(n Need) [3]string { return [3]string{n.Subject(), n.Attribute, n.Argument.String()} }
	return lists.Map(lists.GroupBy(needs, key), func(alike []Need) Need { return alike[0] })
}
