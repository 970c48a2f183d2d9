package resource

import (
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
)

// A source is the first name of a reference, with the number of module calls between the root module and the reference.
type source struct {
	name  string
	depth int
}

// sourcesOf follows references through local values and module variables, and returns the references at the end.
// These include each and count, which the evaluator's walks do not report.
func sourcesOf(config *tfconfig.Config, module addrs.Module, references []tfconfig.Reference) (sources []source) {
	calls, seen := module.Calls(), map[*tfconfig.Argument]bool{nil: true}
	var follow func(depth int, references []tfconfig.Reference)
	visit := func(depth int, argument *tfconfig.Argument) {
		if !seen[argument] {
			seen[argument] = true
			follow(depth, argument.References())
		}
	}
	follow = func(depth int, references []tfconfig.Reference) {
		for _, reference := range references {
			switch path := reference.Path; {
			case len(path) > 1 && path[0] == "local":
				visit(depth, config.Module(addrs.ModuleOf(calls[:depth])).Locals[path[1]])
			case len(path) > 1 && path[0] == "var" && depth > 0:
				call := config.Module(addrs.ModuleOf(calls[:depth-1])).Calls[calls[depth-1].Name]
				visit(depth-1, call.Arguments[path[1]])
			default:
				sources = append(sources, source{path[0], depth})
			}
		}
	}
	follow(len(calls), references)
	return sources
}
