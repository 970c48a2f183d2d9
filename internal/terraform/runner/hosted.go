package runner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"tfrepair/internal/backend"
	"tfrepair/internal/progress"
	"tfrepair/internal/service/hcpapi"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfdiags"
)

// ErrStateDenied is the StateErr of a workspace whose state the token may not read.
const ErrStateDenied = hcpapi.ErrStateDenied

// runsRemotely follows the user's own choice to force a local plan. tfrepair never makes that choice.
func (r *Root) runsRemotely(w *hcpapi.Workspace) bool {
	return w.RunsRemotely && r.Env.Get("TF_FORCE_LOCAL_BACKEND") == ""
}

// scanHosted is Scan for a workspace of HCP Terraform. It asks the service first, since
// the engine would create a missing workspace, take a state that it may not read for an
// empty one, and make of a saved plan a run that anyone can apply.
func (r *Root) scanHosted(
	ctx context.Context, loaded *terraform.Snapshot, store backend.Hosted, opts ScanOptions,
) (*terraform.Snapshot, error) {
	w, err := store.Open(ctx)
	if err != nil {
		// The workspace is the one that init recorded, which may no longer be the configured one.
		if _, listErr := r.Workspaces(ctx); ctx.Err() == nil && (needsInit(listErr) || opts.PlanFile != "") {
			return r.scanUnopened(ctx, loaded, opts, err, listErr)
		}
		return nil, err
	}
	// A name that the block gives needs no second look. One that matches by tags does.
	if names, _ := store.Workspaces(ctx); len(names) == 1 && w.Name == r.Workspace {
		r.confirmed = true
	}
	if !r.runsRemotely(w) && opts.Run == "" {
		if _, err := w.HasState(ctx); err != nil && opts.PlanFile == "" {
			return nil, err // the plan would create everything
		}
		return r.scanLocally(ctx, loaded, opts)
	}
	remote, err := describeRemote(ctx, w, loaded)
	if err != nil {
		return nil, err
	}
	if loaded = loaded.WithRemote(remote); opts.PlanFile != "" || opts.NoPlan {
		return r.scanLocally(ctx, loaded, opts)
	}
	if err := r.confirmWorkspace(ctx, store); err != nil {
		return nil, err
	}
	return r.scanRemotely(ctx, loaded, w, opts)
}

// scanUnopened goes on without the workspace, to diagnose a missing init or to check a saved plan.
func (r *Root) scanUnopened(
	ctx context.Context, loaded *terraform.Snapshot, opts ScanOptions, cause, listErr error,
) (*terraform.Snapshot, error) {
	if opts.PlanFile != "" {
		r.confirmed = true // pull says why there is no state
		return r.scanLocally(ctx, loaded, opts)
	}
	if opts.Run != "" {
		return nil, cause
	}
	return stoppedAt(ctx, loaded.WithState(nil, listErr), listErr, opts)
}

// confirmHosted is for the moment before the engine opens a state, which it would create
// a workspace for or, if it may not read it, take for empty.
func confirmHosted(ctx context.Context, store backend.Backend) error {
	if _, hosted := store.(backend.Hosted); !hosted {
		return nil
	}
	_, err := store.Exists(ctx)
	return err
}

// confirmDeclared is confirmHosted for init, which opens the backend that the files declare.
// With no workspace selected, init chooses among those that exist.
func confirmDeclared(ctx context.Context, s *terraform.Snapshot) error {
	store, hosted := s.Open(backendAfterInit(s)).(backend.Hosted)
	if !hosted {
		return nil
	}
	if _, err := store.Open(ctx); !errors.Is(err, backend.ErrNoneSelected) {
		return err
	}
	return nil
}

// backendAfterInit allows for a partial block. With no -backend-config, init keeps what an earlier one was given.
func backendAfterInit(s *terraform.Snapshot) terraform.Backend {
	next := s.DeclaredBackend()
	if next.Type == "remote" && s.Backend.Type == next.Type && len(s.BackendConfig) == 0 {
		for _, name := range s.Backend.Settings.Keys() {
			if next.Settings.Get(name).IsNull() {
				next.Settings = next.Settings.With(name, s.Backend.Settings.Get(name))
			}
		}
	}
	return next
}

// confirmLocal is for the moment before a plan is saved. An admin may have changed the execution mode since the scan.
func (p *Planner) confirmLocal(ctx context.Context) error {
	store, hosted := p.store().(backend.Hosted)
	if !hosted {
		return nil
	}
	w, err := store.Open(ctx)
	if err == nil && p.root.runsRemotely(w) {
		err = fmt.Errorf("%s has changed to remote execution since the diagnosis; run tfrepair again", w)
	}
	return err
}

// awaitLock returns the lock if it is still held after the timeout.
func awaitLock(ctx context.Context, store backend.Backend, timeout time.Duration) (*backend.Lock, error) {
	for deadline := time.Now().Add(timeout); ; {
		held, err := store.Lock(ctx)
		if held == nil || !time.Now().Before(deadline) {
			return held, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(time.Second):
		}
	}
}

// releaseAfterRefusal deals with a push that the service refused. The engine then keeps the lock on purpose.
func (w *Writer) releaseAfterRefusal(ctx context.Context, failure error) error {
	store, hosted := w.snapshot.OpenBackend().(backend.Hosted)
	failed, _ := errors.AsType[*tfdiags.CommandError](failure)
	if !hosted || failed == nil || len(failed.Diagnostics.Mentioning("uploading state")) == 0 {
		return failure
	}
	if err := unlockOwn(ctx, store); err != nil {
		return fmt.Errorf("%w. The lock that is left on the workspace is tfrepair's own, and %w", failure, err)
	}
	return fmt.Errorf("%w. The lock that this left on the workspace was tfrepair's own, and has been released", failure)
}

func unlockOwn(ctx context.Context, store backend.Hosted) error {
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), WriteGrace)
	defer stop()
	workspace, err := store.Open(ctx)
	if err != nil {
		return fmt.Errorf("it could not be released: %w; unlock the workspace on its page", err)
	}
	if err := workspace.Unlock(ctx); err != nil {
		return fmt.Errorf("it could not be released: %w; unlock the workspace at %s", err, workspace.Link())
	}
	return nil
}

// KeepRunsOut locks a hosted workspace until release is called, so that nothing is applied
// while a state that has been written is still being proved. A speculative run needs no lock.
func (w *Writer) KeepRunsOut(ctx context.Context) (release func(), err error) {
	store, hosted := w.snapshot.OpenBackend().(backend.Hosted)
	if !hosted {
		return func() {}, nil
	}
	workspace, err := store.Open(ctx)
	if err != nil {
		return nil, err
	}
	const reason = "tfrepair is proving a state that it wrote. If it has stopped, run it again before any apply."
	// An interruption must not hide that the lock was taken.
	if err := workspace.Lock(context.WithoutCancel(ctx), reason); err != nil {
		return nil, err
	}
	return func() {
		if err := unlockOwn(ctx, store); err != nil {
			progress.Say(ctx, progress.Waiting, "the workspace's lock is tfrepair's own, and "+err.Error())
		}
	}, nil
}
