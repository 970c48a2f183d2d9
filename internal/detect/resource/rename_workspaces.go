package resource

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfstate"
)

// An agreement says whether a move is also correct in another environment's state. The highest value decides.
type agreement uint8

const (
	absent      agreement = iota // the state has no object at the old address
	unproved                     // nothing shows which object the state has there
	confirmed                    // that object belongs at the new key too
	contradicts                  // that object belongs at another key
)

// objectionsTo returns, for each moved block that changes a key, the harm that it may do in another environment of
// this configuration. There, [0] may be another item of the list, and the block would give that item the wrong key.
func objectionsTo(ctx context.Context, pass *detect.Pass, renames []rename, blocks []statement) map[statement]string {
	var rekeyed []int
	for i, r := range renames {
		// If an object only gains or loses [0], as with `count = var.enabled ? 1 : 0`, the move cannot be wrong.
		keys := slices.Concat(changedKeys(r.from.address, r.to[0].address))
		if slices.ContainsFunc(keys, func(key attr.Value) bool { return key.Text() != "0" }) {
			rekeyed = append(rekeyed, i)
		}
	}
	if len(rekeyed) == 0 {
		return nil
	}
	objections, others := map[statement]string{}, pass.OtherEnvironments(ctx)
	claimed := lists.Set(lists.Map(pass.Config.Root.Moved, func(m tfconfig.Moved) string { return m.To.String() }))
	for _, i := range rekeyed {
		if claimed[blocks[i].To] {
			objections[blocks[i]] = "another moved block already has the target " + blocks[i].To
		}
	}
	for _, other := range others.Read {
		found := agreementsIn(pass, other.State, renames, blocks)
		for _, i := range rekeyed {
			block, r := blocks[i], renames[i]
			switch verdict := found[block]; {
			case objections[block] != "", verdict == absent:
			case verdict == contradicts:
				objections[block] = fmt.Sprintf("%s has another object at %s", other.Name, block.From)
			case verdict == unproved:
				objections[block] = fmt.Sprintf("%s may have another object at %s", other.Name, block.From)
			case mayKeepOldKey(pass, r.match):
				objections[block] = fmt.Sprintf("%s may still declare %s", other.Name, block.From)
			}
		}
	}
	// All the instances of a resource get the same kind of fix. If only some had moved blocks, those blocks
	// could use a key that another environment needs for the object at another index.
	resourceOf := func(i int) addrs.Address { return renames[i].from.address.Block() }
	for _, together := range lists.GroupBy(rekeyed, resourceOf) {
		objection := cmp.Or(lists.Map(together, func(i int) string { return objections[blocks[i]] })...)
		if objection == "" && len(others.Unread) > 0 {
			objection = fmt.Sprintf("a state that was not read may have another object at %s: %s",
				blocks[together[0]].From, others.Unread[0])
		}
		for _, i := range together {
			objections[blocks[i]] = cmp.Or(objections[blocks[i]], objection)
		}
	}
	return objections
}

const servesAll = "a moved block would apply to every environment, and "

// preferMove keeps only the fix that moves the object in this state, if there is an objection to the moved
// block. If there is no such fix, it keeps the moved block's fix and marks it as refused.
func preferMove(f *detect.Finding, objection string) {
	if objection == "" || len(f.Fixes) == 0 {
		return
	}
	f.Evidence, f.Fixes = append(f.Evidence, servesAll+objection), f.Fixes[len(f.Fixes)-1:]
	if offered := &f.Fixes[0]; offered.Kind == fix.KindMove {
		offered.Afterwards = onlyThisState
	} else {
		offered.Objection = servesAll + objection
	}
}

// agreementsIn judges each moved block by the objects that it would move in a state. An object with no identifying
// string, such as a password, gets the result of the resource through which it was paired.
func agreementsIn(
	pass *detect.Pass, state *tfstate.State, renames []rename, blocks []statement,
) map[statement]agreement {
	found, blockOf := map[statement]agreement{}, map[addrs.Address]statement{}
	for i, r := range renames {
		block := blocks[i]
		blockOf[r.to[0].address] = block
		theirs := cmp.Or(state.Object(r.from.address), state.Object(storedAt(r.deletion())))
		if theirs != nil {
			found[block] = max(found[block], r.agreementOf(theirs.Attributes()))
		} else if occupiedScopes(pass, state)[block.From] {
			found[block] = max(found[block], unproved)
		}
	}
	for range maxChain {
		for i, r := range renames {
			if tie, isTied := blockOf[r.through]; isTied && found[blocks[i]] == unproved {
				found[blocks[i]] = max(unproved, found[tie])
			}
		}
	}
	return found
}

func occupiedScopes(pass *detect.Pass, state *tfstate.State) map[string]bool {
	type key struct{ *tfstate.State }
	return detect.Memo(pass, key{state}, func() map[string]bool {
		occupied := map[string]bool{}
		for _, object := range state.Managed() {
			for _, s := range scopesOf(object.Address) {
				occupied[s.address] = true
			}
		}
		return occupied
	})
}

// agreementOf compares the old object with the object that another environment has at the same address. A string that
// contains the new key decides. Its other words may differ, as in "dev-orders" and "prod-orders".
func (r rename) agreementOf(theirs attr.Value) agreement {
	_, gained := changedKeys(r.from.address, r.to[0].address)
	ours, paths := r.from.values[0], r.texts.fromKey(r.match)
	verdict := unproved
	for _, path := range paths {
		own := wordsOf(strings.Join(ours.Get(path...).Strings(), " "))
		other := wordsOf(strings.Join(theirs.Get(path...).Strings(), " "))
		if places := placesOf(gained, own); len(places) > 0 {
			if len(own) != len(other) || slices.ContainsFunc(places, func(i int) bool { return own[i] != other[i] }) {
				return contradicts
			}
			verdict = confirmed
		}
	}
	differs := func(path attr.Path) bool { return !detect.Equivalent(ours.Get(path...), theirs.Get(path...)) }
	if len(paths) > 0 && !slices.ContainsFunc(paths, differs) && r.texts.identify(r.match) {
		return confirmed
	}
	return verdict
}

// mayKeepOldKey reports whether a count or for_each may still produce the old key with other variable
// values. The engine refuses to plan with a moved block whose old address is declared.
func mayKeepOldKey(pass *detect.Pass, m match) bool {
	from, to := m.from.address, m.to[0].address
	if from.Block() != to.Block() {
		return false
	}
	before := keysByDepth(from)
	for depth, key := range keysByDepth(to) {
		if key == before[depth] {
			continue
		}
		if key.Value().Kind() != before[depth].Value().Kind() {
			return false
		}
		_, body := axis{to, depth}.counted(pass.Config)
		references := append(body.Arguments["for_each"].References(), body.Arguments["count"].References()...)
		if len(sourcesOf(pass.Config, addrs.ModuleOf(to.Module.Calls()[:depth]), references)) > 0 {
			return true
		}
	}
	return false
}
