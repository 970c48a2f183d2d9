package resource

import (
	"fmt"
	"slices"
	"sync"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// keyChanges holds the changes of a key that some object bears out.
//
// A key is a name that someone chose. When "alice" goes and "bob" comes, their
// passwords have equal arguments, and a move would give bob the one that alice knows.
type keyChanges map[string]bool

// weigh marks each one-to-one match that changes a key with nothing to tie the old key to the new one.
func (borneOut keyChanges) weigh(pass *detect.Pass, plan *tfplan.Plan, matches []match) {
	counts := sync.OnceValue(func() map[blockValue]int { return countValues(plan) })
	changes := make([]string, len(matches))
	for i, m := range matches {
		if m.isOneToOne() {
			changes[i] = keyChange(m.from.address, m.to[0].address)
		}
		if changes[i] != "" && (m.basis != byValues || m.keepsID(pass) || m.hasOwnName(pass, counts())) {
			borneOut[changes[i]] = true
		}
	}
	for i, change := range changes {
		if change != "" && !borneOut[change] {
			matches[i].basis = byLikeness
		}
	}
}

// keyChange names the keys that a move would lose and gain. It is "" unless the move
// trades one for_each key for another, or changes nothing but keys.
func keyChange(from, to addrs.Address) string {
	lost, gained := changedKeys(from, to)
	if len(lost)+len(gained) == 0 || from.Block() != to.Block() && !tradesKeys(from, to, attr.KindString) {
		return ""
	}
	return fmt.Sprint(lost, gained)
}

// tradesKeys reports whether a move loses a key of a kind, and gains another of that kind.
func tradesKeys(from, to addrs.Address, kind attr.Kind) bool {
	lost, gained := changedKeys(from, to)
	isOfKind := func(key attr.Value) bool { return key.Kind() == kind }
	return slices.ContainsFunc(lost, isOfKind) && slices.ContainsFunc(gained, isOfKind)
}

// changedKeys takes [0] and ["0"] for one key.
func changedKeys(from, to addrs.Address) (lost, gained []attr.Value) {
	if from.Module == to.Module && from.Key == to.Key {
		return nil, nil
	}
	without := func(keys, others []attr.Value) []attr.Value {
		return lists.Where(keys, func(key attr.Value) bool {
			return !slices.Contains(lists.Map(others, attr.Value.Text), key.Text())
		})
	}
	before, after := keysIn(from), keysIn(to)
	return without(before, after), without(after, before)
}

func keysIn(addr addrs.Address) []attr.Value {
	keys := append(lists.Map(addr.Module.Calls(), func(call addrs.Call) addrs.Key { return call.Key }), addr.Key)
	return lists.Map(lists.Where(keys, func(key addrs.Key) bool { return key != "" }), addrs.Key.Value)
}

// keepsID reports whether the create names the very object that the delete has, by its ID.
func (m match) keepsID(pass *detect.Pass) bool {
	live, planned := m.from.values[0], m.to[0].values[0]
	before, after := pass.UniqueNames(m.from.address.Type, live), pass.UniqueNames(m.to[0].address.Type, planned)
	id := live.Get("id").Text()
	return len(before) > 0 && len(after) > 0 && before[0] == after[0] ||
		id != "" && slices.ContainsFunc(planned.Keys(), func(name string) bool {
			return planned.Get(name).Text() == id
		})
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

// recipes are the arguments that say how a secret is made. In a block with one
// instance no other has their values, but they do not say whose the secret is.
var recipes = []string{"algorithm", "ecdsa_curve", "override_special"}

// hasOwnName reports whether the two agree in some text that the configuration
// works out for this instance, and gives to no other.
func (m match) hasOwnName(pass *detect.Pass, counts map[blockValue]int) bool {
	to := m.to[0]
	resource, planned := pass.Config.Resource(to.address), to.values[0]
	return slices.ContainsFunc(planned.Keys(), func(name string) bool {
		if slices.Contains(recipes, name) {
			return false
		}
		value := planned.Get(name)
		_, isLiteral := resource.Arguments[name].Literal()
		isWorkedOut := resource.Arguments[name] != nil && !isLiteral || len(resource.Blocks[name]) > 0
		hasText := slices.ContainsFunc(value.Strings(), func(text string) bool { return text != "" })
		return isWorkedOut && hasText && counts[blockValue{to.address.Block(), name, string(value.Reveal())}] == 1
	})
}
