package terraform

import (
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
)

// ProviderUses reports whether the settings of any provider depend on a variable or a local value,
// such as var.region. It compares only the name, in every module.
func (s *Snapshot) ProviderUses(name string) bool {
	for node := range s.providerInputs() {
		if node.Name == name {
			return true
		}
	}
	return false
}

// providerInputs returns the provider configurations, and everything that their settings depend on.
func (s *Snapshot) providerInputs() map[eval.Node]bool {
	return s.WithInputs(lists.Map(s.Providers(), func(p addrs.ProviderConfig) eval.Node {
		return eval.Node{Provider: p}
	}))
}

// instanceKeyInputs returns everything that a count or a for_each depends on, in a resource or in a module call.
func (s *Snapshot) instanceKeyInputs() map[eval.Node]bool {
	var edges []eval.Edge
	for path, module := range s.Config.Modules {
		edges = append(edges, s.Edges(eval.Node{Module: path, Name: eval.ModuleStart})...)
		for block := range module.Resources {
			block.Module = path
			edges = append(edges, s.Edges(eval.Node{Resource: block})...)
		}
	}
	edges = lists.Where(edges, func(e eval.Edge) bool { return e.Argument == "count" || e.Argument == "for_each" })
	return s.WithInputs(lists.Map(edges, func(e eval.Edge) eval.Node { return e.To }))
}

func nodeOf(instance addrs.Address) eval.Node { return eval.Node{Resource: instance.Block()} }
