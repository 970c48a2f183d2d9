package eval

import (
	"maps"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfplan"
)

type needQuestion struct {
	name, rest string
	want       interest
}

// through follows a named value once, and adds its name to the Via of each need. A value that refers to itself gets no
// needs from that reference.
func (w needWalk) through(name string, rest attr.Path, want interest, follow func() []Need) []Need {
	question := needQuestion{name, rest.String(), want}
	if _, started := w.known[question]; !started {
		w.known[question] = nil
		w.known[question] = distinct(lists.Map(follow(), func(need Need) Need {
			need.Via, need.Argument = slices.Concat(need.Via, []string{name}), nil
			return need
		}))
	}
	return slices.Clip(w.known[question])
}

func (w needWalk) reference(at needSite, path attr.Path, want interest) []Need {
	if symbol := at.symbols[path[0]]; symbol != nil {
		return symbol(path[1:], want)
	}
	module, plain := w.Config.Module(at.module), w.in(at.module, nil, "")
	if len(path) < 2 || module == nil {
		return nil
	}
	switch kind, name, rest := path[0], path[1], path[2:]; {
	case kind == "var":
		return w.variable(at.module, name, rest, want)
	case kind == "local":
		return w.through(at.module.Qualify("local."+name), rest, want, func() []Need {
			return w.expression(plain, module.Locals[name], rest, want)
		})
	case kind == "each" && at.block != nil && name == "value":
		key := attr.Path{anyKey}
		if at.key != "" {
			key[0] = at.key.Value().Text()
		}
		return w.expression(plain, at.block.Arguments["for_each"], slices.Concat(key, rest), want)
	case kind == "each" && at.block != nil:
		return w.expression(plain, at.block.Arguments["for_each"], nil, want.keys())
	case kind == "module" && module.Calls[name] != nil:
		return w.outputs(at.module, name, rest, want)
	case kind == "ephemeral" && len(rest) > 0:
		// Terraform opens an ephemeral resource in every plan, unless the resource's arguments are unknown.
		body := module.Ephemeral[tfconfig.Label{Type: name, Name: rest[0]}]
		if body == nil {
			return nil
		}
		if want == allParts {
			return []Need{{Name: at.module.Qualify(path[:3].String())}}
		}
		return w.through(at.module.Qualify(path[:3].String()), nil, want.whole(), func() []Need {
			return w.body(w.in(at.module, body, ""), body, want.whole())
		})
	case kind == "data" && len(rest) > 0:
		return w.instances(addrs.Address{Module: at.module, Data: true, Type: name, Name: rest[0]}, rest[1:], want)
	default:
		return w.instances(addrs.Address{Module: at.module, Type: kind, Name: name}, rest, want)
	}
}

func (w needWalk) variable(module addrs.Module, name string, rest attr.Path, want interest) []Need {
	caller, call := w.callOf(module)
	switch {
	case call == nil && want == allParts:
		return []Need{{Name: "var." + name}}
	case call == nil:
		return nil
	}
	return w.through(module.Qualify("var."+name), rest, want, func() []Need {
		key := module.Calls()[len(caller.Calls())].Key
		return w.expression(w.in(caller, call, key), call.Arguments[name], rest, want)
	})
}

// chosen splits off the first step of a path. The step is anyKey if the path is empty.
func chosen(path attr.Path) (step string, rest attr.Path) {
	if len(path) == 0 {
		return anyKey, nil
	}
	return path[0], path[1:]
}

// instanceIn splits the instance key off a path into a block. A splat also works on a block without count or for_each,
// which it turns into a list.
func instanceIn(block *tfconfig.Body, path attr.Path) (key string, rest attr.Path) {
	if repeats(block) || len(path) > 1 && path[0] == anyKey {
		return chosen(path)
	}
	return anyKey, path
}

func selects(step string, key addrs.Key) bool {
	return step == anyKey || key == "" || key.Value().Text() == step
}

