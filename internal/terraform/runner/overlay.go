package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"tfrepair/internal/disk"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfconfig"
)

// withOverlay builds the mirror, calls work with the command that runs in it, and
// removes it again.
func (p *Planner) withOverlay(ctx context.Context, overlay terraform.Overlay, work func(command) error) (err error) {
	if p.root == nil {
		return errReplayed
	}
	if len(overlay.Files) == 0 && overlay.State == nil {
		return work(command{})
	}
	top := p.root.scratch.Path("overlay")
	defer func() { err = errors.Join(err, os.RemoveAll(top)) }()
	c, err := p.buildMirror(top, overlay)
	if err != nil {
		return fmt.Errorf("making a temporary copy of the root module: %w", err)
	}
	if overlay.State != nil && len(overlay.State.Raw) > 0 {
		// Pushed, not written, so that OpenTofu encrypts it as it does the real one.
		push := c
		push.args, push.stdin = append(p.root.withStaticVars("state", "push"), "-"), overlay.State.Raw
		if _, err := p.root.read(ctx, push); err != nil {
			return fmt.Errorf("making a temporary copy of the state: %w", err)
		}
	}
	return work(c)
}

func (p *Planner) buildMirror(top string, overlay terraform.Overlay) (command, error) {
	tree := mirror{}
	for file, content := range overlay.Files {
		// Only in a module that is reached by an absolute path does the real file
		// win. The guard then sees a plan that does more than was declared.
		tree[disk.Resolve(p.snapshot.Dir, file)] = content
	}
	c := command{chdir: within(top, p.snapshot.Dir), env: terraform.Env{"TF_DATA_DIR=" + p.snapshot.DataDir}}
	if overlay.State != nil {
		if err := p.detachState(tree); err != nil {
			return c, err
		}
		c.env = terraform.Env{"TF_DATA_DIR=" + within(top, p.snapshot.DataDir), "TF_WORKSPACE=" + p.snapshot.Workspace}
	}
	if err := tree.build(top); err != nil {
		return c, err
	}
	if overlay.State != nil && p.snapshot.Workspace != "default" {
		return c, os.MkdirAll(filepath.Join(c.chdir, "terraform.tfstate.d", p.snapshot.Workspace), 0o700)
	}
	return c, nil
}

// detachState leaves the mirror on the default local backend with no state.
// Should a backend block be missed, Terraform stops and asks for init, because
// the record of the initialised backend is hidden too.
func (p *Planner) detachState(tree mirror) error {
	for _, name := range []string{"terraform.tfstate", "terraform.tfstate.backup", "terraform.tfstate.d", ".terraform.tfstate.lock.info"} {
		tree[filepath.Join(p.snapshot.Dir, name)] = nil
	}
	tree[filepath.Join(p.snapshot.DataDir, "terraform.tfstate")] = nil
	for _, name := range p.snapshot.Config.Root.BackendFiles() {
		file := disk.Resolve(p.snapshot.Dir, name)
		source, edited := tree[file]
		var err error
		if !edited {
			source, err = os.ReadFile(file)
		}
		if err == nil {
			tree[file], err = tfconfig.WithoutBackend(source, file)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
