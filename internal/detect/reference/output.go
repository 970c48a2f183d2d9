package reference

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/words"
)

// missingOutputs gives a finding for each remote state that lacks an output on which the plan fails.
func missingOutputs(pass *detect.Pass) []detect.Finding {
	errs := pass.Plan.Diagnostics.Errors().Mentioning("Unsupported attribute", "Invalid index")
	if len(errs) == 0 {
		return nil
	}
	failing := lists.Where(pass.OutputReads(), func(read eval.OutputRead) bool {
		return slices.ContainsFunc(errs, func(d tfdiags.Diagnostic) bool { return failsOn(pass, read, d) })
	})
	return lists.Map(lists.GroupBy(failing, func(read eval.OutputRead) addrs.Address { return read.Data }),
		func(reads []eval.OutputRead) detect.Finding { return missingFrom(pass, reads) })
}

func failsOn(pass *detect.Pass, read eval.OutputRead, d tfdiags.Diagnostic) bool {
	named := d.Summary == "Unsupported attribute" && d.Mentions("attribute named "+strconv.Quote(read.Output))
	if d.Location != read.Location || !named && d.Summary != "Invalid index" {
		return false
	}
	// A failed destroy leaves no plan, so the data source's result is not known.
	if result, ok := pass.Plan.Refreshed(read.Data); ok {
		return !slices.Contains(result.Get("outputs").Keys(), read.Output)
	}
	return named
}

func missingFrom(pass *detect.Pass, reads []eval.OutputRead) detect.Finding {
	data := reads[0].Data
	names := slices.Compact(lists.Map(reads, func(read eval.OutputRead) string { return read.Output }))
	owner, other := "the state", producerOf(pass, data)
	if other != nil {
		owner = "the state of " + other.String()
	}
	f := detect.Finding{
		Address: data, Location: reads[0].Location, Title: "Output missing",
		Summary: fmt.Sprintf("%s reads %s, which has no output %s, so the plan fails",
			data, owner, words.Few(names, detect.MaxListed)),
		Evidence: detect.Listed(reads, func(read eval.OutputRead) string {
			return fmt.Sprintf("%s uses the output %s", read.Location, read.Output)
		}),
		Sides: detect.Sides{Config: "reads " + names[0], Live: "no such output"},
		Explains: func(d tfdiags.Diagnostic) bool {
			return slices.ContainsFunc(reads, func(read eval.OutputRead) bool { return failsOn(pass, read, d) })
		},
	}
	if result, ok := pass.Plan.Refreshed(data); ok && result.Get("outputs").Len() > 0 {
		f.Evidence = append(f.Evidence, "that state has "+words.Few(result.Get("outputs").Keys(), detect.MaxListed))
	} else if ok {
		f.Evidence = append(f.Evidence, "that state has no outputs")
	}
	advice := []string{"Check the data source's backend settings and workspace. " +
		"Then declare the output in the root that has that state, and apply it."}
	if other != nil {
		advice = other.supply(&f, names)
	}
	f.Advice = strings.Join(append(advice,
		"Do not hide the error with try(): the plan would then continue with an empty value."), "\n")
	return f
}

// supply says why the root's state lacks each output, and offers to save the outputs that need no apply.
func (p *producer) supply(f *detect.Finding, names []string) (advice []string) {
	var unsaved []string
	for _, name := range names {
		switch unmade := p.unmadeFor(name); {
		case p.Config.Root.Outputs[name] == nil:
			f.Evidence = append(f.Evidence, fmt.Sprintf("%s declares no output %s", p, name))
			advice = append(advice,
				fmt.Sprintf("Correct the name %s here, or declare the output in %s and apply that root.", name, p))
		case !unmade.IsZero():
			f.Evidence = append(f.Evidence,
				fmt.Sprintf("%s computes %s from %s, which is not applied yet", p, name, unmade))
			advice = append(advice, fmt.Sprintf("Apply %s first.", p))
		default:
			f.Evidence = append(f.Evidence, fmt.Sprintf("%s declares %s at %s, and has saved no value for it",
				p, name, p.Config.Root.Outputs[name].Location))
			unsaved = append(unsaved, name)
		}
	}
	switch variables := p.variablesOf(unsaved); {
	case len(unsaved) == 0:
	case p.outside && len(variables) > 0:
		// A refresh would save a default instead of the real value, and other roots would use it.
		f.Evidence = append(f.Evidence, fmt.Sprintf("the output depends on %s, and tfrepair "+
			"does not know which values %s is given", words.Few(variables, detect.MaxListed), p))
		advice = append(advice, fmt.Sprintf("Run `%s apply -refresh-only` in %s, with its usual variables. "+
			"That changes no object.", p.Engine.Command(), p))
	case p.root == fix.OwnRoot:
		advice = append(advice, fmt.Sprintf("Run `%s apply -refresh-only` in %s, which changes no object, "+
			"or run tfrepair --recursive from a directory above both roots.", p.Engine.Command(), p))
	default:
		f.Fixes = []fix.Fix{{
			Kind: fix.KindRefresh, Risk: fix.Review,
			Title: fmt.Sprintf("Save %s in the state of %s", words.Few(unsaved, detect.MaxListed), p),
			Steps: []fix.Step{fix.Refresh{
				Root: p.root, Targets: p.sourcesOf(unsaved), Outputs: unsaved, Place: p.Place(),
			}},
		}}
	}
	return slices.Compact(advice)
}

// unmadeFor returns a resource that an output needs and that the state lacks, if one is known.
func (p *producer) unmadeFor(output string) addrs.Address {
	for _, flow := range p.Output(output).Flows {
		if p.stateRead && !flow.From.Data && p.State.Object(flow.From) == nil {
			return flow.From
		}
	}
	return addrs.Address{}
}

// variablesOf lists the root's variables that a refresh would put into the outputs. A variable that reaches an
// output only through a resource is not listed, because its value is in the state already.
func (p *producer) variablesOf(outputs []string) []string {
	var variables []string
	seen := map[eval.Node]bool{}
	queue := lists.Map(outputs, func(name string) eval.Node { return eval.Node{Name: "output." + name} })
	for ; len(queue) > 0; queue = queue[1:] {
		switch node := queue[0]; {
		case seen[node], !node.Resource.IsZero() && !node.Resource.Data:
		case node.Module == "" && strings.HasPrefix(node.Name, "var."):
			seen[node], variables = true, append(variables, node.Name)
		default:
			seen[node] = true
			for _, edge := range p.Edges(node) {
				queue = append(queue, edge.To)
			}
		}
	}
	slices.Sort(variables)
	return variables
}

// sourcesOf lists the resources that a targeted plan must include, so that it saves the outputs.
func (p *producer) sourcesOf(outputs []string) []addrs.Address {
	blocks := map[addrs.Address]bool{}
	for _, name := range outputs {
		maps.Copy(blocks, p.Upstream(eval.Node{Name: "output." + name}))
	}
	return slices.Compact(lists.Map(p.Declared(func(a addrs.Address) bool { return blocks[a.Block()] }),
		addrs.Address.Resource))
}
