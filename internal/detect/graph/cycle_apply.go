package graph

import (
	"fmt"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

// inOneApply explains a cycle that no leftover closes. The configuration alone has
// no cycle, so the cause is that one apply makes all the changes.
func (c cycle) inOneApply(pass *detect.Pass) detect.Finding {
	f := c.untraced()
	f.Advice = "Make the changes in two applies, with -target for the first."
	var deleted []addrs.Address
	inside := c.nodes()
	for _, v := range c {
		if change := pass.Plan.Change(v.instance); v.destroy && change != nil && change.Action == tfplan.Delete {
			deleted = append(deleted, v.instance)
		}
		for _, edge := range pass.Edges(v.node) {
			if v.node.Provider.Type != "" && inside[edge.To] && f.Location.IsZero() {
				f.Subject, f.Location = subjectOf(v.node), edge.Location
				f.Summary = fmt.Sprintf("%s depends on %s, which waits for objects that this provider must destroy, "+
					"so the plan fails", edge.From, edge.To)
				f.Evidence[0] = "this dependency in the configuration causes the cycle: " + describeEdge(edge)
			}
		}
	}
	f.Fixes = onRequest(destroyFirst(pass, slices.Compact(deleted))...)
	return f
}

// destroyFirst offers a targeted apply of the planned deletes or replacements of some instances.
func destroyFirst(pass *detect.Pass, instances []addrs.Address) []fix.Fix {
	first := fix.Fix{Kind: fix.KindApply, Risk: fix.Review}
	var step fix.Apply
	for _, addr := range instances {
		changes := lists.Where(pass.Plan.Changes, func(c *tfplan.Change) bool {
			return c.Address == addr && c.Action.Destroys()
		})
		if len(changes) == 0 || pass.Destroying {
			return nil
		}
		for _, change := range changes {
			step.Intents = append(step.Intents,
				fix.Intent{Address: addr, Actions: []tfplan.Action{change.Action}, Deposed: change.Deposed})
			if pass.HoldsData(change) {
				first.Risk = fix.Destructive
			}
		}
	}
	if len(step.Intents) == 0 {
		return nil
	}
	first.Title = fmt.Sprintf("First %s %s, as the plan would", step.Intents[0].Actions[0],
		words.Few(words.Of(instances), maxInSummary))
	first.Steps = []fix.Step{step}
	return []fix.Fix{first}
}
