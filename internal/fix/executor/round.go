// Package executor carries out fixes, a round at a time.
//
// Prepare previews each step, and then proves the round as a whole in a
// speculative plan. Preview.Run backs up each root's state, journals each step,
// and pushes each state once. Preview.Verify compares the next plan with the
// proof, and PrepareUndo reverses a round. Nothing else in tfrepair writes to a
// state or a server.
package executor

import (
	"context"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/secret"
)

// An Env is what a round works with.
type Env struct {
	// Own is the root that was diagnosed. Its journal records the round.
	Own Root
	// Other opens a root that a step names. It is nil if there are no others.
	Other func(context.Context, fix.Root) (Root, error)
	// Recorded, if set, opens another root that a repair wrote to, for its undo. It needs no plan.
	Recorded func(context.Context, journal.OtherRoot) (Root, error)
	// ServedBy lists the other environments that use a file of Own. Neighbour plans such an environment if it
	// has a Root. Both are nil if no other environments are known.
	ServedBy  func(ctx context.Context, file string) []fix.Environment
	Neighbour func(context.Context, fix.Root) (Root, error)
	Masker    *secret.Masker
	// PlaintextBackup is the user's consent to back up an encrypted state without encryption.
	PlaintextBackup bool
	// Recheck looks at the live services again, just before the jobs write, and returns an error for each job
	// that is no longer the right fix.
	Recheck func(context.Context, []*Job) map[*Job]error
}

// A round is one set of jobs that are previewed, proved and run together.
type round struct {
	Env
	targets []*target // Own first
	jobs    []*Job    // the jobs that the run began with
	expired bool      // a person has had time to read the preview
	undoes  *journal.Entry

	otherEnvs []*otherEnv // in the order in which they were found
}

func newRound(env Env) *round {
	r := &round{Env: env}
	r.newTarget(fix.OwnRoot, env.Own)
	return r
}

func (r *round) hasBegun() bool { return r.jobs != nil }
