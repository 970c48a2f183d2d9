package resource

import (
	"errors"
	"fmt"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
	"tfrepair/internal/words"
)

// userPairs holds the moves that --pair gives for a root's objects.
type userPairs struct {
	// moves holds the new address of each object that a pair names.
	moves map[addrs.Address]addrs.Address
	// byPair holds the same objects, for each pair.
	byPair [][]addrs.Address
	// done has the objects that are already at the address that the user asked for.
	done map[addrs.Address]bool
}

// userPairsOf applies the --pair flags to the root's objects. The first pair that matches an object
// decides its address. If two objects get the same address, neither is moved.
func userPairsOf(pass *detect.Pass) *userPairs {
	d := &userPairs{moves: map[addrs.Address]addrs.Address{}, done: map[addrs.Address]bool{}}
	if len(pass.Pairs) == 0 {
		return d
	}
	var objects []addrs.Address
	for _, change := range pass.Plan.Changes {
		if change.Action != tfplan.Create && change.Deposed == "" && !change.Address.Data {
			objects = append(objects, change.Address)
		}
	}
	arrivals := map[addrs.Address]int{}
	for _, pair := range pass.Pairs {
		moves := pair.Among(objects)
		named := lists.Where(objects, func(from addrs.Address) bool {
			// An object can keep its address only by going to another root.
			stays := moves[from] == from && pass.Plan.Change(from).Action != tfplan.Delete
			return !moves[from].IsZero() && d.moves[from].IsZero() && !stays
		})
		for _, from := range named {
			d.moves[from] = moves[from]
			arrivals[moves[from]]++
		}
		d.byPair = append(d.byPair, named)
	}
	for from, to := range d.moves {
		if arrivals[to] > 1 {
			d.moves[from] = addrs.Address{}
		}
	}
	return d
}

// names reports whether a pair gives an object an address. No inferred match may then give it another address.
func (d *userPairs) names(addr addrs.Address) bool {
	_, named := d.moves[addr]
	return named
}

// settle pairs the candidates that the user has paired.
func (d *userPairs) settle(deletes, creates []*candidate) []match {
	if len(d.moves) == 0 {
		return nil
	}
	byAddress := map[addrs.Address][]*candidate{}
	for _, to := range creates {
		byAddress[to.address] = append(byAddress[to.address], to)
	}
	var matches []match
	for _, from := range deletes {
		if to := byAddress[d.moves[from.address]]; len(to) > 0 {
			matches = append(matches, match{from: from, to: to, deletes: 1, basis: byUser})
		}
	}
	return matches
}

// within returns the moves from one index of a column to another.
func (d *userPairs) within(pass *detect.Pass, c *column) indexMap {
	moves := indexMap{}
	for i, change := range c.before {
		if !d.names(change.Address) {
			continue
		}
		to := d.moves[change.Address]
		if j, inColumn := axesOf(to)[c.axis]; inColumn && c.after[j] != nil {
			d.done[change.Address] = wasMoved(pass, change.Address, to)
			if !d.done[change.Address] {
				moves[i] = j
			}
		}
	}
	return moves
}

// wasMoved prevents a command that is run twice from moving the objects back. Both addresses are still in
// use after a shift, so only the journal's backups show whether the move was made.
func wasMoved(pass *detect.Pass, from, to addrs.Address) bool {
	type key struct{}
	holds := func(addr addrs.Address, object *tfstate.Object) bool {
		now := pass.State.Object(addr)
		return now != nil && object != nil && isSameObject(now, object)
	}
	for _, backup := range slices.Backward(detect.Memo(pass, key{}, pass.Backups)) {
		isAppliedSince := len(backup.Objects) != len(pass.State.Objects)
		if was := backup.Object(from); !isAppliedSince && (holds(from, was) || holds(to, was)) {
			return holds(to, was)
		}
	}
	return false
}

// isSameObject reports whether two entries are the same object, even if an apply has updated the object in between.
func isSameObject(a, b *tfstate.Object) bool {
	id := a.Attributes().Get("id").Text()
	return a.Digest() == b.Digest() || id != "" && id != "none" && id == b.Attributes().Get("id").Text()
}

// unapplied reports each pair that could not be followed. Without a report, the user would assume that it was followed.
func (d *userPairs) unapplied(pass *detect.Pass, applied map[addrs.Address]bool) []detect.Finding {
	var findings []detect.Finding
	for i, pair := range pass.Pairs {
		left := lists.Where(d.byPair[i], func(from addrs.Address) bool {
			return !applied[from] && !d.done[from] && pass.Plan.Change(from).Action != tfplan.Forget
		})
		var reasons []string
		for _, from := range left {
			// A wildcard or a whole resource also matches objects that do not move.
			if why := d.obstacle(pass, from); len(left) == len(d.byPair[i]) ||
				pass.Plan.Change(from).Action.Destroys() {
				reasons = append(reasons, why)
			}
		}
		if len(d.byPair[i]) == 0 && !isKnownPair(pass, pair) {
			reasons = []string{"no object in the state has either address"}
		}
		if len(reasons) > 0 {
			f := detect.NotChecked("pair/"+pair.Old, "--pair "+pair.String(), errors.New(reasons[0]))
			f.Summary, f.Evidence = "could not use --pair "+pair.String(), words.Lines(reasons, detect.MaxListed)
			findings = append(findings, f)
		}
	}
	return findings
}

func (d *userPairs) obstacle(pass *detect.Pass, from addrs.Address) string {
	to, change := d.moves[from], pass.Plan.Change(from)
	switch object := pass.State.Object(storedAt(change)); {
	case to.IsZero():
		return fmt.Sprintf("%s and another object are paired with the same address", from)
	case change.Action != tfplan.Delete:
		return fmt.Sprintf("%s is still declared", from)
	case object != nil && object.Tainted:
		return fmt.Sprintf("%s is tainted, and would be replaced at its new address too", from)
	case to != from && pass.State.Object(to) != nil:
		return fmt.Sprintf("the state already has an object at %s", to)
	}
	return fmt.Sprintf("no plan creates %s, or more than one root creates it", to)
}

// isKnownPair reports whether a pair has been carried out, or is meant for another root.
func isKnownPair(pass *detect.Pass, pair detect.Pair) bool {
	isNamed := func(addr addrs.Address) bool {
		asOld, asNew := pair.Names(addr)
		return asOld || asNew
	}
	holds := func(state *tfstate.State) bool { return slices.ContainsFunc(tfstate.Addresses(state.Objects), isNamed) }
	return holds(pass.State) || slices.ContainsFunc(pass.Others, func(o detect.OtherRoot) bool {
		return holds(o.State)
	})
}
