package runner

import (
	"context"
	"errors"
	"slices"

	"tfrepair/internal/backend"
	"tfrepair/internal/refusal"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// isAbsent reports whether the state is missing from a backend where the engine stores an empty state when it
// reads a missing one. That empty state would hide that the state was deleted, so each read-only command calls
// isAbsent first.
//
// For a backend that tfrepair has no client for, isAbsent returns false. Those backends create a state only for a
// named workspace, and confirmWorkspace has found that name in the engine's list.
func (r *Root) isAbsent(ctx context.Context, store backend.Backend) (bool, error) {
	if !store.Traits().ReadCreatesState {
		return false, nil
	}
	switch exists, err := store.Exists(ctx); {
	case exists, errors.Is(err, errors.ErrUnsupported):
		return false, nil
	case err != nil:
		return false, err
	}
	// store is the backend that init recorded. If the backend block has changed since, a plan without the backend
	// would hide that init is needed. `workspace list` detects the change, and reads no state.
	_, err := r.Workspaces(ctx)
	return !needsInit(err), nil
}

// protectAbsentState gives an overlay a private empty state if the real state is absent, so that the engine does
// not create one. It asks the backend again, because the state may have been deleted or pushed after the scan.
func (p *Planner) protectAbsentState(ctx context.Context, overlay terraform.Overlay) terraform.Overlay {
	if overlay.State != nil || p.root == nil || p.snapshot.LookErr != nil || !p.store().Traits().ReadCreatesState {
		return overlay
	}
	exists, err := p.store().Exists(ctx)
	if err == nil && !exists || err != nil && p.snapshot.StateAbsent {
		overlay.State = &tfstate.State{}
	}
	return overlay
}

// askWithoutCreatingState is ask for a command that opens the state, although its answer does not depend on it.
func askWithoutCreatingState[T any](ctx context.Context, p *Planner, q question[T]) (answer T, err error) {
	overlay := p.protectAbsentState(ctx, terraform.Overlay{})
	if confirmHosted(ctx, p.store()) != nil {
		overlay.State = &tfstate.State{} // the engine would create a workspace that is missing
	}
	err = p.withOverlay(ctx, overlay, func(c command) error {
		c.args = q.args
		q.command = c
		answer, err = ask(ctx, p.root, q)
		return err
	})
	return answer, err
}

// ErrPlanDiffers means that the plan on the real backend differs from the plan that the preview showed.
const ErrPlanDiffers refusal.Reason = "the plan has changed"

// applicable returns a plan that can be applied to the real backend. If the state was absent, the plan that was
// shown used a local state. A saved plan names its backend, so applying that plan would write to a local file.
// Such a plan is made again on the real backend, and must have the same actions.
func (w *Writer) applicable(ctx context.Context, shown *tfplan.Plan) (*tfplan.Plan, error) {
	stored, _ := w.root.absentStatePlans.Load(shown.File)
	request, wasLocal := stored.(terraform.PlanRequest)
	if !wasLocal {
		return shown, nil
	}
	plan, err := w.root.Planner(w.snapshot).planIn(ctx, request.Overlay, request)
	switch {
	case err != nil:
		return nil, err
	case plan.Failed():
		return nil, ErrPlanDiffers.Errorf(
			"the plan fails on the backend, so nothing was applied: %s", plan.Diagnostics.Errors())
	case !slices.EqualFunc(plan.Changes, shown.Changes, sameAction):
		return nil, ErrPlanDiffers.Errorf(
			"the plan has changed since the preview, so nothing was applied; run tfrepair again")
	}
	return plan, nil
}

// sameAction does not compare values, because they may contain the path of the mirror.
func sameAction(a, b *tfplan.Change) bool {
	return a.Address == b.Address && a.Action == b.Action && a.Importing == b.Importing
}
