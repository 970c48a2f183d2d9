package eval

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfplan"
)

// resolve looks a reference up. It returns the leading names that identify the
// thing referred to, and that thing's value.
func (e *Evaluator) resolve(in scope, path attr.Path) ([]string, result) {
	if iterator, ok := in.iterators[path[0]]; ok {
		return path[:1], iterator
	}
	module := e.Config.Module(in.module)
	if len(path) < 2 || module == nil {
		return path[:1], opaque
	}
	switch kind, name := path[0], path[1]; {
	case kind == "var":
		return path[:2], e.through(in.module.Qualify("var."+name), func() result {
			return e.input(in.module, module.Variables[name])
		})
	case kind == "local" && module.Locals[name] != nil:
		return path[:2], e.through(in.module.Qualify("local."+name), func() result {
			return e.evaluate(scope{module: in.module}, module.Locals[name])
		})
	case kind == "module" && module.Calls[name] != nil:
		return e.call(in.module, module.Calls[name], path)
	case kind == "path":
		paths := map[string]string{"module": module.Dir, "root": ".", "cwd": e.Dir}
		return path[:2], result{value: cty.StringVal(paths[name])}
	case (kind == "terraform" || kind == "tofu") && name == "workspace":
		return path[:2], result{value: cty.StringVal(e.Workspace)}
	case kind == "data" && len(path) > 2:
		return path[:3], e.resource(addrs.Address{Module: in.module, Data: true, Type: name, Name: path[2]})
	default:
		return path[:2], e.resource(addrs.Address{Module: in.module, Type: kind, Name: name})
	}
}

func (e *Evaluator) through(name string, evaluate func() result) result {
	return e.once(name, func() result { return passing(name, evaluate()) })
}

func (e *Evaluator) input(module addrs.Module, variable *tfconfig.Variable) result {
	if variable == nil {
		return opaque
	}
	found, isGiven := opaque, true
	if calls := module.Calls(); len(calls) == 0 {
		value := e.Variable(variable.Name)
		found = result{value.Cty(), value.HasUnknown()}
		if e.marksLiterals {
			written := variable.Body.Arguments["default"]
			if given, isGiven := e.assignment(variable.Name); isGiven {
				written = given.Argument
			}
			found.value = e.marked(found.value, written)
		}
	} else {
		caller, last := addrs.ModuleOf(calls[:len(calls)-1]), calls[len(calls)-1]
		call := e.Config.Module(caller).Calls[last.Name]
		if arg := call.Arguments[variable.Name]; arg != nil {
			found = e.evaluate(e.repeated(scope{module: caller}, call, last.Key), arg)
		}
		isGiven = call.Arguments[variable.Name] != nil
	}
	fallback, hasDefault := variable.Body.Arguments["default"].Constant()
	refusesNull := variable.Body.Arguments["nullable"].Text() == "false"
	if hasDefault && (!isGiven || refusesNull && found.value.IsNull()) {
		found = result{value: e.marked(fallback.Cty(), variable.Body.Arguments["default"])}
	}
	found.value = variable.Convert(found.value)
	if variable.Sensitive {
		found.value = found.value.Mark(attr.SensitiveMark)
	}
	return found
}

// call resolves a reference into a module. It evaluates only the named output, because another output may depend on the
// expression that is being evaluated.
func (e *Evaluator) call(caller addrs.Module, call *tfconfig.Body, path attr.Path) ([]string, result) {
	name := path[1]
	child := e.Config.Module(caller.Child(name, ""))
	if child == nil {
		return path[:2], opaque
	}
	if len(path) > 2 && !repeats(call) {
		return path[:3], e.output(caller.Child(name, ""), path[2])
	}
	keys := []addrs.Key{""}
	if repeats(call) {
		var known bool
		keys, known = e.keys(caller, call)
		if !known {
			return path[:2], opaque
		}
	}
	return path[:2], gather(call, keys, func(key addrs.Key) result {
		var all result
		outputs := map[string]cty.Value{}
		for output := range child.Outputs {
			found := e.output(caller.Child(name, key), output)
			outputs[output], all.opaque = found.value, all.opaque || found.opaque
		}
		return result{cty.ObjectVal(outputs), all.opaque}
	})
}

