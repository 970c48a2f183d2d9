package terraform

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tfrepair/internal/attr"
)

// resolve looks a reference up. It returns the leading names that identify the
// thing referred to, and that thing's value.
func (e *evaluator) resolve(in scope, path attr.Path) ([]string, result) {
	if iterator, ok := in.iterators[path[0]]; ok {
		return path[:1], iterator
	}
	module := e.Config.Module(in.module)
	if len(path) < 2 || module == nil {
		return path[:1], opaque
	}
	switch kind, name := path[0], path[1]; {
	case kind == "var":
		return path[:2], e.through(in.module.qualify("var."+name), func() result { return e.input(in.module, module.Variables[name]) })
	case kind == "local" && module.locals[name] != nil:
		return path[:2], e.through(in.module.qualify("local."+name), func() result { return e.evaluate(scope{module: in.module}, module.locals[name]) })
	case kind == "module" && module.Calls[name] != nil:
		return e.call(in.module, module.Calls[name], path)
	case kind == "path":
		return path[:2], result{value: cty.StringVal(map[string]string{"module": module.Dir, "root": ".", "cwd": e.Dir}[name])}
	case (kind == "terraform" || kind == "tofu") && name == "workspace":
		return path[:2], result{value: cty.StringVal(e.Workspace)}
	case kind == "data" && len(path) > 2:
		return path[:3], e.resource(Address{Module: in.module, Data: true, Type: name, Name: path[2]})
	default:
		return path[:2], e.resource(Address{Module: in.module, Type: kind, Name: name})
	}
}

func (e *evaluator) through(name string, evaluate func() result) result {
	return e.once(name, func() result { return passing(name, evaluate()) })
}

func (e *evaluator) input(module Module, variable *Variable) result {
	if variable == nil {
		return opaque
	}
	found := opaque
	if calls := module.Calls(); len(calls) == 0 {
		value := e.variable(variable.Name)
		found = result{value.Cty(), value.HasUnknown()}
	} else {
		caller, last := moduleOf(calls[:len(calls)-1]), calls[len(calls)-1]
		call := e.Config.Module(caller).Calls[last.Name]
		if arg := call.Arguments[variable.Name]; arg != nil {
			found = e.evaluate(e.repeated(scope{module: caller}, call, last.Key), arg)
		}
		fallback, hasDefault := variable.body.Arguments["default"].constant()
		refusesNull := variable.body.Arguments["nullable"].text() == "false"
		if hasDefault && (call.Arguments[variable.Name] == nil || refusesNull && found.value.IsNull()) {
			found = result{value: fallback.Cty()}
		}
	}
	if found.value = variable.convert(found.value); variable.Sensitive {
		found.value = found.value.Mark(attr.SensitiveMark)
	}
	return found
}

func (v *Variable) convert(value cty.Value) cty.Value {
	declared := v.body.Arguments["type"]
	if declared == nil {
		return value
	}
	wanted, defaults, diags := typeexpr.TypeConstraintWithDefaults(declared.expr)
	if diags.HasErrors() {
		return value
	}
	if defaults != nil && !value.IsNull() {
		value = defaults.Apply(value)
	}
	if converted, err := convert.Convert(value, wanted); err == nil {
		return converted
	}
	return value
}

// call resolves a reference into a module. Only the output that is named is
// evaluated, since another may well depend on the expression that is asking.
func (e *evaluator) call(caller Module, call *Body, path attr.Path) ([]string, result) {
	name := path[1]
	child := e.Config.Module(caller.Child(name, ""))
	if child == nil {
		return path[:2], opaque
	}
	if len(path) > 2 && !repeats(call) {
		return path[:3], e.output(caller.Child(name, ""), path[2])
	}
	keys := []Key{""}
	if repeats(call) {
		var known bool
		if keys, known = e.keys(caller, call); !known {
			return path[:2], opaque
		}
	}
	return path[:2], gather(call, keys, func(key Key) result {
		var all result
		outputs := map[string]cty.Value{}
		for output := range child.Outputs {
			found := e.output(caller.Child(name, key), output)
			outputs[output], all.opaque = found.value, all.opaque || found.opaque
		}
		return result{cty.ObjectVal(outputs), all.opaque}
	})
}

