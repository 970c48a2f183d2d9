package tfhistory

import (
	"context"
	"slices"

	"tfrepair/internal/terraform/tfstate"
)

// A Transition is a pair of versions with no readable version between them.
type Transition struct {
	Older, Newer  int // indexes in the Timeline
	Before, After *tfstate.State
}

// Restarts reports whether the state was deleted, emptied or replaced by another.
func (s Transition) Restarts() bool { return s.After.Lineage != s.Before.Lineage }

// Rewinds reports whether the newer version was not derived from the older version, although both have the same
// lineage. This happens after a forced push, and when two runs race.
func (s Transition) Rewinds() bool {
	return !s.Restarts() && s.After.Serial <= s.Before.Serial && !s.After.SameEntries(s.Before)
}

// Transitions lists the transitions between adjacent versions that were read, newest first.
func (t *Timeline) Transitions() []Transition {
	var all []Transition
	for known := t.known(); len(known) > 1; known = known[1:] {
		if newer, older := known[0], known[1]; t.areNeighbours(newer, older) {
			all = append(all, Transition{older, newer, t.reads[older].state, t.reads[newer].state})
		}
	}
	return all
}

func (t *Timeline) areNeighbours(newer, older int) bool {
	for at := newer + 1; at < older; at++ {
		if !t.Versions[at].Deletion && !holdsNothing(t.reads[at].err) {
			return false
		}
	}
	return true
}

// near is how many versions are searched for the other side of a race or a loss.
const near = 6

// SetbackAfter returns the transition from the version at an index to the first later version that lost some of its
// content. If no such version is near, it returns the transition to the next version.
func (t *Timeline) SetbackAfter(ctx context.Context, at int) (Transition, error) {
	before, err := t.Read(ctx, at)
	if err != nil {
		return Transition{}, err
	}
	next, last := Transition{at, at, before, before}, before
	for newer := at - 1; newer >= max(0, at-near); newer-- {
		after, err := t.Read(ctx, newer)
		if holdsNothing(err) {
			continue
		} else if err != nil {
			return Transition{}, err
		}
		step, whole := Transition{Before: last, After: after}, Transition{at, newer, before, after}
		drops := slices.ContainsFunc(Compare(before, after), func(c Change) bool { return c.After == nil })
		if drops || step.Restarts() || step.Rewinds() {
			return whole, nil
		}
		if next.Newer == at {
			next = whole
		}
		last = after
	}
	return next, nil
}

// Parent returns the common parent of both sides of a transition that Rewinds, or nil if no parent is near. Two runs
// that race start at nearly the same time. If the newer side is a copy of an earlier version, as after a restore with
// the bucket's tools, that earlier version is the parent.
func (t *Timeline) Parent(ctx context.Context, s Transition) *tfstate.State {
	for at := s.Older + 1; at < min(len(t.Versions), s.Older+1+near); at++ {
		state := t.state(ctx, at)
		if state == nil || state.Lineage != s.After.Lineage {
			continue
		}
		if state.Serial < s.After.Serial || state.Serial == s.After.Serial && state.SameEntries(s.After) {
			return state
		}
	}
	return nil
}
