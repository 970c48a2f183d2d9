package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"

	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfstate"
)

// Workspaces lists the backend's workspaces.
func (r *Root) Workspaces(ctx context.Context) ([]string, error) {
	return ask(ctx, r, question[[]string]{
		command: command{args: []string{"workspace", "list"}},
		library: func(ctx context.Context, tf *tfexec.Terraform) ([]string, error) {
			// The library's own list also has each word that stands alone on a line of a warning.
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

// confirmWorkspace exists because Terraform creates a workspace that it is
// asked to plan in, so a typing mistake would plan to create everything.
func (r *Root) confirmWorkspace(ctx context.Context) error {
	if r.confirmed || r.Workspace == "default" {
		return nil
	}
	names, err := r.Workspaces(ctx)
	var failed *tfdiags.CommandError
	switch {
	case errors.As(err, &failed) && len(failed.Diagnostics.Mentioning("init", "Init")) > 0:
		return nil // the plan stops at the same point, and is diagnosed
	case err != nil:
		return fmt.Errorf("checking that workspace %q exists: %w", r.Workspace, err)
	case !slices.Contains(names, r.Workspace):
		return fmt.Errorf("workspace %q does not exist; there are: %s", r.Workspace, strings.Join(names, ", "))
	}
	r.confirmed = true
	return nil
}

// OtherWorkspaces lists the backend's workspaces but for the root's own.
func (p *Planner) OtherWorkspaces(ctx context.Context) ([]string, error) {
	names, err := p.root.Workspaces(ctx)
	failed, _ := errors.AsType[*tfdiags.CommandError](err)
	switch {
	case failed != nil && len(failed.Diagnostics.Mentioning("workspaces not supported")) > 0:
		return nil, nil
	case len(names) == 1 && p.snapshot.OpenBackend().Traits().MayRunRemotely:
		return nil, nil // a cloud block that names its workspace, which need not be the selected name
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == p.root.Workspace }), err
}

// PullWorkspace is PullState for one of OtherWorkspaces. The selection stays as it is.
func (r *Root) PullWorkspace(ctx context.Context, name string) (*tfstate.State, error) {
	env := r.gcEnv().With("TF_WORKSPACE=" + name)
	out, err := r.read(ctx, command{args: r.withStaticVars("state", "pull"), env: env})
	if err != nil {
		return nil, err
	}
	return tfstate.Parse(out)
}
