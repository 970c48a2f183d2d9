package resource

import (
	"slices"
	"strings"
	"sync"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// A transfer is a match between the plans of two roots.
type transfer struct {
	match
	giver *party
	// arrived is set if the other state already has the entry, as it does after an interrupted transfer.
	arrived bool
	// follows is set if the create is known only once another object has been transferred.
	follows bool
}

// An exchange pairs the deletes and the creates of several roots. Each root computes the same
// result, so the roots agree on which of them reports each transfer.
type exchange struct {
	parties   []*party
	transfers []transfer
	// takers holds the root of each create.
	takers map[*candidate]*party
	taken  map[place]bool
	texts  map[*party]*planTexts
}

// A place is an address in a root.
type place struct {
	*party
	addrs.Address
}

func exchangeAmong(parties []*party) *exchange {
	x := &exchange{
		parties: parties, takers: map[*candidate]*party{}, taken: map[place]bool{},
		texts: map[*party]*planTexts{},
	}
	for _, p := range parties {
		x.texts[p] = newPlanTexts(p.pass, p.pass.Plan)
	}
	x.findArrived(parties[0])
	for depth := range maxChain {
		ready, waiting := x.creates()
		before := len(x.transfers)
		x.pair(ready, waiting, depth > 0)
		if len(waiting) == 0 || !slices.ContainsFunc(x.transfers[before:], transfer.isOneToOne) {
			break
		}
	}
	return x
}

// findArrived finds the objects that another state already has. An object that is known to have
// two owners is left to resource-shared, unless a repair began to move it.
func (x *exchange) findArrived(own *party) {
	backups := sync.OnceValue(own.pass.Backups)
	for _, peer := range x.parties[1:] {
		copies := own.copiesIn(peer.pass.State)
		for _, from := range own.gives {
			object := copies[from]
			if object == nil || x.taken[place{own, from.address}] {
				continue
			}
			kept := peer.pass.Plan.Change(object.Address)
			if kept == nil || !kept.Action.Idle() && kept.Action != tfplan.Update ||
				!detect.Equivalent(kept.Before(), from.values[0]) {
				continue
			}
			to := &candidate{object.Address, peer.kindOf(object.Address, object.Provider), []attr.Value{kept.Before()}}
			wasBegun := slices.ContainsFunc(backups(), func(backup *tfstate.State) bool {
				return backup.Version() == own.pass.State.Version()
			})
			isSurely := from.kind == to.kind && own.otherEnvironment(peer) == "" && !own.pass.IsShared(from.address) &&
				slices.Equal(variablesOf(own, object), variablesOf(peer, object))
			if wasBegun && (from.kind == to.kind || own.dictated.names(from.address)) || isSurely {
				x.takers[to] = peer
				x.add(transfer{match: settled(from, to, byValues), giver: own, arrived: true})
			}
		}
	}
}

// variablesOf returns the part of a root's environment that an object's provider reads.
func variablesOf(p *party, object *tfstate.Object) terraform.Env {
	prefix := strings.ToUpper(object.Provider.Type) + "_"
	return slices.Sorted(slices.Values(lists.Where(p.pass.Env, func(entry string) bool {
		return strings.HasPrefix(entry, prefix)
	})))
}

func (x *exchange) add(t transfer) {
	x.transfers, x.taken[place{t.giver, t.from.address}] = append(x.transfers, t), true
	if t.isOneToOne() {
		x.taken[x.placeOf(t.to[0])] = true
	}
}

func (x *exchange) placeOf(create *candidate) place { return place{x.takers[create], create.address} }

// creates returns the unpaired creates. A create that uses the ID of a transferred object is evaluated
// with that object's values, which saves one plan for each level of dependencies.
func (x *exchange) creates() (ready, waiting []*candidate) {
	for _, p := range x.parties {
		kept := map[addrs.Address]attr.Value{}
		for _, t := range x.transfers {
			if t.isOneToOne() && !t.arrived && x.takers[t.to[0]] == p {
				kept[t.to[0].address] = filledIn(t.to[0].values[0], t.from.values[0])
			}
		}
		withKept := sync.OnceValue(func() *terraform.Snapshot { return p.pass.WithPlan(p.pass.Plan.Keeping(kept)) })
		for _, change := range p.takes {
			if x.taken[place{p, change.Address}] {
				continue
			}
			to, waits := createOf(p.pass, change.Address, change.After())
			if waits && len(kept) > 0 {
				planned := filledIn(change.After(), withKept().Configured(change.Address).Settings)
				to, waits = createOf(p.pass, change.Address, planned)
			}
			to.kind, x.takers[to] = p.kindOf(to.address, p.pass.ProviderOf(to.address)), p
			if waits {
				waiting = append(waiting, to)
			} else {
				ready = append(ready, to)
			}
		}
	}
	return ready, waiting
}

// filledIn replaces the unknown parts of a planned value with the same parts of a known value.
func filledIn(planned, known attr.Value) attr.Value {
	switch {
	case !planned.HasUnknown() || known.IsNull():
		return planned
	case planned.IsUnknown():
		return known
	case planned.Kind() == attr.KindList:
		items, others := planned.Items(), known.Items()
		for i := range items {
			if len(items) == len(others) {
				items[i] = filledIn(items[i], others[i])
			}
		}
		return attr.List(items...)
	}
	fields := map[string]attr.Value{}
	for _, name := range planned.Keys() {
		fields[name] = filledIn(planned.Get(name), known.Get(name))
	}
	return attr.Object(fields)
}

func (x *exchange) pair(ready, waiting []*candidate, follows bool) {
	all := slices.Concat(ready, waiting)
	// Each step considers every giver, so that a create that matches deletes in two roots is paired with neither.
	step := func(creates []*candidate, isLast bool, pair func(*party, []*candidate, []*candidate) []match) {
		var found []transfer
		claims := map[place]int{}
		for _, giver := range x.parties {
			deletes := lists.Where(giver.gives, func(c *candidate) bool { return !x.taken[place{giver, c.address}] })
			open := lists.Where(creates, func(c *candidate) bool {
				return x.takers[c] != giver && !x.taken[x.placeOf(c)]
			})
			claimed, seen := map[place]bool{}, map[candidateList]bool{}
			for _, m := range pair(giver, deletes, open) {
				found = append(found, transfer{match: m, giver: giver, follows: follows})
				for i := 0; i < len(m.to) && !seen[m.list()]; i++ {
					if at := x.placeOf(m.to[i]); !claimed[at] {
						claimed[at] = true
						claims[at]++
					}
				}
				seen[m.list()] = true
			}
		}
		for _, t := range found {
			t.deletes = max(t.deletes, claims[x.placeOf(t.to[0])])
			if t.isOneToOne() && !x.isConvincing(t) {
				t.basis = byLikeness
			}
			if t.isOneToOne() || isLast && !t.replacesKey() {
				x.add(t)
			}
		}
	}
	inferred := func(pair func(deletes, creates []*candidate) []match) func(*party,
		[]*candidate, []*candidate) []match {
		return func(giver *party, deletes, creates []*candidate) []match {
			return pair(lists.Where(deletes, func(c *candidate) bool { return !giver.dictated.names(c.address) }),
				lists.Where(creates, func(c *candidate) bool { return giver.otherEnvironment(x.takers[c]) == "" }))
		}
	}
	step(all, true, func(giver *party, deletes, creates []*candidate) []match {
		return lists.Where(giver.dictated.settle(deletes, creates), match.keepsType)
	})
	step(ready, false, inferred(new(matcher).pair))
	step(ready, false, inferred(bySameKey))
	step(ready, true, inferred(new(matcher).pair))
	step(all, true, inferred(func(deletes, creates []*candidate) []match {
		var named []*candidate
		for _, ofOneRoot := range lists.GroupBy(creates, func(c *candidate) *party { return x.takers[c] }) {
			for _, to := range byName(ofOneRoot, deletes) {
				named, x.takers[to] = append(named, to), x.takers[ofOneRoot[0]]
			}
		}
		return new(matcher).pair(deletes, named)
	}))
}

// isConvincing requires more evidence for a match between roots than for a match within a root, because the roots
// may belong to different teams. Equal values alone never move a secret to another root.
func (x *exchange) isConvincing(t transfer) bool {
	from, to, taker := t.from.address, t.to[0].address, x.takers[t.to[0]]
	holdsData := taker.pass.LossOf(to, t.from.values[0]).Holds != ""
	// Two roots that both have the block may be two environments, where one loses a key and the other gains that key.
	blockHasMoved := haveSameName(from, to) && t.giver.pass.Config.Resource(from) == nil
	return t.basis == byUser || keyChange(from, to) == "" && (blockHasMoved || !holdsData) ||
		t.keepsID(taker.pass) || x.texts[taker].identify(t.match)
}

// haveSameName reports whether two blocks have the same address, apart from modules that enclose only one of them.
// Every call of a module has the same block names, so only the name of the call identifies such an object.
func haveSameName(a, b addrs.Address) bool {
	one, other := "."+a.Block().String(), "."+b.Block().String()
	return strings.HasSuffix(one, other) || strings.HasSuffix(other, one)
}

// contest makes a rename within the root ambiguous if a create in another root also matches.
func (x *exchange) contest(renames []rename) {
	own := x.parties[0]
	var deletes []*candidate
	for _, r := range renames {
		if r.isOneToOne() && r.basis != byUser && r.basis != byDependent && r.plan == own.pass.Plan {
			deletes = append(deletes, own.giving(r.from))
		}
	}
	ready, _ := x.creates()
	ready = lists.Where(ready, func(c *candidate) bool {
		return x.takers[c] != own && own.otherEnvironment(x.takers[c]) == ""
	})
	rivals := map[addrs.Address]place{}
	for _, m := range new(matcher).pair(deletes, ready) {
		m.basis = byLikeness
		if !m.replacesKey() {
			rivals[m.from.address] = x.placeOf(m.to[0])
		}
	}
	for i, r := range renames {
		if rival, contested := rivals[r.from.address]; contested {
			renames[i].basis, renames[i].rival = byLikeness, rival.String()
		}
	}
}
