package runner

import (
	"context"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfplan"
)

// A Planner asks the engine about a scanned root. It takes no lock, changes
// nothing, and is safe for concurrent use.
type Planner struct {
	root     *Root // nil for a recording
	snapshot *terraform.Snapshot
}

// Planner returns the Planner of one of the root's snapshots.
func (r *Root) Planner(snapshot *terraform.Snapshot) *Planner { return &Planner{r, snapshot} }

// Speculate makes a plan, which takes no lock and changes nothing. A plan that
// fails is no error: see Plan.Failed. An overlay that the engine cannot be shown
// gives terraform.ErrOverlayHidden.
func (p *Planner) Speculate(ctx context.Context, request terraform.PlanRequest) (plan *tfplan.Plan, err error) {
	err = p.withOverlay(ctx, request.Overlay, func(c command) error {
		plan, err = p.root.speculate(ctx, c, request)
		return err
	})
	return plan, err
}
