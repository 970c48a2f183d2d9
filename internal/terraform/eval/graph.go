package eval

import (
	"maps"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
)

// A Node is a vertex of Terraform's dependency graph. Its addresses have no instance keys.
type Node struct {
	// Resource is set for a resource or a data source, and Provider for a provider configuration.
	Resource addrs.Address
	Provider addrs.ProviderConfig
	// Every other node has a Module and a Name. The Name is ModuleStart, ModuleEnd, or a name such as local.x, var.x or
	// output.x.
	Module addrs.Module
	Name   string
}

// Everything in a module comes after the module's start and before its end.
const (
	ModuleStart = "start"
	ModuleEnd   = "end"
)

// IsModule reports whether the node is a module's start or end.
func (n Node) IsModule() bool { return n.Name == ModuleStart || n.Name == ModuleEnd }

func (n Node) String() string {
	switch {
	case !n.Resource.IsZero():
		return n.Resource.String()
	case n.Provider.Type != "":
		return "the provider " + n.Provider.String()
	case n.IsModule():
		return string(n.Module)
	}
	return n.Module.Qualify(n.Name)
}

// An Edge says that From depends on To.
type Edge struct {
	From, To Node
	// Location and Argument say where the reference is written. They are zero for an implicit edge: from a resource to
	// its provider, or between a module and its contents.
	Location addrs.Location
	Argument string
}

// Edges lists the direct dependencies of a node, always in the same order.
func (e *Evaluator) Edges(from Node) []Edge {
	var edges []Edge
	module, references := e.referencesOf(from)
	for _, reference := range references {
		for _, to := range e.nodesAt(module, reference) {
			edges = append(edges, Edge{from, to, reference.Location, reference.Argument})
		}
	}
	for _, to := range e.impliedBy(from) {
		edges = append(edges, Edge{From: from, To: to})
	}
	return edges
}

// referencesOf returns the references in a node's expressions, and the module in which they are written.
func (e *Evaluator) referencesOf(node Node) (addrs.Module, []tfconfig.Reference) {
	if resource := e.Config.Resource(node.Resource); resource != nil {
		return node.Resource.Module, resource.References()
	}
	if node.Provider.Type != "" {
		return node.Provider.Module, e.Config.ProviderBlock(node.Provider).References()
	}
	module := e.Config.Modules[node.Module]
	if module == nil {
		return "", nil
	}
	ofCall := func(arguments ...string) (addrs.Module, []tfconfig.Reference) {
		caller, call := e.callOf(node.Module)
		return caller, slices.DeleteFunc(call.References(), func(r tfconfig.Reference) bool {
			return !slices.Contains(arguments, r.Argument)
		})
	}
	switch kind, name, _ := strings.Cut(node.Name, "."); kind {
	case "local":
		return node.Module, module.Locals[name].References()
	case "output":
		return node.Module, module.Outputs[name].References()
	case "ephemeral":
		blockType, name, _ := strings.Cut(name, ".")
		return node.Module, module.Ephemeral[tfconfig.Label{Type: blockType, Name: name}].References()
	case "var":
		return ofCall(name)
	case ModuleStart:
		return ofCall("count", "for_each", "depends_on")
	}
	return "", nil
}

// nodesAt returns the nodes that a reference in a module refers to.
func (e *Evaluator) nodesAt(module addrs.Module, reference tfconfig.Reference) []Node {
	path := reference.Path
	if len(path) < 2 {
		return nil
	}
	block := addrs.Address{Module: module, Type: path[0], Name: path[1]}
	switch kind := path[0]; {
	case kind == "var", kind == "local":
		return []Node{{Module: module, Name: kind + "." + path[1]}}
	case kind == "ephemeral" && len(path) > 2:
		return []Node{{Module: module, Name: strings.Join(path[:3], ".")}}
	case kind == "module":
		return e.nodesInModule(module.Child(path[1], ""), path[2:])
	case kind == "data" && len(path) > 2:
		block = addrs.Address{Module: module, Data: true, Type: path[1], Name: path[2]}
	}
	if e.Config.Resource(block) == nil {
		return nil
	}
	return []Node{{Resource: block}}
}

func (e *Evaluator) nodesInModule(module addrs.Module, rest attr.Path) []Node {
	config := e.Config.Modules[module]
	if config == nil {
		return nil
	}
	for _, name := range rest[:min(2, len(rest))] { // an instance key may come first
		if config.Outputs[name] != nil {
			return []Node{{Module: module, Name: "output." + name}}
		}
	}
	return []Node{{Module: module, Name: ModuleEnd}}
}

func (e *Evaluator) impliedBy(node Node) []Node {
	var nodes []Node
	around := node.Module
	switch {
	case !node.Resource.IsZero():
		nodes, around = []Node{{Provider: e.ProviderOf(node.Resource)}}, node.Resource.Module
	case node.Name == ModuleStart:
		around, _ = e.callOf(node.Module)
	case node.Name == ModuleEnd:
		nodes = e.contentOf(node.Module)
	}
	if around != "" {
		nodes = append(nodes, Node{Module: around, Name: ModuleStart})
	}
	return nodes
}

func (e *Evaluator) contentOf(module addrs.Module) []Node {
	var nodes []Node
	config := e.Config.Modules[module]
	if config == nil {
		return nil
	}
	for _, block := range slices.SortedFunc(maps.Keys(config.Resources), addrs.Address.Compare) {
		block.Module = module
		nodes = append(nodes, Node{Resource: block})
	}
	for _, name := range slices.Sorted(maps.Keys(config.Outputs)) {
		nodes = append(nodes, Node{Module: module, Name: "output." + name})
	}
	for _, name := range slices.Sorted(maps.Keys(config.Calls)) {
		nodes = append(nodes, Node{Module: module.Child(name, ""), Name: ModuleEnd})
	}
	return nodes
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