func (w needWalk) outputs(caller addrs.Module, name string, path attr.Path, want interest) []Need {
	call, child := w.Config.Module(caller).Calls[name], w.Config.Module(caller.Child(name, ""))
	step, path := instanceIn(call, path)
	if child == nil || len(path) == 0 && want == unknownKeys {
		return nil
	}
	named, rest := chosen(path)
	var needs []Need
	for _, key := range w.likelyKeys(caller, call) {
		module := caller.Child(name, key)
		for _, output := range slices.Sorted(maps.Keys(child.Outputs)) {
			if selects(step, key) && (named == anyKey || named == output) {
				needs = append(needs, w.through(module.Qualify("output."+output), rest, want, func() []Need {
					return w.expression(w.in(module, nil, ""), child.Outputs[output].Arguments["value"], rest, want)
				})...)
			}
		}
	}
	return needs
}

// instances follows a reference to a resource or a data source. Only the plan says which of its attributes are unknown.
func (w needWalk) instances(addr addrs.Address, path attr.Path, want interest) []Need {
	block := w.Config.Resource(addr)
	if block == nil {
		return nil
	}
	step, rest := instanceIn(block.Body, path)
	if want == allParts {
		return []Need{needOf(addr, rest)}
	}
	var needs []Need
	for _, change := range w.changes[addr.Block()] {
		sameModule := slices.EqualFunc(addr.Module.Calls(), change.Address.Module.Calls(), func(a, b addrs.Call) bool {
			return a.Key == "" || a.Key == b.Key
		})
		switch {
		case !sameModule || !selects(step, change.Address.Key) || !want.isIn(change.After(), rest):
		case addr.Data:
			needs = append(needs, w.deferred(change.Address, block)...)
		default:
			needs = append(needs, w.planned(change, block, rest, want)...)
		}
	}
	return needs
}

func needOf(addr addrs.Address, path attr.Path) Need {
	need := Need{Flow: Flow{From: addr}}
	if len(path) > 0 && path[0] != anyKey {
		need.Attribute = path[0]
	}
	return need
}

// planned returns the needs of an attribute that the plan leaves unknown.
func (w needWalk) planned(change *tfplan.Change, block *tfconfig.Resource, path attr.Path, want interest) []Need {
	addr, own, lifecycle := change.Address, needOf(change.Address, path), block.Lifecycle()
	at := w.in(addr.Module, block.Body, addr.Key)
	// An argument is known as soon as its expression is known, so the resource itself need not be applied first.
	ignored := lifecycle.IgnoreAll || slices.ContainsFunc(lifecycle.IgnoreChanges, path.Overlaps)
	if arg := block.Arguments[own.Attribute]; arg != nil && !ignored {
		if needs := w.through(addr.String(), path, want, func() []Need {
			return w.expression(at, arg, path[1:], want)
		}); len(needs) > 0 {
			return needs
		}
	}
	if change.Action == tfplan.Create {
		return []Need{own}
	}
	// An argument that uses timestamp() changes again in the next plan, so applying the resource does not help.
	if functions := w.through(addr.String(), nil, unknownParts, func() []Need {
		return lists.Where(w.body(at, block.Body, unknownParts), func(need Need) bool {
			return need.From.IsZero() && change.After().Get(need.Argument...).HasUnknown()
		})
	}); len(functions) > 0 {
		return functions
	}
	return []Need{own}
}

// deferred returns the reasons why a data source cannot be read yet: its unknown arguments, or else a depends_on, or
// else the resources that it refers to. The next plan shows whether there are more reasons.
func (w needWalk) deferred(addr addrs.Address, block *tfconfig.Resource) []Need {
	return w.through(addr.String(), nil, unknownParts, func() []Need {
		if needs := w.body(w.in(addr.Module, block.Body, addr.Key), block.Body, unknownParts); len(needs) > 0 {
			return needs
		}
		deferrals := w.Deferrals(addr)
		if ordered := lists.Where(deferrals, func(d Deferral) bool { return !d.DependsOn.IsZero() }); len(ordered) > 0 {
			deferrals = ordered
		}
		return lists.Map(deferrals, func(d Deferral) Need {
			return Need{Flow: Flow{From: d.Change.Address}, DependsOn: d.DependsOn}
		})
	})
}
