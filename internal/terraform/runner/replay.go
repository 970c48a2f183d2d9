package runner

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// A Recording is the output of the commands that a Scan runs.
type Recording struct {
	Stream []byte // plan -json
	Plan   []byte // show -json; empty if the plan left no file
	State  []byte // state pull
}

// Replay builds the Snapshot that a Scan with that output would have given. Only tests use it. It is exported
// because the tests of many packages run on recorded plans.
func Replay(opts Options, engine terraform.Engine, recording Recording) (*terraform.Snapshot, error) {
	s, err := terraform.Load(terraform.Root{
		Dir: opts.Dir, DataDir: filepath.Join(opts.Dir, ".terraform"), Workspace: cmp.Or(opts.Workspace, "default"),
		Engine: engine, Env: opts.Env,
	}, opts.Inputs)
	if err != nil {
		return nil, err
	}
	state, err := tfstate.Parse(recording.State)
	if err != nil {
		return nil, err
	}
	plan := &tfplan.Plan{Missing: true}
	if len(recording.Plan) > 0 {
		plan, err = tfplan.Parse(recording.Plan)
		if err != nil {
			return nil, err
		}
	}
	events := newStream(context.Background())
	_, _ = events.Write(recording.Stream)
	events.flush()
	plan.Diagnostics = events.diagnostics
	return s.WithState(state, nil).WithPlan(plan), nil
}

// Offline returns a Planner that never runs the engine. A method that needs the engine returns an error.
func Offline(snapshot *terraform.Snapshot) *Planner { return &Planner{snapshot: snapshot} }

var errOffline = errors.New("tfrepair cannot run Terraform for this root here")
