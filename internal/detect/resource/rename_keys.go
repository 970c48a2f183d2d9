package resource

import (
	"fmt"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// keyChanges holds the changes of a for_each key that some object bears out.
//
// A key is a name that someone chose. When "alice" goes and "bob" comes, their
// passwords have equal arguments, and a move would give bob the one that alice knows.
type keyChanges map[string]bool

// withoutStrangers drops each one-to-one match that changes a key with nothing to
// tie the old key to the new one.
func (borneOut keyChanges) withoutStrangers(pass *detect.Pass, plan *tfplan.Plan, matches []match) []match {
	rekeyed := lists.Where(matches, func(m match) bool { return m.keyChange() != "" })
	if len(rekeyed) == 0 {
		return matches
	}
	counts := countValues(plan)
	for _, m := range rekeyed {
		if m.hasOwnName(pass, counts) {
			borneOut[m.keyChange()] = true
		}
	}
	return lists.Where(matches, func(m match) bool { return m.keyChange() == "" || borneOut[m.keyChange()] })
}

// keyChange names the for_each keys that a move would lose and gain, or is "" unless it does both.
func (m match) keyChange() string {
	if !m.isOneToOne() {
		return ""
	}
	from, to := textKeys(m.from.address), textKeys(m.to[0].address)
	lost := lists.Where(from, func(key addrs.Key) bool { return !slices.Contains(to, key) })
	gained := lists.Where(to, func(key addrs.Key) bool { return !slices.Contains(from, key) })
	if len(lost) == 0 || len(gained) == 0 {
		return ""
	}
	return fmt.Sprint(lost, gained)
}

func textKeys(addr addrs.Address) []addrs.Key {
	keys := append(lists.Map(addr.Module.Calls(), func(call addrs.Call) addrs.Key { return call.Key }), addr.Key)
	return lists.Where(keys, func(key addrs.Key) bool { return key.Value().Kind() == attr.KindString })
}

// A blockValue is one value of one argument, among the instances of a block.
type blockValue struct {
	block           addrs.Address
	argument, value string
}

func countValues(plan *tfplan.Plan) map[blockValue]int {
	counts := map[blockValue]int{}
	for _, change := range plan.Changes {
		planned := change.After()
		for _, name := range planned.Keys() {
			counts[blockValue{change.Address.Block(), name, string(planned.Get(name).Reveal())}]++
		}
	}
	return counts
}

// hasOwnName reports whether the two agree in some text that the configuration
// works out for this instance, and gives to no other.
func (m match) hasOwnName(pass *detect.Pass, counts map[blockValue]int) bool {
	to := m.to[0]
	resource, planned := pass.Config.Resource(to.address), to.values[0]
	return slices.ContainsFunc(planned.Keys(), func(name string) bool {
		value := planned.Get(name)
		_, isLiteral := resource.Arguments[name].Literal()
		isWorkedOut := resource.Arguments[name] != nil && !isLiteral || len(resource.Blocks[name]) > 0
		hasText := slices.ContainsFunc(value.Strings(), func(text string) bool { return text != "" })
		return isWorkedOut && hasText && counts[blockValue{to.address.Block(), name, string(value.Reveal())}] == 1
	})
}
