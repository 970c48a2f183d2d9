package runner

import (
	"context"
	"errors"
	"fmt"

	"tfrepair/internal/backend"
	"tfrepair/internal/service/hcpapi"
	"tfrepair/internal/terraform"
)

// ErrStateDenied is the StateErr of a workspace whose state the token may not read.
const ErrStateDenied = hcpapi.ErrStateDenied

// runsRemotely respects TF_FORCE_LOCAL_BACKEND if the user has set it. tfrepair itself never forces a local plan.
func (r *Root) runsRemotely(w *hcpapi.Workspace) bool {
	return w.RunsRemotely && r.Env.Get("TF_FORCE_LOCAL_BACKEND") == ""
}

// scanHosted is Scan for a workspace of HCP Terraform. It asks the API before it runs the engine, for three
// reasons. The engine would create a missing workspace. It would treat a state that it may not read as empty. And
// a saved plan would become a run that anyone can apply.
func (r *Root) scanHosted(
	ctx context.Context, loaded *terraform.Snapshot, store backend.Hosted, opts ScanOptions,
) (*terraform.Snapshot, error) {
	w, err := store.Open(ctx)
	if err != nil {
		// store is the workspace that init recorded, which may differ from the configured workspace.
		if _, listErr := r.Workspaces(ctx); ctx.Err() == nil && (needsInit(listErr) || opts.PlanFile != "") {
			return r.scanWithoutWorkspace(ctx, loaded, opts, err, listErr)
		}
		return nil, err
	}
	// A workspace that the block names needs no more checks. A workspace that is selected by tags does.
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
	loaded = loaded.WithRemote(remote)
	if opts.PlanFile != "" || opts.NoPlan {
		return r.scanLocally(ctx, loaded, opts)
	}
	if err := r.confirmWorkspace(ctx, store); err != nil {
		return nil, err
	}
	return r.scanRemotely(ctx, loaded, w, opts)
}

// scanWithoutWorkspace continues a scan whose workspace cannot be opened, to diagnose a missing init or to check a
// saved plan.
func (r *Root) scanWithoutWorkspace(
	ctx context.Context, loaded *terraform.Snapshot, opts ScanOptions, cause, listErr error,
) (*terraform.Snapshot, error) {
	if opts.PlanFile != "" {
		r.confirmed = true // pullFrom reports why there is no state
		return r.scanLocally(ctx, loaded, opts)
	}
	if opts.Run != "" {
		return nil, cause
	}
	return withInitFailure(ctx, loaded.WithState(nil, listErr), listErr, opts)
}

// confirmHosted must be called before the engine opens a state. The engine would create a missing workspace, and
// would treat a state that it may not read as empty.
func confirmHosted(ctx context.Context, store backend.Backend) error {
	if _, hosted := store.(backend.Hosted); !hosted {
		return nil
	}
	_, err := store.Exists(ctx)
	return err
}

// confirmDeclared is confirmHosted for init, which opens the backend that the configuration declares. If no
// workspace is selected, init chooses one of the existing workspaces.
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

// backendAfterInit returns the backend that init would use. If the backend block is partial and there is no
// -backend-config, init keeps the settings that an earlier init was given.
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

// confirmLocal must be called before a plan is saved, because an administrator may have changed the workspace's
// execution mode since the scan.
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
