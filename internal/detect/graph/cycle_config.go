package graph

import (
	"cmp"
	"fmt"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfstate"
	"tfrepair/internal/words"
)

// inConfiguration explains a cycle by the references that make it.
func (c cycle) inConfiguration(pass *detect.Pass) detect.Finding {
	loop := c.shortestLoop(pass)
	if len(loop) == 0 {
		return c.untraced()
	}
	at := closingEdge(pass, loop)
	loop = slices.Concat(loop[at:], loop[:at])
	closing := loop[0]
	f := detect.Finding{
		Subject: subjectOf(closing.From), Location: closing.Location,
		Summary: fmt.Sprintf("%s and %s depend on each other, so the plan fails",
			closing.From, closing.To),
		Evidence: append([]string{"the cycle is in the configuration, " +
			"and this dependency causes it: " + describeEdge(closing)},
			lists.Map(loop[1:], describeEdge)...),
		Chain: lists.Map(loop, func(edge eval.Edge) string { return edge.From.String() }),
		Advice: "Remove one of these references. If two resources need each other's values, " +
			"move one of those settings into a separate resource, or take the value from a local.",
	}
	switch {
	case closing.Argument == "depends_on":
		f.Advice = fmt.Sprintf("Remove %s from the depends_on at %s, or remove another of these references.",
			closing.To, closing.Location)
	case slices.ContainsFunc(loop, func(edge eval.Edge) bool { return edge.From.Provider.Type != "" }):
		f.Advice = "A provider cannot take its settings from a resource or a data source that uses the same provider " +
			"configuration. Give that block a second configuration of the provider, with an alias."
	}
	return f
}

func subjectOf(node eval.Node) string {
	if node.Provider.Type != "" {
		return "provider." + node.Provider.String()
	}
	return node.String()
}

func (c cycle) untraced() detect.Finding {
	return detect.Finding{
		Subject: subjectOf(c[0].node),
		Summary: words.Few(c.names(), maxInSummary) + " depend on each other, so the plan fails",
		Evidence: append([]string{"tfrepair could not determine which dependency causes the cycle"},
			words.Lines(c.names(), detect.MaxListed)...),
		Advice: "Look at the references among these blocks.",
	}
}

const maxInSummary = 3

// shortestLoop returns the edges of one loop among the cycle's nodes, or none.
func (c cycle) shortestLoop(pass *detect.Pass) []eval.Edge {
	inside, edges := c.nodes(), map[eval.Node][]eval.Edge{}
	edgesOf := func(node eval.Node) []eval.Edge {
		if _, known := edges[node]; !known {
			edges[node] = lists.Where(pass.Edges(node), func(edge eval.Edge) bool {
				return edge.To != node && (inside[edge.To] || edge.To.IsModule())
			})
		}
		return edges[node]
	}
	var shortest []eval.Edge
	for _, v := range c {
		if loop := loopThrough(v.node, edgesOf); len(loop) > 0 && (shortest == nil || len(loop) < len(shortest)) {
			shortest = loop
		}
	}
	return shortest
}

func loopThrough(start eval.Node, edgesOf func(eval.Node) []eval.Edge) []eval.Edge {
	reachedBy := map[eval.Node]eval.Edge{}
	for queue := []eval.Node{start}; len(queue) > 0; queue = queue[1:] {
		for _, edge := range edgesOf(queue[0]) {
			if edge.To == start {
				loop := []eval.Edge{edge}
				for loop[0].From != start {
					loop = slices.Insert(loop, 0, reachedBy[loop[0].From])
				}
				return loop
			}
			if _, seen := reachedBy[edge.To]; !seen {
				reachedBy[edge.To], queue = edge, append(queue, edge.To)
			}
		}
	}
	return nil
}

// closingEdge returns the index of the edge that was most likely added last. The state records the
// dependencies of the last apply, when there was no cycle, so those edges are unlikely. Among the
// other edges a depends_on is preferred, because removing it loses no value.
func closingEdge(pass *detect.Pass, loop []eval.Edge) int {
	rank := func(i int) int {
		rank := 0
		if loop[i].Location.IsZero() {
			rank += 4
		}
		if wasApplied(pass.State, loop, i) {
			rank += 2
		}
		if loop[i].Argument != "depends_on" {
			rank++
		}
		return rank
	}
	best := 0
	for i := range loop {
		if rank(i) < rank(best) {
			best = i
		}
	}
	return best
}

// wasApplied reports whether the state has the dependency between the resources on either side of an edge.
func wasApplied(state *tfstate.State, loop []eval.Edge, i int) bool {
	var from, to eval.Node
	for step := range loop {
		if before := loop[(i-step+len(loop))%len(loop)].From; !before.Resource.IsZero() {
			from = cmp.Or(from, before)
		}
		if after := loop[(i+step)%len(loop)].To; !after.Resource.IsZero() {
			to = cmp.Or(to, after)
		}
	}
	return slices.ContainsFunc(state.Objects, func(o *tfstate.Object) bool {
		return o.Address.Block() == from.Resource && slices.Contains(o.Dependencies, to.Resource.String())
	})
}

func describeEdge(edge eval.Edge) string {
	switch {
	case edge.Argument == "depends_on":
		return fmt.Sprintf("%s has %s in its depends_on, at %s", edge.From, edge.To, edge.Location)
	case !edge.Location.IsZero():
		return fmt.Sprintf("%s refers to %s, at %s", edge.From, edge.To, edge.Location)
	case edge.To.Name == eval.ModuleStart:
		return fmt.Sprintf("%s is in %s", edge.From, edge.To)
	case edge.From.Name == eval.ModuleEnd:
		return fmt.Sprintf("%s contains %s", edge.From, edge.To)
	}
	return fmt.Sprintf("%s needs %s", edge.From, edge.To)
}
