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

// A Revision is a version and its changes. Unless WasRead is set, it has only the fields from the backend's list of
// versions.
type Revision struct {
	backend.Version
	WasRead bool
	State   *tfstate.State // nil if it cannot be read
	Lock    *backend.Lock  // the lock under which the version was written, or nil
	Changes []Change       // compared with the previous version
	Err     error          // why this version or the previous version cannot be read
}

// detailedVersions is how many of the newest versions Log compares.
const detailedVersions = 15

// Log lists every version, newest first. The newest versions include their changes.
func (t *Timeline) Log(ctx context.Context) []Revision {
	var log []Revision
	for at, stored := range t.Versions {
		if at >= detailedVersions {
			log = append(log, Revision{Version: stored})
		} else if r := t.Revision(ctx, at); !errors.Is(r.Err, fs.ErrNotExist) { // skip a version that never existed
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

// Revision compares the version at an index with the previous version.
func (t *Timeline) Revision(ctx context.Context, at int) Revision {
	r := Revision{Version: t.Versions[at], WasRead: true}
	r.State, r.Err = t.Read(ctx, at)
	if r.Err == nil {
		if _, before, err := t.Before(ctx, at); err != nil {
			r.Err = fmt.Errorf("the previous version cannot be read: %w", err)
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

// blame returns the indexes of the versions that changed the selected entries, newest first. In a long history it
// compares versions at growing intervals and bisects between those that differ, so it can miss a change that was later
// reversed.
func (t *Timeline) blame(ctx context.Context, selects func(addrs.Address) bool) []int {
	t.listLocks(ctx) // list them first, so that the search does not use up the calls that this needs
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
			return append(changed, newer) // the oldest version already has the entry
		}
	}
	return changed
}
