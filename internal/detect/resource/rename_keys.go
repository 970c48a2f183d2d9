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

// weighKeys marks as uncertain each one-to-one match that changes a key, unless something
// links the old key to the new key.
//
// A key is a name that someone chose. If "alice" is removed and "bob" is added, their passwords have
// equal arguments, and a move would give bob the password that alice knows. An unrelated block that
// also changes from "alice" to "bob" proves nothing about the passwords.
func (p *pairing) weighKeys() {
	for i, m := range p.matches {
		if m.isOneToOne() && m.basis == byValues && keyChange(m.from.address, m.to[0].address) != "" &&
			!m.keepsID(p.pass) && !p.texts.identify(m) {
			p.matches[i].basis = byLikeness
		}
	}
	for range maxChain {
		former, tied := p.formerAddresses(), false
		for i, m := range p.matches {
			if m.basis != byLikeness {
				continue
			}
			if parent := p.parentOf(m, former); !parent.IsZero() {
				p.matches[i].basis, p.matches[i].through, tied = byParent, parent, true
			}
		}
		if !tied {
			return
		}
	}
}

// formerAddresses maps the new address of each object that is known to move to its old address.
func (p *pairing) formerAddresses() map[addrs.Address]addrs.Address {
	former := map[addrs.Address]addrs.Address{}
	for _, change := range p.plan.Changes {
		if !change.MovedFrom.IsZero() && change.Action != tfplan.Delete {
			former[change.Address] = change.MovedFrom
		}
	}
	for _, m := range p.matches {
		if m.isOneToOne() {
			former[m.to[0].address] = m.from.address
		}
	}
	return former
}

// parentOf returns an instance that has the new key and gives the create a value that the delete also has. That
// instance must have changed its key in the same way, unless the value is the instance's ID.
func (p *pairing) parentOf(m match, former map[addrs.Address]addrs.Address) addrs.Address {
	from, to := m.from.address, m.to[0].address
	_, gained := changedKeys(from, to)
	for _, flow := range p.pass.Configured(to).Flows {
		if flow.From.Data || !hasText(m.to[0].values[0].Get(flow.Argument[0])) {
			continue
		}
		was, moves := former[flow.From]
		hasNewKey := slices.ContainsFunc(keysIn(flow.From), func(key attr.Value) bool { return isAmong(key, gained) })
		if moves && keyChange(was, flow.From) == keyChange(from, to) || hasNewKey && flow.Attribute == "id" {
			return flow.From
		}
	}
	return addrs.Address{}
}

// keyChange names the keys that a move would lose and gain. It is "" unless the move replaces
// one for_each key with another, or changes nothing but keys.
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

// changedKeys returns the keys that a move loses and gains. It treats [0] and ["0"] as the same key.
func changedKeys(from, to addrs.Address) (lost, gained []attr.Value) {
	if from.Module == to.Module && from.Key == to.Key {
		return nil, nil
	}
	without := func(keys, others []attr.Value) []attr.Value {
		return lists.Where(keys, func(key attr.Value) bool { return !isAmong(key, others) })
	}
	before, after := keysIn(from), keysIn(to)
	return without(before, after), without(after, before)
}

func isAmong(key attr.Value, keys []attr.Value) bool {
	return slices.ContainsFunc(keys, func(other attr.Value) bool { return other.Text() == key.Text() })
}

func keysIn(addr addrs.Address) []attr.Value {
	return lists.Map(lists.Where(keysByDepth(addr), func(key addrs.Key) bool { return key != "" }), addrs.Key.Value)
}

// keepsID reports whether the create's arguments contain the ID or the unique name of the deleted object.
func (m match) keepsID(pass *detect.Pass) bool {
	live, planned := m.from.values[0], m.to[0].values[0]
	before, after := pass.UniqueNames(m.from.address.Type, live), pass.UniqueNames(m.to[0].address.Type, planned)
	id := live.Get("id").Text()
	return len(before) > 0 && len(after) > 0 && before[0] == after[0] ||
		id != "" && slices.ContainsFunc(planned.Keys(), func(name string) bool {
			return planned.Get(name).Text() == id
		})
}

// keysByDepth returns the key of each module call in an address, and then the key of the instance.
func keysByDepth(addr addrs.Address) []addrs.Key {
	return append(lists.Map(addr.Module.Calls(), func(call addrs.Call) addrs.Key { return call.Key }), addr.Key)
}
