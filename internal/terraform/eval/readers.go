package eval

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
)

// A Reader is an argument whose value is computed from a literal.
type Reader struct {
	// Resource is zero for a provider, an output or a module call. Name is set for these.
	Resource addrs.Address
	Name     string
	Argument attr.Path
}

func (r Reader) String() string {
	if !r.Resource.IsZero() {
		r.Name = r.Resource.String()
	}
	return r.Argument.String() + " of " + r.Name
}

// Readers lists the arguments that would change if a Source's literal changed. It may list too many, because it assumes
// that a function uses every argument that it is given.
func (e *Evaluator) Readers(source Source) []Reader {
	var readers []Reader
	index := e.readers()
	for _, leaf := range leavesOf(source.Literal) {
		readers = append(readers, index[literalID(leaf)]...)
	}
	return readers
}

// indexReaders evaluates the whole configuration once, with a mark on every literal.
func (e *Evaluator) indexReaders() map[string][]Reader {
	marking := New(e.Context)
	marking.marksLiterals = true
	index := map[string][]Reader{}
	add := func(reader Reader, flows []Flow) {
		for _, flow := range flows {
			if flow.From.IsZero() {
				reader.Argument = flow.Argument
				index[flow.Attribute] = append(index[flow.Attribute], reader)
			}
		}
	}
	modules := map[addrs.Module]bool{"": true}
	for _, addr := range marking.Declared(func(addrs.Address) bool { return true }) {
		add(Reader{Resource: addr}, marking.blockFlows(addr.Module, e.Config.Resource(addr).Body, addr.Key))
		modules[addr.Module] = true
	}
	for _, provider := range marking.Providers() {
		add(Reader{Name: provider.String()}, marking.blockFlows(provider.Module, e.Config.ProviderBlock(provider), ""))
	}
	for _, name := range slices.Sorted(maps.Keys(e.Config.Root.Outputs)) {
		add(Reader{Name: "output." + name}, marking.Output(name).Flows)
	}
	for _, module := range slices.Sorted(maps.Keys(modules)) {
		for addr, resource := range e.Config.Module(module).Resources {
			add(Reader{Name: module.Qualify(addr.String())}, marking.repetitionFlows(module, resource.Body))
		}
		for name, call := range e.Config.Module(module).Calls {
			add(Reader{Name: string(module.Child(name, ""))}, marking.repetitionFlows(module, call))
		}
	}
	return index
}

// blockFlows lists all the inputs of a block, which may be nil. Unlike the Flows of a Block, they include a resource's
// version argument, the for_each of a dynamic block, and the key at which each flow arrives.
func (e *Evaluator) blockFlows(module addrs.Module, body *tfconfig.Body, key addrs.Key) []Flow {
	if body == nil {
		return nil
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.bodyFlows(e.repeated(scope{module: module}, body, key), body, nil)
}

func (e *Evaluator) bodyFlows(in scope, body *tfconfig.Body, at attr.Path) []Flow {
	var flows []Flow
	isMeta := func(name string) bool {
		return len(at) == 0 && name != "version" && slices.Contains(metaArguments, name)
	}
	for _, name := range slices.Sorted(maps.Keys(body.Arguments)) {
		if !isMeta(name) {
			value := e.evaluate(in, body.Arguments[name]).value
			flows = append(flows, flowsIntoParts(append(slices.Clip(at), name), value)...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(body.Blocks)) {
		if isMeta(name) {
			continue
		}
		for i, nested := range body.Blocks[name] {
			path := append(slices.Clip(at), name, strconv.Itoa(i))
			if forEach := nested.Arguments["for_each"]; nested.Iterator != "" && forEach != nil {
				flows = append(flows, flowsInto(path, e.evaluate(in, forEach).value)...)
			}
			scopes, content, known := e.expand(in, nested)
			if !known && content != nil {
				scopes = []scope{in.with(nested.Iterator, cty.DynamicVal, cty.DynamicVal, opaque)}
			}
			for _, inner := range scopes {
				flows = append(flows, e.bodyFlows(inner, content, path)...)
			}
		}
	}
	return flows
}

// flowsIntoParts is flowsInto with the path of each part of the value that has a mark.
func flowsIntoParts(argument attr.Path, value cty.Value) []Flow {
	var flows []Flow
	_, parts := value.UnmarkDeepWithPaths()
	for _, part := range parts {
		path := slices.Clone(argument)
		for _, step := range part.Path {
			switch step := step.(type) {
			case cty.GetAttrStep:
				path = append(path, step.Name)
			case cty.IndexStep:
				path = append(path, attr.FromCty(step.Key).Text())
			}
		}
		flows = append(flows, flowsInto(path, cty.True.WithMarks(part.Marks))...)
	}
	slices.SortStableFunc(flows, func(a, b Flow) int { return slices.Compare(a.Argument, b.Argument) })
	return flows
}

// repetitionFlows lists the flows that determine which instances a block has. The values of a for_each map are not
// included, unless the evaluator cannot distinguish them from the keys.
func (e *Evaluator) repetitionFlows(module addrs.Module, block *tfconfig.Body) []Flow {
	e.mu.Lock()
	defer e.mu.Unlock()
	var flows []Flow
	for _, name := range []string{"count", "for_each"} {
		if argument := block.Arguments[name]; argument != nil {
			_, marks := e.evaluate(scope{module: module}, argument).value.Unmark()
			flows = append(flows, flowsInto(attr.Path{name}, cty.True.WithMarks(marks))...)
		}
	}
	return flows
}

// marked puts a mark on each part of a value that its expression gives as a literal.
func (e *Evaluator) marked(value cty.Value, arg *tfconfig.Argument) cty.Value {
	if !e.marksLiterals || arg == nil {
		return value
	}
	plain, marks := value.Unmark()
	if !isWrittenOut(arg) || !plain.IsKnown() || plain.IsNull() {
		if _, isLiteral := arg.Literal(); isLiteral {
			return value.Mark(&flowMark{attribute: literalID(arg)})
		}
		return value
	}
	switch ty := plain.Type(); {
	case ty.IsObjectType():
		fields := plain.AsValueMap()
		for name, field := range fields {
			fields[name] = e.marked(field, arg.Child(name))
		}
		plain = cty.ObjectVal(fields)
	case ty.IsTupleType():
		items := plain.AsValueSlice()
		for i, item := range arg.Children() {
			if i < len(items) { // in a plan, a set has no duplicates, so it may be shorter
				items[i] = e.marked(items[i], item)
			}
		}
		plain = cty.TupleVal(items)
	}
	return plain.WithMarks(marks)
}

// isWrittenOut reports whether an expression is a map or list constructor with at least one item.
func isWrittenOut(arg *tfconfig.Argument) bool {
	switch expr := arg.Expr.(type) {
	case *hclsyntax.ObjectConsExpr:
		return len(expr.Items) > 0
	case *hclsyntax.TupleConsExpr:
		return len(expr.Exprs) > 0
	}
	return false
}

func leavesOf(arg *tfconfig.Argument) []*tfconfig.Argument {
	switch {
	case arg == nil:
		return nil
	case !isWrittenOut(arg):
		return []*tfconfig.Argument{arg}
	}
	var leaves []*tfconfig.Argument
	for _, child := range arg.Children() {
		leaves = append(leaves, leavesOf(child)...)
	}
	return leaves
}

func literalID(arg *tfconfig.Argument) string {
	place := arg.Expr.Range()
	return fmt.Sprintf("%s#%d", place.Filename, place.Start.Byte)
}
