package tfhistory

import (
	"context"
	"time"

	"tfrepair/internal/backend"
	"tfrepair/internal/lists"
)

// The operations that a lock records.
const (
	Apply     = "OperationTypeApply"
	Refresh   = "OperationTypeRefresh"
	StateRm   = "state-rm"
	StateMv   = "state-mv"
	StatePush = "state-push"
	plan      = "OperationTypePlan"
)

// Operation returns the command name for an operation that a lock recorded.
func Operation(recorded string) string {
	names := map[string]string{
		Apply: "apply", Refresh: "refresh", StateRm: "state rm", StateMv: "state mv",
		StatePush: "state push",
	}
	if name, ok := names[recorded]; ok {
		return name
	}
	return recorded
}

// pastLocks caches the most recent earlier locks, which are listed only once.
type pastLocks struct {
	listed  bool
	holds   []hold
	records map[string]*backend.Lock
}

// A hold is the period during which one lock was held. until is zero if the lock is still held.
type hold struct {
	id          string
	from, until time.Time
}

// Writer returns the lock under which a version was written, or nil if that is unknown. Timestamps have a resolution of
// one second, so several locks may match. They must then have the same operation and the same holder.
func (t *Timeline) Writer(ctx context.Context, at int) *backend.Lock {
	v := t.Versions[at]
	if v.Writer != nil || v.Written.IsZero() || v.Deletion {
		return v.Writer
	}
	t.listLocks(ctx)
	var writer *backend.Lock
	for _, h := range t.locks.holds {
		if h.from.After(v.Written) || !h.until.IsZero() && h.until.Before(v.Written) {
			continue
		}
		switch lock := t.pastLock(ctx, h.id); {
		case lock == nil:
			return nil
		case lock.Operation == plan:
		case writer != nil && (writer.Operation != lock.Operation || writer.Who != lock.Who):
			return nil
		default:
			writer = lock
		}
	}
	return writer
}

func (t *Timeline) listLocks(ctx context.Context) {
	if t.locks.listed {
		return
	}
	versions, err := t.source.Store.PastLocks(ctx, PageSize) // if this fails, only the writer stays unknown
	t.locks = pastLocks{ctx.Err() == nil, holdsOf(versions), map[string]*backend.Lock{}}
	pages := max(1, (len(t.locks.holds)+PageSize-1)/PageSize)
	if err != nil {
		pages = backend.MaxLockPages
	}
	t.allowed -= pages
}

func (t *Timeline) pastLock(ctx context.Context, id string) *backend.Lock {
	if t.locks.records[id] == nil && t.allowed > 0 {
		t.allowed--
		t.locks.records[id], _ = t.source.Store.ReadPastLock(ctx, id)
	}
	return t.locks.records[id]
}

// holdsOf pairs locks with releases by their order, since their times may be equal.
func holdsOf(versions []backend.Version) []hold {
	releases := lists.Where(versions, func(v backend.Version) bool { return v.Deletion })
	var holds []hold
	for _, v := range versions {
		if v.Deletion {
			continue
		}
		h := hold{id: v.ID, from: v.Written, until: v.Written}
		switch {
		case v.Current:
			h.until = time.Time{}
		case len(releases) > 0:
			h.until, releases = releases[0].Written, releases[1:]
		}
		holds = append(holds, h)
	}
	return holds
}
