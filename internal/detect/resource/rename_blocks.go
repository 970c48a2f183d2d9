package resource

import (
	"path"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfplan"
)

// movedFile is the file that gets moved blocks. It is in the root module, where a block can
// name any two addresses, unless the block concerns only one module.
const movedFile = "moved.tf"

// A statement is one moved block.
type statement struct {
	hcledit.Moved
	// module is the module that contains the block, without keys. The block's addresses are relative to it.
	module addrs.Module
}

func (s statement) file(pass *detect.Pass) string {
	return path.Join(pass.Config.Module(s.module).Dir, movedFile)
}

// A scope is what a moved block may name: a module call, a module instance or a resource.
type scope struct {
	address string
	// rest is what follows it in an instance's address.
	rest string
	// module is set for a module call or instance, and resource for a resource.
	module   addrs.Module
	resource addrs.Address
}

// scopesOf lists the scopes that contain an instance, the widest first. A module call without
// a key is also its only instance.
func scopesOf(addr addrs.Address) []scope {
	var scopes []scope
	var module addrs.Module
	for _, call := range addr.Module.Calls() {
		scopes = append(scopes, scope{module: module.Child(call.Name, "")})
		module = module.Child(call.Name, call.Key)
		if call.Key != "" {
			scopes = append(scopes, scope{module: module})
		}
	}
	scopes = append(scopes, scope{resource: addr.Resource()})
	for i, s := range scopes {
		scopes[i].address = string(s.module) + s.resource.String()
		scopes[i].rest = strings.TrimPrefix(addr.String(), scopes[i].address)
	}
	return scopes
}

// scopeCounts counts the objects in each scope, and how many of them each wider moved block would move correctly.
type scopeCounts struct {
	pass    *detect.Pass
	objects map[string]int
	// declared holds the scopes in which the plan keeps or makes an object.
	declared map[string]bool
	moves    map[statement]int
}

// statementsFor returns, for each rename, the widest moved block that moves nothing except the
// renamed objects. Such a block also works for the instances in other workspaces.
func statementsFor(pass *detect.Pass, renames []match) (statements []statement, sizes map[statement]int) {
	if len(renames) == 0 {
		return nil, nil
	}
	c := scopeCounts{pass, map[string]int{}, map[string]bool{}, map[statement]int{}}
	planned := map[addrs.Address]bool{}
	for _, change := range pass.Plan.Changes {
		if !change.Address.Data && change.Deposed == "" {
			planned[storedAt(change)] = true
			c.count(change.Address, change.Action != tfplan.Create, change.Action != tfplan.Delete)
		}
	}
	// A targeted or failed plan omits some objects, and a block would move those too.
	for _, object := range pass.State.Managed() {
		if !planned[object.Address] {
			c.count(object.Address, true, false)
		}
	}
	options := lists.Map(renames, func(m match) []option { return c.optionsOf(m.from.address, m.to[0].address) })
	sizes = map[statement]int{}
	for i, m := range renames {
		chosen := statement{Moved: m.block()}
		for _, o := range options[i] {
			if c.saysItAll(o) {
				chosen = o.statement
				break
			}
		}
		statements = append(statements, chosen)
		sizes[chosen]++
	}
	return statements, sizes
}

func (c scopeCounts) saysItAll(o option) bool {
	// If a module call gains or loses its key, one of the two scopes is inside the other.
	gainsKey, losesKey := strings.HasPrefix(o.to, o.from+"["), strings.HasPrefix(o.from, o.to+"[")
	return c.moves[o.statement] == c.objects[o.from] && (gainsKey || !c.declared[o.from]) &&
		(c.objects[o.to] == 0 || losesKey && c.objects[o.to] == c.objects[o.from])
}

func (c scopeCounts) count(addr addrs.Address, exists, isDeclared bool) {
	for _, name := range append(lists.Map(scopesOf(addr), func(s scope) string { return s.address }),
		everywhere(addr)) {
		if exists {
			c.objects[name]++
		}
		c.declared[name] = c.declared[name] || isDeclared
	}
}

// everywhere names a resource in all the instances of its module.
func everywhere(addr addrs.Address) string { return "each " + addr.Block().String() }

// An option is a wider moved block, with the names of its source and its target in scopeCounts.
type option struct {
	statement
	from, to string
}

func (c scopeCounts) optionsOf(from, to addrs.Address) []option {
	var options []option
	if c.isRenamedInside(from, to) {
		moved := hcledit.Moved{From: from.Type + "." + from.Name, To: to.Type + "." + to.Name}
		options = append(options, option{statement{moved, from.Module.Static()}, everywhere(from), everywhere(to)})
	}
	destinations := scopesOf(to)
	for _, old := range scopesOf(from) {
		for _, now := range destinations {
			if old.rest == now.rest && c.mayMove(old, now) {
				moved := hcledit.Moved{From: old.address, To: now.address}
				options = append(options, option{statement{Moved: moved}, old.address, now.address})
			}
		}
	}
	for _, o := range options {
		c.moves[o.statement]++
	}
	return options
}

// isRenamedInside reports whether a resource has a new name in a module that has many instances.
func (c scopeCounts) isRenamedInside(from, to addrs.Address) bool {
	return from.Module == to.Module && from.Module != from.Module.Static() && from.Key == to.Key &&
		c.pass.Config.Resource(from) == nil && c.pass.Editable(statement{module: from.Module}.file(c.pass)) == nil
}

// mayMove reports whether the engine accepts a moved block between two scopes.
func (c scopeCounts) mayMove(old, now scope) bool {
	switch {
	case old.address == now.address, (old.module == "") != (now.module == ""):
		return false
	case old.module == "":
		return c.pass.Config.Resource(old.resource) == nil
	case strings.HasPrefix(now.address, old.address+"."), strings.HasPrefix(old.address, now.address+"."):
		return false
	}
	return old.module.Static() == now.module.Static() || c.pass.Config.Module(old.module) == nil
}

// group names the refactoring that a rename is part of.
func (s statement) group(m match, size int) string {
	if size > 1 {
		return "the move of " + s.module.Qualify(s.From) + " to " + s.module.Qualify(s.To)
	}
	return "the move of " + m.from.address.Block().String() + " to " + m.to[0].address.Block().String()
}