func (e *Evaluator) output(module addrs.Module, name string) result {
	block := e.Config.Module(module).Outputs[name]
	if block == nil || block.Arguments["value"] == nil {
		return opaque
	}
	return e.through(module.Qualify("output."+name), func() result {
		return e.evaluate(scope{module: module}, block.Arguments["value"])
	})
}

func (e *Evaluator) keys(module addrs.Module, block *tfconfig.Body) (keys []addrs.Key, known bool) {
	if count := block.Arguments["count"]; count != nil {
		n, known := attr.FromCty(e.evaluate(scope{module: module}, count).value).Int()
		for i := range int(n) {
			keys = append(keys, addrs.IntKey(i))
		}
		return keys, known
	}
	names, _, known := elements(e.evaluate(scope{module: module}, block.Arguments["for_each"]).value, true)
	for _, name := range names {
		keys = append(keys, addrs.KeyOf(attr.FromCty(name)))
	}
	return keys, known
}

func repeats(block *tfconfig.Body) bool {
	return block.Arguments["count"] != nil || block.Arguments["for_each"] != nil
}

// gather returns a block's instances in the form that a reference sees: a tuple for count, an object for for_each, and
// otherwise the single instance.
func gather(block *tfconfig.Body, keys []addrs.Key, instance func(addrs.Key) result) result {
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
	all.value = cty.ObjectVal(byKey)
	if block.Arguments["count"] != nil {
		all.value = cty.TupleVal(list)
	}
	return all
}

func (e *Evaluator) resource(addr addrs.Address) result {
	block := e.Config.Resource(addr)
	if block == nil {
		return opaque
	}
	return e.once(addr.String(), func() result {
		keys := e.instances()[addr]
		if repeats(block.Body) && len(keys) == 0 {
			var known bool
			keys, known = e.keys(addr.Module, block.Body)
			if !known {
				return opaque
			}
		}
		return gather(block.Body, keys, func(key addrs.Key) result {
			addr.Key = key
			return e.instance(addr)
		})
	})
}

// instance returns an object's planned value, or its value in state if the plan did not reach it.
func (e *Evaluator) instance(addr addrs.Address) result {
	value, found := e.Plan.Refreshed(addr)
	if assumed, ok := e.Assumed[addr]; ok {
		value = assumed
	} else if change := e.Plan.Change(addr); change != nil && !leavesState(change) {
		value = change.After()
	} else if object := e.State.Object(addr); !found && object != nil {
		value = object.Attributes()
	} else if !found {
		return result{value: cty.DynamicVal.Mark(&flowMark{from: addr})}
	}
	fields := map[string]cty.Value{}
	for _, name := range value.Keys() {
		fields[name] = value.Get(name).Cty().Mark(&flowMark{from: addr, attribute: name})
	}
	return result{value: cty.ObjectVal(fields)}
}

func leavesState(change *tfplan.Change) bool {
	return change.Action == tfplan.Delete || change.Action == tfplan.Forget
}

// indexInstances lists the keys that each resource has after the plan.
func (e *Evaluator) indexInstances() map[addrs.Address][]addrs.Key {
	live := map[addrs.Address]bool{}
	for _, object := range e.State.Current() {
		live[object.Address] = true
	}
	for addr := range e.Plan.RefreshedAddresses() {
		live[addr] = true
	}
	for _, change := range e.Plan.Changes {
		if change.Deposed != "" {
			continue
		}
		live[change.Address] = !leavesState(change) || e.Destroying
		delete(live, change.MovedFrom)
	}
	keys := map[addrs.Address][]addrs.Key{}
	// Shorter keys first puts [2] before [10].
	for _, addr := range slices.SortedFunc(maps.Keys(live), func(a, b addrs.Address) int {
		if len(a.Key) != len(b.Key) {
			return len(a.Key) - len(b.Key)
		}
		return slices.Compare([]addrs.Key{a.Key}, []addrs.Key{b.Key})
	}) {
		if live[addr] && addr.Key != "" {
			keys[addr.Resource()] = append(keys[addr.Resource()], addr.Key)
		}
	}
	return keys
}
