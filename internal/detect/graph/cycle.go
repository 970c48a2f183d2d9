package graph

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfdiags"
)

// A cycle is the sorted list of the vertices in an error. The engine gives them in any order
// and without edges, and includes every vertex that is on any loop among them.
type cycle []vertex

// A vertex is one step of the engine's graph.
type vertex struct {
	name string
	node eval.Node
	// instance and deposed are set for a resource, and destroy if the step destroys it.
	instance addrs.Address
	deposed  string
	destroy  bool
}

func cycles(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
	var findings []detect.Finding
	for _, d := range pass.Plan.Diagnostics.Errors() {
		for _, c := range cyclesIn(d) {
			f, err := c.finding(ctx, pass)
			if err != nil {
				return findings, err
			}
			f.Explains = func(d tfdiags.Diagnostic) bool { return slices.ContainsFunc(cyclesIn(d), c.overlaps) }
			findings = append(findings, f)
		}
	}
	return append(findings, selfReferences(pass)...), nil
}

func (c cycle) finding(ctx context.Context, pass *detect.Pass) (detect.Finding, error) {
	// Only a destroy step takes its order from the state. In a destroy plan, older
	// releases do not mark the destroy steps.
	unmarked := pass.Destroying && len(c.shortestLoop(pass)) == 0
	if unmarked || slices.ContainsFunc(c, func(v vertex) bool { return v.destroy }) {
		return c.amongDestroys(ctx, pass)
	}
	return c.inConfiguration(pass), nil
}

var (
	cycleStart = regexp.MustCompile(`(?m)^\s*(?:- )?Cycle:`)
	// vertexName matches an address, whose keys may hold anything, and then a note such as (destroy).
	vertexName = regexp.MustCompile(`((?:[^\s,"(]|"(?:\\.|[^"\\])*")+)(?:\s+\(([^)]*)\))?`)
)

// cyclesIn parses the cycles in an error. Earlier releases separate vertices with
// commas, and later releases with newlines.
func cyclesIn(d tfdiags.Diagnostic) []cycle {
	var found []cycle
	for _, list := range cycleStart.Split(d.Summary+"\n"+d.Detail, -1)[1:] {
		var c cycle
		for _, match := range vertexName.FindAllStringSubmatch(list, -1) {
			if v := vertexOf(match[1], match[2]); v.node != (eval.Node{}) {
				c = append(c, v)
			}
		}
		slices.SortFunc(c, func(a, b vertex) int { return strings.Compare(a.name, b.name) })
		if len(c) > 0 {
			found = append(found, c)
		}
	}
	return found
}

func vertexOf(address, note string) vertex {
	v := vertex{name: address, destroy: strings.HasPrefix(note, "destroy")}
	if v.destroy {
		v.name += " (" + note + ")"
	}
	if provider, source := addrs.ParseProviderConfig(address); !source.IsZero() {
		v.node.Provider = provider
		return v
	}
	addr, err := addrs.ParseAddress(address)
	if err != nil { // a module or an ephemeral resource, which is rewritten here as a resource's address
		if inside, err := addrs.ParseAddress(address + ".type.name"); err == nil && !inside.Data {
			v.node = eval.Node{Module: inside.Module.Static(), Name: eval.ModuleStart}
		} else if addr, err := addrs.ParseAddress(strings.Replace(address, "ephemeral.", "data.", 1)); err == nil {
			v.node = eval.Node{Module: addr.Module.Static(), Name: "ephemeral." + addr.Type + "." + addr.Name}
		}
		return v
	}
	if slices.Contains([]string{"var", "local", "output"}, addr.Type) {
		v.node, v.destroy = eval.Node{Module: addr.Module.Static(), Name: addr.Type + "." + addr.Name}, false
		return v
	}
	v.node.Resource, v.instance = addr.Block(), addr
	_, v.deposed, _ = strings.Cut(note, "deposed ")
	return v
}

func (c cycle) overlaps(other cycle) bool {
	steps := lists.Set(lists.Where(c, func(v vertex) bool { return !v.node.IsModule() }))
	return slices.ContainsFunc(other, func(v vertex) bool { return steps[v] })
}

func (c cycle) nodes() map[eval.Node]bool {
	return lists.Set(lists.Map(c, func(v vertex) eval.Node { return v.node }))
}

func (c cycle) names() []string {
	return slices.Compact(lists.Map(c, func(v vertex) string { return v.name }))
}

// selfReferences reports blocks that refer to themselves, for which the engine has separate errors.
func selfReferences(pass *detect.Pass) []detect.Finding {
	errs := pass.Plan.Diagnostics.Errors().Mentioning("Self-referential block", "Self-referencing local value")
	byPlace := lists.GroupBy(errs, func(d tfdiags.Diagnostic) addrs.Location { return d.Location })
	return lists.Map(byPlace, func(group []tfdiags.Diagnostic) detect.Finding {
		name := "a block"
		if found := addressesIn(group[0].Detail); len(found) > 0 {
			name = found[0].Block().String()
		}
		return detect.Finding{
			Subject: name, Location: group[0].Location, Title: "Refers to itself",
			Summary:  name + " refers to itself, so the plan fails",
			Evidence: []string{"the reference is in the configuration, at " + group[0].Location.String()},
			Advice: "Put the value in a local, and use that local in both places. In a provisioner or a " +
				"postcondition, use self. Instances that depend on each other must be in separate blocks.",
			Explains: detect.Explaining(group...),
		}
	})
}
