package tfhistory

import (
	"context"
	"maps"
	"slices"

	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfstate"
)

// An entry was nearly always lost recently, because the next full apply creates the object again or fails. An older
// loss is visible in the list of versions, as a deletion or as a drop in size.
const (
	recentVersions = 3
	suspectDrops   = 3
)

// Survey reads the versions that are most likely to contain a lost entry. If far is set, it also reads versions at
// growing intervals, back to the oldest listed version.
func (t *Timeline) Survey(ctx context.Context, far bool) {
	recent, drops := recentVersions, suspectDrops
	for at := 1; at < len(t.Versions); at++ {
		v, next := t.Versions[at], t.Versions[at-1]
		switch {
		case v.Deletion:
		case recent > 0:
			if _, err := t.Read(ctx, at); !holdsNothing(err) {
				recent--
			}
		case drops > 0 && (next.Deletion || next.Size < v.Size):
			t.state(ctx, at)
			drops--
		}
	}
	if far {
		for _, at := range t.probes() {
			t.state(ctx, at)
		}
	}
}

// probes lists the indexes 1, 2, 4 and so on, and the last index.
func (t *Timeline) probes() []int {
	var places []int
	last := len(t.Versions) - 1
	for at := 1; at < last; at *= 2 {
		places = append(places, at)
	}
	return append(places, last)
}

// known lists the indexes of the versions that were read, newest first.
func (t *Timeline) known() []int {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(t.reads)), func(at int) bool { return t.reads[at].state == nil })
}

// States returns the earlier versions that were read, newest first.
func (t *Timeline) States() []*tfstate.State {
	var states []*tfstate.State
	for _, at := range t.known() {
		if at > 0 {
			states = append(states, t.reads[at].state)
		}
	}
	return states
}

// Departure returns the latest transition that removed an address which the current state lacks. It finds the
// transition only if a version that was already read contains the address.
func (t *Timeline) Departure(ctx context.Context, addr addrs.Address) (Transition, bool) {
	lacks := func(s *tfstate.State) bool { return s.Object(addr) == nil }
	newer := 0
	for _, at := range t.known() {
		if !lacks(t.reads[at].state) {
			return t.bisect(ctx, newer, at, lacks), true
		}
		newer = at
	}
	return Transition{}, false
}

// bisect finds a change between two versions, where asNewer is true only for the newer version. If it reaches the limit
// on calls, the versions that it returns are not adjacent.
func (t *Timeline) bisect(ctx context.Context, newer, older int, asNewer func(*tfstate.State) bool) Transition {
	for end := older; end-newer > 1; {
		middle := (newer + end) / 2
		at, state, err := t.Before(ctx, middle-1)
		switch {
		case err != nil:
			end = newer
		case at >= end:
			end = middle // no version from middle to end is readable
		case asNewer(state):
			newer = at
		default:
			older, end = at, middle
		}
	}
	return Transition{older, newer, t.state(ctx, older), t.state(ctx, newer)}
}

// LastWhole returns the newest version that is a complete state, which may be the current version.
func (t *Timeline) LastWhole(ctx context.Context) (int, *tfstate.State, error) {
	for at := range t.Versions {
		state, err := t.Read(ctx, at)
		if !holdsNothing(err) && (err != nil || len(state.Raw) > 0) {
			return at, state, err
		}
	}
	return 0, nil, ErrNoSuchVersion.Errorf("no version is a complete state")
}
