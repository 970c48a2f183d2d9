package eval

import (
	"cmp"
	"slices"
	"strings"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfplan"
)

// Upstream returns the resources and data sources that the Edges of a node lead to, directly or not.
func (e *Evaluator) Upstream(from Node) map[addrs.Address]bool {
	return blocksReached(e.edgeEnds(from), e.edgeEnds)
}

// WithInputs returns the nodes, and every node that their Edges lead to, directly or not.
func (e *Evaluator) WithInputs(nodes []Node) map[Node]bool { return nodesReached(nodes, e.edgeEnds) }

func (e *Evaluator) edgeEnds(from Node) []Node {
	return lists.Map(e.Edges(from), func(edge Edge) Node { return edge.To })
}

// DependsOn returns a function that reports whether Terraform plans an instance only after one of the given
// instances, so that a failure of one of those leaves it out of the plan. As in Terraform's graph, dependencies are
// between blocks, not between instances. Testing every instance costs one walk of the configuration.
func (e *Evaluator) DependsOn(addresses []addrs.Address) func(addrs.Address) bool {
	sought, known := lists.Set(blockNodes(addresses)), map[Node]bool{}
	var waits func(Node) bool
	waits = func(node Node) bool {
		if _, started := known[node]; !started {
			known[node] = false // this ends the walk if the configuration has a cycle
			known[node] = slices.ContainsFunc(e.waitsFor(node), func(to Node) bool { return sought[to] || waits(to) })
		}
		return known[node]
	}
	return func(addr addrs.Address) bool {
		return e.Config.Resource(addr) != nil && waits(Node{Resource: addr.Block()})
	}
}

// Prerequisites is the reverse of DependsOn. Its function reports whether Terraform plans an instance before one of
// the given instances, so that a plan that targets those also includes it.
func (e *Evaluator) Prerequisites(addresses []addrs.Address) func(addrs.Address) bool {
	declared := lists.Where(addresses, func(addr addrs.Address) bool { return e.Config.Resource(addr) != nil })
	blocks := blocksReached(blockNodes(declared), e.waitsFor)
	for _, addr := range declared {
		delete(blocks, addr.Block())
	}
	return func(addr addrs.Address) bool { return blocks[addr.Block()] }
}

func blockNodes(addresses []addrs.Address) []Node {
	return lists.Map(addresses, func(addr addrs.Address) Node { return Node{Resource: addr.Block()} })
}

// nodesReached returns the starts, and all the nodes that next leads to.
func nodesReached(starts []Node, next func(Node) []Node) map[Node]bool {
	seen := map[Node]bool{}
	for queue := slices.Clone(starts); len(queue) > 0; queue = queue[1:] {
		if node := queue[0]; !seen[node] {
			seen[node], queue = true, append(queue, next(node)...)
		}
	}
	return seen
}

// blocksReached returns the resources and data sources among the nodesReached.
func blocksReached(starts []Node, next func(Node) []Node) map[addrs.Address]bool {
	blocks := map[addrs.Address]bool{}
	for node := range nodesReached(starts, next) {
		blocks[node.Resource] = true
	}
	delete(blocks, addrs.Address{})
	return blocks
}

// waitsFor lists the nodes that Terraform finishes before it starts a node. This is more than the Edges, which follow
// only the values that are used: the end of a module waits for every argument of its call. See also nodesOf.
func (e *Evaluator) waitsFor(node Node) []Node {
	nodes := append(e.nodesOf(e.referencesOf(node)), e.impliedBy(node)...)
	if node.Name == ModuleEnd {
		caller, call := e.callOf(node.Module)
		nodes = append(nodes, e.nodesOf(caller, call.References())...)
	}
	return nodes
}

// nodesOf returns the nodes that references in a module wait for. Terraform ends a reference at a computed key, so
// module.a[var.key].id waits for the whole module.
func (e *Evaluator) nodesOf(module addrs.Module, references []tfconfig.Reference) []Node {
	var nodes []Node
	for _, reference := range references {
		if i := slices.Index(reference.Path, tfconfig.AnyKey); i >= 0 {
			reference.Path = reference.Path[:i]
		}
		nodes = append(nodes, e.nodesAt(module, reference)...)
	}
	return nodes
}

// A Deferral is a pending change that makes Terraform defer the read of a data source until apply.
type Deferral struct {
	Change *tfplan.Change
	// DependsOn is the location of the depends_on that leads to the change, in the data source or in the call of an
	// enclosing module. It is zero if the data source only refers to the changed resource.
	DependsOn addrs.Location
}

// Deferrals lists the pending changes that a data source waits for. The changes that a depends_on leads to come first.
func (e *Evaluator) Deferrals(data addrs.Address) []Deferral {
	resource := e.Config.Resource(data)
	if resource == nil {
		return nil
	}
	module := data.Module.Static()
	dependsOn := map[addrs.Address]addrs.Location{} // for each block, the innermost depends_on that leads to it
	for in, body := module, resource.Body; body != nil; in, body = e.callOf(in) {
		list := body.Arguments["depends_on"]
		for block := range e.blocksBehind(in, list.References()) {
			dependsOn[block] = cmp.Or(dependsOn[block], list.Location)
		}
	}
	isReferred := e.blocksBehind(module, resource.References())
	var ordered, referred []Deferral
	for _, change := range e.Plan.Active() {
		switch block := change.Address.Block(); {
		case block.Data:
		case !dependsOn[block].IsZero():
			ordered = append(ordered, Deferral{change, dependsOn[block]})
		case isReferred[block]:
			referred = append(referred, Deferral{Change: change})
		}
	}
	return append(ordered, referred...)
}

// blocksBehind returns the resources and data sources that references in a module lead to, directly or not. A local
// or a variable leads only to what it refers to, and not to the count, for_each or depends_on of its module's call.
func (e *Evaluator) blocksBehind(module addrs.Module, references []tfconfig.Reference) map[addrs.Address]bool {
	return blocksReached(e.nodesOf(module, references), func(node Node) []Node {
		if kind, _, _ := strings.Cut(node.Name, "."); kind == "local" || kind == "var" {
			return e.nodesOf(e.referencesOf(node))
		}
		return e.waitsFor(node)
	})
}
