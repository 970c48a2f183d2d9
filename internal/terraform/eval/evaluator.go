// Package eval evaluates the expressions of a root module without running the engine, and records which resources each
// value was computed from.
package eval

import (
	"fmt"
	"maps"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// A Context is what the expressions of a root module are evaluated against.
type Context struct {
	Dir        string // absolute
	Workspace  string
	Config     *tfconfig.Config
	Variables  Variables
	State      *tfstate.State
	Plan       *tfplan.Plan
	Destroying bool // the plan was made with -destroy
	// Assumed gives instances other values than the plan does.
	Assumed map[addrs.Address]attr.Value
	// Approximate adds functions whose results may differ from Terraform's. The caller must confirm each result.
	Approximate bool
}

// An Evaluator evaluates expressions from the configuration and the plan. Unlike `terraform console`, it starts no
// process, can evaluate inside modules, and records where a value came from. It never guesses: the result of anything
// that it does not implement is unknown and opaque.
type Evaluator struct {
	Context
	mu        sync.Mutex
	named     map[string]result // locals, variables, outputs and resources, by full name
	instances func() map[addrs.Address][]addrs.Key
	changed   func() []string // the addresses of the plan's changes
	readers   func() map[string][]Reader
	// marksLiterals is set only on the evaluator that indexReaders uses.
	marksLiterals bool
}

type result struct {
	value cty.Value
	// opaque means that the value's unknown parts may be known to Terraform.
	opaque bool
}

var opaque = result{cty.DynamicVal, true}

// A scope is the context in which an expression is written.
type scope struct {
	module addrs.Module
	// iterators holds each, count and the iterators of dynamic blocks.
	iterators map[string]result
}

func (s scope) with(name string, key, value cty.Value, from result) scope {
	iterators := map[string]result{}
	maps.Copy(iterators, s.iterators)
	iterators[name] = result{cty.ObjectVal(map[string]cty.Value{"key": key, "index": key, "value": value}), from.opaque}
	return scope{s.module, iterators}
}

// New returns an Evaluator, which is safe for concurrent use.
func New(context Context) *Evaluator {
	e := &Evaluator{Context: context, named: map[string]result{}}
	e.instances = sync.OnceValue(e.indexInstances)
	e.readers = sync.OnceValue(e.indexReaders)
	e.changed = sync.OnceValue(func() []string {
		return lists.Map(e.Plan.Changes, func(change *tfplan.Change) string { return change.Address.String() })
	})
	return e
}

func (e *Evaluator) evaluate(in scope, arg *tfconfig.Argument) result {
	var out result
	var referenced []cty.Value
	tree := namespace{}
	for _, reference := range arg.Expr.Variables() {
		names, found := e.resolve(in, tfconfig.PathOf(reference))
		tree.put(names, found.value)
		referenced = append(referenced, found.value)
		out.opaque = out.opaque || found.opaque
	}
	functions, complete := e.functionsFor(arg.Expr)
	context := &hcl.EvalContext{Variables: tree.values(), Functions: functions}
	value, diags := arg.Expr.Value(context)
	out.value = value
	if diags.HasErrors() || !complete {
		out = opaque
	} else if dependsOnTypes(arg.Expr, context, referenced) {
		_, marks := value.UnmarkDeep()
		out = result{cty.DynamicVal.WithMarks(marks), true}
	}
	if _, marks := out.value.UnmarkDeep(); !out.value.IsWhollyKnown() && len(marks) == 0 {
		// Some operations on an unknown value drop its marks. The value still came from one of the references, so it
		// gets the marks of all of them.
		_, marks = cty.TupleVal(referenced).UnmarkDeep()
		out.value = out.value.WithMarks(marks)
	}
	out.value = e.marked(out.value, arg)
	return out
}

// A namespace builds the objects that references such as data.a.b go through.
type namespace map[string]*namespaceEntry

type namespaceEntry struct {
	value    cty.Value
	children namespace
}

func (n namespace) put(names []string, value cty.Value) {
	if len(names) == 1 {
		n[names[0]] = &namespaceEntry{value: value}
		return
	}
	if n[names[0]] == nil || n[names[0]].children == nil {
		n[names[0]] = &namespaceEntry{children: namespace{}}
	}
	n[names[0]].children.put(names[1:], value)
}

func (n namespace) values() map[string]cty.Value {
	values := make(map[string]cty.Value, len(n))
	for name, entry := range n {
		values[name] = entry.value
		if entry.children != nil {
			values[name] = cty.ObjectVal(entry.children.values())
		}
	}
	return values
}

// repeated returns the scope of one instance of a block with count or for_each.
func (e *Evaluator) repeated(in scope, body *tfconfig.Body, key addrs.Key) scope {
	index := key.Value().Cty()
	forEach := body.Arguments["for_each"]
	if key == "" || forEach == nil {
		return in.with("count", index, index, result{})
	}
	// In a JSON file, many blocks may share a line.
	place := forEach.Expr.Range()
	name := in.module.Qualify(fmt.Sprintf("for_each@%s#%d", place.Filename, place.Start.Byte))
	collection := e.once(name, func() result {
		found := e.evaluate(in, forEach)
		if keys, values, known := elements(found.value, true); known {
			byKey := map[string]cty.Value{}
			for i, key := range keys {
				byKey[attr.FromCty(key).Text()] = values[i]
			}
			found.value = cty.ObjectVal(byKey)
		}
		return found
	})
	value, diags := hcl.Index(collection.value, index, nil)
	if diags.HasErrors() {
		return in.with("each", index, cty.DynamicVal, opaque)
	}
	return in.with("each", index, value, collection)
}

// expand returns the scope of each block that a nested block generates, and the body that these blocks share.
func (e *Evaluator) expand(in scope, block *tfconfig.Body) (scopes []scope, content *tfconfig.Body, known bool) {
	if block.Iterator == "" {
		return []scope{in}, block, true
	}
	if block.Arguments["for_each"] == nil || len(block.Blocks["content"]) != 1 {
		return nil, nil, false
	}
	collection := e.evaluate(in, block.Arguments["for_each"])
	keys, values, known := elements(collection.value, false)
	for i, key := range keys {
		if mayBeSet(collection.value) {
			key = cty.DynamicVal
		}
		scopes = append(scopes, in.with(block.Iterator, key, values[i], collection))
	}
	return scopes, block.Blocks["content"][0], known
}

// elements returns the keys and values of a collection. JSON turns a set into a list, so asSet says to use a list's
// values as its keys.
func elements(collection cty.Value, asSet bool) (keys, values []cty.Value, known bool) {
	collection, marks := collection.Unmark()
	if !collection.IsKnown() || collection.IsNull() || !collection.CanIterateElements() {
		return nil, nil, false
	}
	for key, value := range collection.Elements() {
		if asSet && key.Type() == cty.Number {
			key = value
		}
		key, _ = key.Unmark()
		if !key.IsKnown() {
			return nil, nil, false
		}
		keys, values = append(keys, key), append(values, value.WithMarks(marks))
	}
	return keys, values, true
}

// once evaluates a named value the first time it is needed. A value that refers to itself gets an opaque placeholder
// for that reference.
func (e *Evaluator) once(name string, evaluate func() result) result {
	if _, started := e.named[name]; !started {
		e.named[name] = opaque
		e.named[name] = evaluate()
	}
	return e.named[name]
}
