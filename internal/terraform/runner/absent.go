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

// isAbsent reports whether a state is missing where the engine would store an empty
// one on reading it. That would bury a deleted state, so whatever only reads asks first.
//
// For a backend without a client the answer is no. Those create only a named
// workspace, and its name has been found in the engine's list.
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
	// The place is the one that init recorded. If the configuration has changed since, a plan
	// without the backend would hide that. The list shows it, and reads no state.
	_, err := r.Workspaces(ctx)
	return !needsInit(err), nil
}

// in describes the root with one of its workspaces.
func (r *Root) in(workspace string) terraform.Root {
	return terraform.Root{
		Dir: r.Dir, DataDir: r.dataDir, Workspace: workspace, Engine: r.Engine, Env: r.Env, Origin: r.Origin,
	}
}

// PullState reads the state as it is stored now, without taking the lock.
func (r *Root) PullState(ctx context.Context) (*tfstate.State, error) {
	store := r.in(r.Workspace).Open(r.Backend())
	absent, _ := r.isAbsent(ctx, store) // a scan says if the backend cannot be asked
	return r.pullFrom(ctx, store, nil, absent)
}

func (r *Root) pullFrom(
	ctx context.Context, store backend.Backend, env terraform.Env, absent bool,
) (*tfstate.State, error) {
	if err := confirmHosted(ctx, store); err != nil {
		return nil, err
	}
	return r.pull(ctx, env, absent)
}

func (r *Root) pull(ctx context.Context, env terraform.Env, absent bool) (*tfstate.State, error) {
	if absent {
		return &tfstate.State{}, nil
	}
	out, err := r.read(ctx, command{args: r.withStaticVars("state", "pull"), env: r.gcEnv().With(env...)})
	if err != nil {
		return nil, err
	}
	if env == nil { // or else it is another workspace's
		r.pulledSize.Store(int64(len(out)))
	}
	return tfstate.Parse(out)
}

// sparing gives an overlay an empty state of its own if the real one is absent. It
// asks again, since the state may have been deleted or pushed after the scan.
func (p *Planner) sparing(ctx context.Context, overlay terraform.Overlay) terraform.Overlay {
	if overlay.State != nil || p.root == nil || p.snapshot.LookErr != nil || !p.store().Traits().ReadCreatesState {
		return overlay
	}
	exists, err := p.store().Exists(ctx)
	if err == nil && !exists || err != nil && p.snapshot.StateAbsent {
		overlay.State = &tfstate.State{}
	}
	return overlay
}

// askSparingly is ask for a command that opens the state, though its answer does not need one.
func askSparingly[T any](ctx context.Context, p *Planner, q question[T]) (answer T, err error) {
	overlay := p.sparing(ctx, terraform.Overlay{})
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

// ErrPlanDiffers means that a plan on the real backend is not the one that was shown.
const ErrPlanDiffers refusal.Reason = "the plan has changed"

// applicable returns a plan that can be applied to the real backend. A saved plan
// names its backend, so one that stood in for a plan on an absent state would write
// to a local file. It is made again, and must do the same.
func (w *Writer) applicable(ctx context.Context, shown *tfplan.Plan) (*tfplan.Plan, error) {
	stored, _ := w.root.standIns.Load(shown.File)
	request, stoodIn := stored.(terraform.PlanRequest)
	if !stoodIn {
		return shown, nil
	}
	plan, err := w.root.Planner(w.snapshot).planIn(ctx, request.Overlay, request)
	switch {
	case err != nil:
		return nil, err
	case plan.Failed():
		return nil, ErrPlanDiffers.Errorf(
			"the plan fails on the backend, so nothing was applied: %s", plan.Diagnostics.Errors())
	case !slices.EqualFunc(plan.Changes, shown.Changes, sameStep):
		return nil, ErrPlanDiffers.Errorf("the plan has changed since the preview, so nothing was applied; run again")
	}
	return plan, nil
}

// sameStep leaves out the values, which may hold the path of the mirror.
func sameStep(a, b *tfplan.Change) bool {
	return a.Address == b.Address && a.Action == b.Action && a.Importing == b.Importing
}
