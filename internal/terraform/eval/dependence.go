package eval

import (
	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfplan"
)

// DependsOn returns a test of whether Terraform plans an instance only after one
// of the given ones, so that a failure there leaves it out of the plan. As in
// Terraform's graph, it is blocks that depend on each other, not instances.
// Testing every instance costs one walk of the configuration.
func (e *Evaluator) DependsOn(addresses []addrs.Address) func(addrs.Address) bool {
	d := dependence{e, map[addrs.Address]bool{}, map[string]bool{}}
	for _, addr := range addresses {
		d.sought[addr.Block()] = true
	}
	return func(addr addrs.Address) bool { return d.resource(addr.Block()) }
}

// Prerequisites is the reverse of DependsOn: it tests whether Terraform plans an instance
// before one of the given ones, so that a plan which targets those has it too.
func (e *Evaluator) Prerequisites(addresses []addrs.Address) func(addrs.Address) bool {
	d := dependence{e, nil, map[string]bool{}}
	for _, addr := range addresses {
		d.resource(addr.Block()) // with nothing sought, this visits all that it depends on
	}
	for _, addr := range addresses {
		delete(d.visited, addr.Block().String())
	}
	return func(addr addrs.Address) bool {
		_, reached := d.visited[addr.Block().String()]
		return reached
	}
}

// Each method of dependence reports whether something leads to a sought block.
type dependence struct {
	*Evaluator
	sought  map[addrs.Address]bool
	visited map[string]bool
}

func (d dependence) once(name string, leads func() bool) bool {
	if _, started := d.visited[name]; !started {
		d.visited[name] = false
		d.visited[name] = leads()
	}
	return d.visited[name]
}

func (d dependence) resource(block addrs.Address) bool {
	resource := d.Config.Resource(block)
	return resource != nil && d.once(block.String(), func() bool {
		provider := d.ProviderOf(block)
		return d.body(block.Module, resource.Body) || d.body(provider.Module, d.Config.ProviderBlock(provider)) ||
			d.expansion(block.Module)
	})
}

func (d dependence) body(module addrs.Module, body *tfconfig.Body) bool {
	if body == nil {
		return false
	}
	for _, arg := range body.Arguments {
		if d.argument(module, arg) {
			return true
		}
	}
	for _, blocks := range body.Blocks {
		for _, block := range blocks {
			if d.body(module, block) {
				return true
			}
		}
	}
	return false
}

func (d dependence) argument(module addrs.Module, arg *tfconfig.Argument) bool {
	if arg == nil {
		return false
	}
	for _, reference := range arg.Expr.Variables() {
		if path := tfconfig.PathOf(reference); len(path) > 1 && d.reference(module, path) {
			return true
		}
	}
	return false
}

func (d dependence) reference(module addrs.Module, path attr.Path) bool {
	block := addrs.Address{Module: module, Type: path[0], Name: path[1]}
	switch kind, name := path[0], path[1]; {
	case kind == "var":
		caller, call := d.callOf(module)
		return call != nil && d.once(module.Qualify("var."+name), func() bool {
			return d.argument(caller, call.Arguments[name])
		})
	case kind == "local":
		return d.once(module.Qualify("local."+name), func() bool {
			return d.argument(module, d.Config.Modules[module].Locals[name])
		})
	case kind == "module":
		return d.module(module.Child(name, ""), path[2:])
	case kind == "data" && len(path) > 2:
		block = addrs.Address{Module: module, Data: true, Type: name, Name: path[2]}
	}
	return d.sought[block] || d.resource(block)
}

// module follows a reference to one output or, if it names none, to all that the module holds.
func (d dependence) module(module addrs.Module, rest attr.Path) bool {
	config := d.Config.Modules[module]
	if config == nil {
		return false
	}
	for _, name := range rest[:min(2, len(rest))] { // an instance key may come first
		if output := config.Outputs[name]; output != nil {
			return d.once(module.Qualify("output."+name), func() bool {
				return d.body(module, output) || d.expansion(module)
			})
		}
	}
	return d.once(string(module), func() bool {
		for block := range config.Resources {
			block.Module = module
			if d.sought[block] || d.resource(block) {
				return true
			}
		}
		for name := range config.Calls {
			if d.module(module.Child(name, ""), nil) {
				return true
			}
		}
		return d.body(d.callOf(module))
	})
}

// expansion follows the meta-arguments of every call on the way to a module.
func (d dependence) expansion(module addrs.Module) bool {
	caller, call := d.callOf(module)
	if call == nil {
		return false
	}
	for _, name := range []string{"count", "for_each", "depends_on"} {
		if d.argument(caller, call.Arguments[name]) {
			return true
		}
	}
	return d.expansion(caller)
}

// callOf returns the block that calls a module, or nil for the root module.
func (e *Evaluator) callOf(module addrs.Module) (caller addrs.Module, call *tfconfig.Body) {
	calls := module.Calls()
	if len(calls) == 0 {
		return "", nil
	}
	caller = addrs.ModuleOf(calls[:len(calls)-1])
	return caller, e.Config.Module(caller).Calls[calls[len(calls)-1].Name]
}

// A Deferral is a pending change for which Terraform puts off reading a data source.
type Deferral struct {
	Change *tfplan.Change
	// DependsOn is where a depends_on leads to it, of the data source or of a module around it.
	// It is zero if the data source only refers to it.
	DependsOn addrs.Location
}

// Deferrals lists the pending changes that a data source waits for.
func (e *Evaluator) Deferrals(data addrs.Address) []Deferral {
	resource := e.Config.Resource(data)
	if resource == nil {
		return nil
	}
	var ordered, referred []Deferral
	managed := lists.Where(e.Plan.Active(), func(c *tfplan.Change) bool { return !c.Address.Data })
	for _, changes := range lists.GroupBy(managed, func(c *tfplan.Change) addrs.Address { return c.Address.Block() }) {
		d := dependence{e, map[addrs.Address]bool{changes[0].Address.Block(): true}, map[string]bool{}}
		at := func(location addrs.Location) []Deferral {
			return lists.Map(changes, func(c *tfplan.Change) Deferral { return Deferral{c, location} })
		}
		if location := d.dependsOn(data.Module.Static(), resource.Body); !location.IsZero() {
			ordered = append(ordered, at(location)...)
		} else if d.body(data.Module.Static(), resource.Body) {
			referred = append(referred, at(addrs.Location{})...)
		}
	}
	return append(ordered, referred...)
}

// dependsOn finds the depends_on, of a block or of a call on the way to it, that leads to a sought block.
func (d dependence) dependsOn(module addrs.Module, body *tfconfig.Body) addrs.Location {
	for ; body != nil; module, body = d.callOf(module) {
		if list := body.Arguments["depends_on"]; d.argument(module, list) {
			return list.Location
		}
	}
	return addrs.Location{}
}
