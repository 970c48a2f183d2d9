package runner

import (
	"bytes"
	"context"
	"sync/atomic"

	"tfrepair/internal/parallel"
	"tfrepair/internal/progress"
	"tfrepair/internal/terraform"
)

// scanLocally reads the state and a plan with the engine on this machine.
func (r *Root) scanLocally(
	ctx context.Context, loaded *terraform.Snapshot, opts ScanOptions,
) (*terraform.Snapshot, error) {
	planner := r.Planner(loaded)
	if err := r.confirmWorkspace(ctx, planner.store()); err != nil {
		return nil, err
	}
	loaded.StateAbsent, loaded.LookErr = r.isAbsent(ctx, planner.store())
	s := &localScan{root: r, planner: planner, loaded: loaded, opts: opts, plan: savedPlan{Plan: loaded.Plan}}
	if err := s.readStateAndPlan(ctx); err != nil {
		return nil, err
	}
	if s.reused && !bytes.Equal(s.withState.State.Raw, opts.Reuse.State.Raw) {
		// Someone else has written the state, and so may have changed any object.
		s.opts.Reuse = nil
		if err := s.readPlan(ctx); err != nil {
			return nil, err
		}
	}
	if s.plan.Saved {
		s.checkSavedPlan()
	}
	return s.withState.WithPlan(s.plan.Plan), nil
}

// A localScan is one call of scanLocally. Its readState and readPlan may run at the same time.
type localScan struct {
	root    *Root
	planner *Planner
	loaded  *terraform.Snapshot
	opts    ScanOptions
	total   atomic.Int64 // the number of resources in the state, for the plan's progress

	withState *terraform.Snapshot // set by readState
	plan      savedPlan           // set by readPlan
	reused    bool                // the plan has reused an earlier refresh
}

func (s *localScan) readStateAndPlan(ctx context.Context) error {
	if s.loaded.LookErr == nil {
		return parallel.Do(ctx, s.readState, s.readPlan)
	}
	// The state may be missing. Both commands would then take the lock to create it, and one would fail.
	if err := s.readState(ctx); err != nil {
		return err
	}
	return s.readPlan(ctx)
}

func (s *localScan) readState(ctx context.Context) error {
	state, err := s.root.pullFrom(ctx, s.planner.store(), nil, s.loaded.StateAbsent)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	s.withState = s.loaded.WithState(state, err)
	s.total.Store(int64(len(s.withState.State.Managed())))
	return s.opts.reportEarly(ctx, s.withState)
}

func (s *localScan) readPlan(ctx context.Context) (err error) {
	if s.opts.PlanFile != "" {
		progress.Say(ctx, progress.Phase, "Reading the plan")
		s.plan, err = s.root.readSavedPlan(ctx, s.opts.PlanFile)
		return err
	}
	if s.opts.NoPlan {
		return nil
	}
	progress.Say(ctx, progress.Phase, "Planning")
	if s.loaded.StateAbsent {
		s.plan.Plan, err = s.planner.Speculate(ctx, terraform.PlanRequest{})
		return err
	}
	s.plan.Plan, err = s.root.planReusing(ctx, command{}, terraform.PlanRequest{Reuse: s.opts.Reuse})
	s.reused = s.plan.Plan != nil
	if !s.reused && err == nil {
		s.plan.Plan, err = s.root.diagnose(ctx, &s.total)
	}
	return err
}

// checkSavedPlan adds the two things that a plan file does not say: the plan's errors, and whether it is stale.
func (s *localScan) checkSavedPlan() {
	if s.plan.Failed() && len(s.opts.Logged) > 0 {
		s.plan.Diagnostics = s.opts.Logged
	}
	state := s.withState.State
	if s.withState.StateErr != nil || !s.plan.staleAgainst(state) {
		return
	}
	if state.Serial == 0 && len(state.Objects) == 0 {
		s.withState = s.withState.WithState(nil, ErrStateElsewhere)
	} else {
		s.plan.Stale = true
	}
}
