package runner

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"tfrepair/internal/backend"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
)

// A Planner asks the engine about a scanned root. It takes no lock, changes nothing, and is safe for concurrent
// use.
type Planner struct {
	root     *Root // nil if the Planner is Offline
	snapshot *terraform.Snapshot
	store    func() backend.Backend // opened once, so that its login is reused

	remoteRuns atomic.Int64 // how many remote runs this Planner has started
}

// Planner returns the Planner of one of the root's snapshots.
func (r *Root) Planner(snapshot *terraform.Snapshot) *Planner {
	return &Planner{root: r, snapshot: snapshot, store: sync.OnceValue(snapshot.OpenBackend)}
}

// Speculate makes a plan that takes no lock and changes nothing. A failed plan is not an error: see Plan.Failed.
// If the engine cannot be made to see the overlay, the error is terraform.ErrOverlayHidden.
//
// Rules use it when the diagnosis's plan is not enough. With remote execution, a diagnosis may start only one run,
// so the error is terraform.ErrNoMoreRuns.
func (p *Planner) Speculate(ctx context.Context, request terraform.PlanRequest) (*tfplan.Plan, error) {
	if p.snapshot.Remote != nil {
		return nil, terraform.ErrNoMoreRuns.Errorf(
			"this needs another plan, and a diagnosis starts only one remote run")
	}
	return p.speculate(ctx, request)
}

// speculate is Speculate for a plan that the user has asked for: a proof, or a search for objects to adopt.
func (p *Planner) speculate(ctx context.Context, request terraform.PlanRequest) (plan *tfplan.Plan, err error) {
	switch {
	case p.root == nil:
		return nil, errOffline
	case p.snapshot.Remote != nil:
		return p.speculateRemotely(ctx, request)
	}
	if err := p.confirmLocal(ctx); err != nil {
		return nil, err
	}
	overlay := p.protectAbsentState(ctx, request.Overlay)
	plan, err = p.planIn(ctx, overlay, request)
	if err == nil && request.Install && request.Overlay.State != nil &&
		slices.ContainsFunc(plan.Diagnostics, tfdiags.Diagnostic.LacksProvider) {
		return p.planInstalled(ctx, request)
	}
	if err == nil && overlay.State != request.Overlay.State {
		p.root.absentStatePlans.Store(plan.File, request)
	}
	return plan, err
}

func (p *Planner) planIn(
	ctx context.Context, overlay terraform.Overlay, request terraform.PlanRequest,
) (plan *tfplan.Plan, err error) {
	err = p.withOverlay(ctx, overlay, func(c command) error {
		plan, err = p.root.planReusing(ctx, c, request)
		if plan == nil && err == nil {
			plan, err = p.root.speculate(ctx, c, request)
		}
		return err
	})
	return plan, err
}
