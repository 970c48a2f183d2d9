package eval

import (
	"cmp"
	"maps"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
)

// RemoteState is the type of the data source that reads another root's outputs.
const RemoteState = "terraform_remote_state"

// An OutputRead is one place where the configuration takes an output from a remote state.
type OutputRead struct {
	Data     addrs.Address // an instance of the data source
	Output   string
	Location addrs.Location
}

// OutputReads lists the references to a named output of a remote state. It includes references through a local or a
// module variable that contains all the outputs. It needs no plan.
func (e *Evaluator) OutputReads() []OutputRead {
	instances := e.Declared(func(block addrs.Address) bool { return block.Data && block.Type == RemoteState })
	if len(instances) == 0 {
		return nil
	}
	var reads []OutputRead
	for module := range e.Config.Modules {
		for _, reference := range e.referencesIn(module) {
			owner, path := e.unalias(module, reference.Path)
			for _, data := range instances {
				if output := outputAt(data, path); output != "" && data.Module.Static() == owner {
					reads = append(reads, OutputRead{data, output, reference.Location})
				}
			}
		}
	}
	slices.SortFunc(reads, func(a, b OutputRead) int {
		return cmp.Or(a.Data.Compare(b.Data), cmp.Compare(a.Output, b.Output),
			cmp.Compare(a.Location.File, b.Location.File), a.Location.Line-b.Location.Line)
	})
	return slices.Compact(reads)
}

// outputAt returns the output of an instance that a path leads to, or "".
func outputAt(data addrs.Address, path attr.Path) string {
	want := []string{"data", RemoteState, data.Name, "outputs"}
	if data.Key != "" {
		want = slices.Insert(want, 3, data.Key.Value().Text())
	}
	fits := func(wanted, step string) bool { return step == wanted || step == tfconfig.AnyKey }
	if len(path) <= len(want) || !slices.EqualFunc(want, path[:len(want)], fits) || path[len(want)] == tfconfig.AnyKey {
		return ""
	}
	return path[len(want)]
}

func (e *Evaluator) referencesIn(addr addrs.Module) []tfconfig.Reference {
	module := e.Config.Modules[addr]
	bodies := slices.Concat(slices.Collect(maps.Values(module.Outputs)), slices.Collect(maps.Values(module.Calls)),
		slices.Collect(maps.Values(module.Ephemeral)),
		lists.Map(module.Imports, func(i tfconfig.Import) *tfconfig.Body { return i.Body }),
		[]*tfconfig.Body{{Arguments: module.Locals}})
	for _, resource := range module.Resources {
		bodies = append(bodies, resource.Body)
	}
	for provider := range e.Config.Providers() {
		if provider.Module == addr {
			bodies = append(bodies, e.Config.ProviderBlock(provider))
		}
	}
	return slices.Concat(lists.Map(bodies, (*tfconfig.Body).References)...)
}

// maxAliases ends the search if locals refer to each other in a cycle.
const maxAliases = 32

// unalias follows a path through the locals, variables and module outputs whose expression is only a reference.
func (e *Evaluator) unalias(module addrs.Module, path attr.Path) (addrs.Module, attr.Path) {
	for range maxAliases {
		if len(path) < 3 {
			break
		}
		next, rest, alias := module, path[2:], attr.Path(nil)
		switch path[0] {
		case "local":
			alias = e.Config.Modules[module].Locals[path[1]].Alias()
		case "var":
			if caller, call := e.callOf(module); call != nil {
				next, alias = caller, call.Arguments[path[1]].Alias()
			}
		case "module":
			next, rest = module.Child(path[1], ""), path[3:]
			if child := e.Config.Modules[next]; child != nil && child.Outputs[path[2]] != nil {
				alias = child.Outputs[path[2]].Arguments["value"].Alias()
			}
		}
		// An alias that already names an output is listed at the place where the alias is written.
		if alias == nil || slices.Contains(alias[:len(alias)-1], "outputs") {
			break
		}
		module, path = next, slices.Concat(alias, rest)
	}
	return module, path
}
