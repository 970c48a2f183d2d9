package terraform

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
)

// A Recording is the output of the commands that a Scan runs.
type Recording struct {
	Stream []byte // plan -json
	Plan   []byte // show -json; empty if the plan left no file
	State  []byte // state pull
}

// Replay builds the Snapshot that a Scan with that output would have given.
// It cannot run the engine.
func Replay(opts Options, engine Engine, recording Recording) (*Snapshot, error) {
	opts.Workspace = cmp.Or(opts.Workspace, "default")
	s, err := newSnapshot(opts, filepath.Join(opts.Dir, ".terraform"), engine)
	if err != nil {
		return nil, err
	}
	if s.State, err = ParseState(recording.State); err != nil {
		return nil, err
	}
	plan := &Plan{Missing: true}
	if len(recording.Plan) > 0 {
		if plan, err = ParsePlan(recording.Plan); err != nil {
			return nil, err
		}
	}
	events := newStream(context.Background())
	_, _ = events.Write(recording.Stream)
	events.flush()
	plan.Diagnostics = events.diagnostics
	return s.withPlan(plan), nil
}

var errReplayed = errors.New("a recorded snapshot cannot run Terraform")
