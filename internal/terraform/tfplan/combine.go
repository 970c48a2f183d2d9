package tfplan

import (
	"maps"
	"slices"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
)

// Parts are the three plans that together say what one whole plan with a refresh would say.
type Parts struct {
	// Earlier refreshed every object. Only its drift and its warnings are taken.
	Earlier *Plan
	// Whole covers the whole configuration, and was made with -refresh=false.
	Whole *Plan
	// Targeted refreshed and planned the Targets. It is nil if there are none.
	Targeted *Plan
	Targets  []addrs.Address
}

// Combine takes from Targeted all that it covers, and the rest from Whole. The
// result has no file, so it cannot be applied.
func (parts Parts) Combine() *Plan {
	whole, targeted := parts.Whole, parts.Targeted
	if targeted == nil {
		targeted = &Plan{}
	}
	targets := lists.Set(parts.Targets)
	// A targeted plan also refreshes whatever its targets depend on.
	isFresh := func(addr addrs.Address) bool {
		return targets[addr] || targets[addr.Resource()] || targeted.changes[addr] != nil || targeted.drift[addr] != nil
	}
	isCarriedOver := func(addr addrs.Address) bool { return !isFresh(addr) && whole.changes[addr] != nil }
	notFresh := func(c *Change) bool { return !isFresh(c.Address) }

	plan := *whole
	plan.File = ""
	plan.Changes, plan.changes = whole.inOrder(lists.Where(whole.Changes, notFresh), targeted.Changes)
	plan.Drift, plan.drift = whole.inOrder(lists.Where(whole.Drift, notFresh), targeted.Drift,
		lists.Where(parts.Earlier.Drift, func(c *Change) bool {
			return isCarriedOver(c.Address) && whole.drift[c.Address] == nil
		}))
	plan.Diagnostics = lists.Distinct(slices.Concat(
		whole.Diagnostics.Where(func(d tfdiags.Diagnostic) bool { return !isFresh(d.Address) }),
		targeted.Diagnostics.Where(func(d tfdiags.Diagnostic) bool { return isFresh(d.Address) }),
		parts.Earlier.Diagnostics.Where(func(d tfdiags.Diagnostic) bool { return isCarriedOver(d.Address) })))
	plan.Invocations = append(lists.Where(whole.Invocations, func(i Invocation) bool { return !isFresh(i.Trigger) }),
		targeted.Invocations...)
	plan.Outputs = lists.Map(whole.Outputs, func(output OutputChange) OutputChange {
		if i := slices.IndexFunc(targeted.Outputs, func(o OutputChange) bool { return o.Name == output.Name }); i >= 0 {
			return targeted.Outputs[i]
		}
		return output
	})
	plan.refreshed = maps.Clone(whole.refreshed)
	for addr := range whole.refreshed {
		if isFresh(addr) {
			delete(plan.refreshed, addr)
		}
	}
	for addr, value := range targeted.refreshed {
		if isFresh(addr) {
			plan.refreshed[addr] = value
		}
	}
	return &plan
}

// inOrder joins lists of changes in the order that p has their addresses in, and indexes those of current objects.
func (p *Plan) inOrder(parts ...[]*Change) ([]*Change, map[addrs.Address]*Change) {
	position := make(map[addrs.Address]int, len(p.Changes))
	for i, change := range p.Changes {
		position[change.Address] = i - len(p.Changes) // so that an address which p lacks comes last
	}
	list := slices.Concat(parts...)
	slices.SortStableFunc(list, func(a, b *Change) int { return position[a.Address] - position[b.Address] })
	current := make(map[addrs.Address]*Change, len(list))
	for _, change := range list {
		if change.Deposed == "" {
			current[change.Address] = change
		}
	}
	return list, current
}
