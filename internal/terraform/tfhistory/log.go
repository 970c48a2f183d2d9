package tfhistory

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"tfrepair/internal/backend"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfstate"
)

// A Revision is a version with what it changed. Only one that WasRead has more than the backend's list gives.
type Revision struct {
	backend.Version
	WasRead bool
	State   *tfstate.State // nil if it cannot be read
	Lock    *backend.Lock  // under which it was written, or nil
	Changes []Change       // from the version before
	Err     error          // why it, or the one before it, cannot be read
}

// detailedVersions is how many of the newest are compared without being asked for.
const detailedVersions = 15

// Log lists every version, newest first, and compares the newest.
func (t *Timeline) Log(ctx context.Context) []Revision {
	var log []Revision
	for at, stored := range t.Versions {
		if at >= detailedVersions {
			log = append(log, Revision{Version: stored})
		} else if r := t.Revision(ctx, at); !errors.Is(r.Err, fs.ErrNotExist) { // the backend had only guessed it
			log = append(log, r)
		}
	}
	return log
}

// Blame lists the versions that changed the selected entries, newest first, with only those changes.
func (t *Timeline) Blame(ctx context.Context, selects func(addrs.Address) bool) []Revision {
	var log []Revision
	for _, at := range t.blame(ctx, selects) {
		r := t.Revision(ctx, at)
		r.Changes = slices.DeleteFunc(r.Changes, func(c Change) bool { return !selects(c.Address) })
		log = append(log, r)
	}
	return log
}

// Revision compares the version at a place with the one before it.
func (t *Timeline) Revision(ctx context.Context, at int) Revision {
	r := Revision{Version: t.Versions[at], WasRead: true}
	r.State, r.Err = t.Read(ctx, at)
	if r.Err == nil {
		if _, before, err := t.Before(ctx, at); err != nil {
			r.Err = fmt.Errorf("the version before it cannot be read: %w", err)
		} else {
			r.Changes = Compare(before, r.State)
		}
	}
	if errors.Is(r.Err, ErrBound) {
		return Revision{Version: r.Version}
	}
	r.Lock = t.Writer(ctx, at)
	return r
}

// blame returns the places of the versions that changed what an address selects,
// newest first. In a long history it compares ever sparser versions and bisects
// between those that differ, so it can miss a change that was reversed.
func (t *Timeline) blame(ctx context.Context, selects func(addrs.Address) bool) []int {
	t.listLocks(ctx) // now, so that its calls are counted before the rest are spent
	const forLocks = 3
	t.allowed -= forLocks
	defer func() { t.allowed += forLocks }()
	places := t.probes()
	if len(t.Versions) <= t.allowed {
		places = make([]int, len(t.Versions))
		for at := range places {
			places[at] = at
		}
	}
	same := func(a, b *tfstate.State) bool {
		return !slices.ContainsFunc(Compare(a, b), func(c Change) bool { return selects(c.Address) })
	}
	var changed []int
	newer, after, err := t.Before(ctx, -1)
	for _, place := range append(places, len(t.Versions)) {
		if err != nil || place <= newer {
			continue
		}
		older, before, failed := t.Before(ctx, place-1)
		if failed != nil {
			continue
		}
		for older < len(t.Versions) && !same(before, after) {
			s := t.bisect(ctx, newer, older, func(state *tfstate.State) bool { return same(state, after) })
			if !t.areNeighbours(s.Newer, s.Older) {
				return changed
			}
			changed, newer, after = append(changed, s.Newer), s.Older, s.Before
		}
		if older < len(t.Versions) {
			newer, after = older, before
		} else if !same(before, after) && t.areNeighbours(newer, older) {
			return append(changed, newer) // the oldest version already has it
		}
	}
	return changed
}
