package runner

import (
	"context"
	"slices"
	"sync"

	"tfrepair/internal/backend"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
)

// A Planner asks the engine about a scanned root. It takes no lock, changes
// nothing, and is safe for concurrent use.
type Planner struct {
	root     *Root // nil for a recording
	snapshot *terraform.Snapshot
	store    func() backend.Backend // opened once, so that its login is kept
}

// Planner returns the Planner of one of the root's snapshots.
func (r *Root) Planner(snapshot *terraform.Snapshot) *Planner {
	return &Planner{r, snapshot, sync.OnceValue(snapshot.OpenBackend)}
}

// Speculate makes a plan, which takes no lock and changes nothing. A plan that
// fails is no error: see Plan.Failed. An overlay that the engine cannot be shown
// gives terraform.ErrOverlayHidden.
func (p *Planner) Speculate(ctx context.Context, request terraform.PlanRequest) (plan *tfplan.Plan, err error) {
	overlay := p.sparing(ctx, request.Overlay)
	plan, err = p.planIn(ctx, overlay, request)
	if err == nil && request.Install && request.Overlay.State != nil &&
		slices.ContainsFunc(plan.Diagnostics, tfdiags.Diagnostic.LacksProvider) {
		return p.planInstalled(ctx, request)
	}
	if err == nil && overlay.State != request.Overlay.State {
		p.root.standIns.Store(plan.File, request)
	}
	return plan, err
}

func (p *Planner) planIn(
	ctx context.Context, overlay terraform.Overlay, request terraform.PlanRequest,
) (plan *tfplan.Plan, err error) {
	err = p.withOverlay(ctx, overlay, func(c command) error {
		plan, err = p.root.speculate(ctx, c, request)
		return err
	})
	return plan, err
}
