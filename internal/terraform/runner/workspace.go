package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"

	"tfrepair/internal/backend"
	"tfrepair/internal/refusal"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfstate"
)

// Workspaces lists the backend's workspaces.
func (r *Root) Workspaces(ctx context.Context) ([]string, error) {
	return ask(ctx, r, question[[]string]{
		command: command{args: []string{"workspace", "list"}},
		library: func(ctx context.Context, tf *tfexec.Terraform) ([]string, error) {
			// The library's result also includes each word that is alone on a line of a warning, so parse the
			// output here.
			var stdout bytes.Buffer
			tf.SetStdout(&stdout)
			if _, _, err := tf.WorkspaceList(ctx); err != nil {
				return nil, err
			}
			return parseWorkspaces(stdout.Bytes())
		},
		parse: parseWorkspaces,
	}.withStaticVars(r))
}

// parseWorkspaces reads the lines that are indented, or starred if selected.
func parseWorkspaces(stdout []byte) ([]string, error) {
	var names []string
	for line := range strings.Lines(string(stdout)) {
		if name := strings.TrimSpace(line[1:]); name != "" && line[1] == ' ' {
			names = append(names, name)
		}
	}
	return names, nil
}

// confirmWorkspace checks that the workspace exists. Terraform creates a missing workspace when it plans, so a
// mistyped name would give a plan that creates everything.
func (r *Root) confirmWorkspace(ctx context.Context, store backend.Backend) error {
	if r.confirmed || r.Workspace == "default" {
		return nil
	}
	names, err := r.Workspaces(ctx)
	switch {
	case needsInit(err):
		return nil // the plan fails for the same reason, and the rules diagnose that
	case err != nil:
		return fmt.Errorf("checking that workspace %q exists: %w", r.Workspace, err)
	case !slices.Contains(names, r.Workspace) && !wasDeleted(ctx, store):
		return ErrNoWorkspace.About(r.Workspace,
			"workspace %q does not exist; the workspaces are: %s", r.Workspace, strings.Join(names, ", "))
	}
	r.confirmed = true
	return nil
}

// ErrNoWorkspace means that the backend has no state with that name, and no earlier or deleted version of one.
const ErrNoWorkspace refusal.Reason = "the workspace does not exist"

// needsInit recognises a command that stopped before it opened the backend.
func needsInit(err error) bool {
	failed, ok := errors.AsType[*tfdiags.CommandError](err)
	return ok && len(failed.Diagnostics.Mentioning("init", "Init")) > 0
}

// wasDeleted reports whether the state is certainly absent, and the backend still has an earlier or deleted
// version.
func wasDeleted(ctx context.Context, store backend.Backend) bool {
	if exists, err := store.Exists(ctx); exists || err != nil {
		return false
	}
	// If a list cannot be read, it counts as empty, and the workspace is refused.
	if versions, _ := store.Versions(ctx, 1); len(versions) > 0 {
		return true
	}
	deleted, _ := store.SoftDeleted(ctx)
	return len(deleted) > 0
}

// OtherWorkspaces lists the backend's workspaces, except the root's workspace. Like ReadWorkspace, it runs the
// engine only if the backend cannot be asked directly.
func (p *Planner) OtherWorkspaces(ctx context.Context) ([]string, error) {
	names, err := p.store().Workspaces(ctx)
	// If the state could not be read, the recorded backend may differ from the configured backend.
	if err != nil || p.snapshot.StateErr != nil {
		names, err = p.root.Workspaces(ctx)
	}
	failed, _ := errors.AsType[*tfdiags.CommandError](err)
	if failed != nil && len(failed.Diagnostics.Mentioning("workspaces not supported")) > 0 {
		return nil, nil
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == p.root.Workspace }), err
}

// ReadWorkspace returns the state of one of OtherWorkspaces.
func (p *Planner) ReadWorkspace(ctx context.Context, name string) (*tfstate.State, error) {
	if stored, err := p.store().ReadWorkspace(ctx, name); err == nil && p.snapshot.StateErr == nil {
		if state, err := tfstate.Parse(stored); err == nil {
			return state, nil
		}
	}
	// The engine can also decrypt a state, and gives the error that the user would see.
	return p.root.PullWorkspace(ctx, name)
}