func (e *evaluator) output(module Module, name string) result {
	block := e.Config.Module(module).Outputs[name]
	if block == nil || block.Arguments["value"] == nil {
		return opaque
	}
	return e.through(module.qualify("output."+name), func() result { return e.evaluate(scope{module: module}, block.Arguments["value"]) })
}

func (e *evaluator) keys(module Module, block *Body) (keys []Key, known bool) {
	if count := block.Arguments["count"]; count != nil {
		n, known := attr.FromCty(e.evaluate(scope{module: module}, count).value).Int()
		for i := range int(n) {
			keys = append(keys, IntKey(i))
		}
		return keys, known
	}
	names, _, known := elements(e.evaluate(scope{module: module}, block.Arguments["for_each"]).value, true)
	for _, name := range names {
		keys = append(keys, keyOf(attr.FromCty(name)))
	}
	return keys, known
}

func repeats(block *Body) bool {
	return block.Arguments["count"] != nil || block.Arguments["for_each"] != nil
}

// gather shapes a block's instances as a reference sees them: a tuple under
// count, an object under for_each, and otherwise the one instance.
func gather(block *Body, keys []Key, instance func(Key) result) result {
	if !repeats(block) {
		return instance("")
	}
	var all result
	var list []cty.Value
	byKey := map[string]cty.Value{}
	for _, key := range keys {
		found := instance(key)
		list, byKey[key.Value().Text()], all.opaque = append(list, found.value), found.value, all.opaque || found.opaque
	}
	if all.value = cty.ObjectVal(byKey); block.Arguments["count"] != nil {
		all.value = cty.TupleVal(list)
	}
	return all
}

func (e *evaluator) resource(addr Address) result {
	block := e.Config.Resource(addr)
	if block == nil {
		return opaque
	}
	return e.once(addr.String(), func() result {
		keys := e.instances()[addr]
		if repeats(block.Body) && len(keys) == 0 {
			var known bool
			if keys, known = e.keys(addr.Module, block.Body); !known {
				return opaque
			}
		}
		return gather(block.Body, keys, func(key Key) result {
			addr.Key = key
			return e.instance(addr)
		})
	})
}

// instance gives an object as the plan would leave it or, where the plan did
// not get to it, as it is stored.
func (e *evaluator) instance(addr Address) result {
	value, found := e.Plan.Refreshed(addr)
	if change := e.Plan.Change(addr); change != nil && change.Action != Delete && change.Action != Forget {
		value = change.After()
	} else if object := e.State.Object(addr); !found && object != nil {
		value = object.Attributes()
	} else if !found {
		return result{value: cty.DynamicVal.Mark(&origin{from: addr})}
	}
	fields := map[string]cty.Value{}
	for _, name := range value.Keys() {
		fields[name] = value.Get(name).Cty().Mark(&origin{from: addr, attribute: name})
	}
	return result{value: cty.ObjectVal(fields)}
}

// indexInstances lists the keys that each resource has after the plan.
func (e *evaluator) indexInstances() map[Address][]Key {
	live := map[Address]bool{}
	for addr := range e.State.current {
		live[addr] = true
	}
	for addr := range e.Plan.refreshed {
		live[addr] = true
	}
	for addr, change := range e.Plan.changes {
		live[addr] = change.Action != Delete && change.Action != Forget || e.Destroying
		delete(live, change.MovedFrom)
	}
	keys := map[Address][]Key{}
	// Shorter keys first puts [2] before [10].
	for _, addr := range slices.SortedFunc(maps.Keys(live), func(a, b Address) int {
		if len(a.Key) != len(b.Key) {
			return len(a.Key) - len(b.Key)
		}
		return slices.Compare([]Key{a.Key}, []Key{b.Key})
	}) {
		if live[addr] && addr.Key != "" {
			keys[addr.Resource()] = append(keys[addr.Resource()], addr.Key)
		}
	}
	return keys
}
