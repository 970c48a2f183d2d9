package runner

import (
	"context"
	"slices"

	"tfrepair/internal/backend"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfstate"
)

// PullState reads the state as it is stored now, without taking the lock.
func (r *Root) PullState(ctx context.Context) (*tfstate.State, error) {
	return r.pullWorkspace(ctx, r.Workspace, nil)
}

// PullWorkspace is PullState for one of OtherWorkspaces. It does not change which workspace is selected.
func (r *Root) PullWorkspace(ctx context.Context, name string) (*tfstate.State, error) {
	return r.pullWorkspace(ctx, name, terraform.Env{"TF_WORKSPACE=" + name})
}

func (r *Root) pullWorkspace(ctx context.Context, name string, env terraform.Env) (*tfstate.State, error) {
	store := r.in(name).Open(r.Backend())
	absent, _ := r.isAbsent(ctx, store) // a scan reports a backend that cannot be reached
	return r.pullFrom(ctx, store, env, absent)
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
	if env == nil { // otherwise the state belongs to another workspace
		r.pulledSize.Store(int64(len(out)))
	}
	return tfstate.Parse(slices.Clone(out)) // the state keeps its text, and the buffer may be twice as large
}
