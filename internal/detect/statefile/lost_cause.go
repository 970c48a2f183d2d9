package statefile

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/backend"
	"tfrepair/internal/terraform/tfhistory"
	"tfrepair/internal/terraform/tfstate"
)

// A cause says why entries left the state.
type cause uint8

const (
	unknownCause  cause = iota
	applied             // a destroy or a removed block
	removed             // state rm, or an edit that left dependents behind
	objectsRemain       // there is no record, but the objects still exist
	pushed
	raced
	deleted
	undone // tfrepair's undo of a restore
)

// A loss is one write that removed entries from the state, or replaced them with older entries.
type loss struct {
	tfhistory.Transition
	cause  cause
	writer *backend.Lock // or nil
	// parent is the version from which both versions were made, if the newer was not made from the older.
	parent *tfstate.State
}

func (s *search) lossAt(ctx context.Context, transition tfhistory.Transition) *loss {
	if i := slices.IndexFunc(s.losses, func(l *loss) bool { return l.Older == transition.Older }); i >= 0 {
		return s.losses[i]
	}
	l := &loss{Transition: transition, writer: s.timeline.Writer(ctx, transition.Newer)}
	if l.Rewinds() {
		l.cause, l.parent = s.causeOfRewind(ctx, l)
	} else {
		l.cause = s.causeOfRemoval(l)
	}
	s.losses = append(s.losses, l)
	return l
}

// causeOfRewind distinguishes a push from a race. A pushed state has the same
// entries as the version that it was pulled from.
func (s *search) causeOfRewind(ctx context.Context, l *loss) (cause, *tfstate.State) {
	// Two runs cannot race on a local state, and its backups do not cover every version.
	if s.Backend.StateFile != "" || l.operation() == tfhistory.StatePush {
		return pushed, l.After
	}
	if parent := s.timeline.Parent(ctx, l.Transition); parent != nil && !parent.SameEntries(l.After) {
		return raced, parent
	}
	return pushed, l.After
}

// timedBackup matches the copy that only the state commands leave.
var timedBackup = regexp.MustCompile(`\.\d+\.backup$`)

// isRunsBackup reports whether a version is the backup of a local state that the last apply or push wrote.
func isRunsBackup(id string) bool {
	return strings.HasSuffix(id, ".backup") && !timedBackup.MatchString(id)
}

func (s *search) causeOfRemoval(l *loss) cause {
	if l.Restarts() {
		return deleted
	}
	switch l.operation() {
	case tfhistory.Apply, tfhistory.Refresh:
		return applied
	case tfhistory.StateRm:
		return removed
	case tfhistory.StatePush:
		return pushed
	}
	switch kept := s.versionOf(l); {
	case timedBackup.MatchString(kept) && l.After.Serial == l.Before.Serial+1, leftDependents(l.Transition):
		return removed
	case isRunsBackup(kept):
		return applied
	}
	return unknownCause
}

func (l *loss) operation() string {
	if l.writer == nil {
		return ""
	}
	return l.writer.Operation
}

// looksDestroyed reports whether a write removed the outputs together with every entry, which `state rm`
// never does. An object that still exists may then have a type whose destroy deletes nothing.
func (l *loss) looksDestroyed() bool {
	return len(l.After.Objects) == 0 && len(l.After.OutputDigests()) == 0 && len(l.Before.OutputDigests()) > 0
}

// leftDependents reports whether a write only removed entries, and left other
// entries that depend on them. An apply does that only when a count falls to zero,
// so entries with an instance key are ignored.
func leftDependents(t tfhistory.Transition) bool {
	changes, dangling := tfhistory.Compare(t.Before, t.After), danglingBlocks(t.After)
	return !slices.ContainsFunc(changes, func(c tfhistory.Change) bool { return c.After != nil }) &&
		slices.ContainsFunc(changes, func(c tfhistory.Change) bool { return dangling[c.Address.String()] })
}
