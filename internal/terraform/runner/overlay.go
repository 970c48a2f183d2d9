package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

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
	top := p.root.scratch.Path("mirror")
	defer func() { err = errors.Join(err, os.RemoveAll(top)) }()
	c, err := realise(p.snapshot, overlay, top)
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

// realise builds the mirror of an overlay under top, and returns the start of a
// command that runs in it.
func realise(s *terraform.Snapshot, overlay terraform.Overlay, top string) (command, error) {
	m := newMirror(top)
	// Were the root only a link, "../" would lead from it to the real files.
	m.enter(s.Dir)
	for file, content := range overlay.Files {
		if content == nil {
			m.hide(disk.Resolve(s.Dir, file))
		} else if err := m.write(disk.Resolve(s.Dir, file), content); err != nil {
			return command{}, err
		}
	}
	if overlay.State != nil {
		if err := detachState(s, m); err != nil {
			return command{}, err
		}
	}
	if err := exposeModules(s, m); err != nil {
		return command{}, err
	}
	dataDir := s.DataDir
	if m.dirs[resolved(dataDir)] {
		dataDir = m.locate(dataDir)
	}
	c := command{chdir: m.locate(s.Dir), mirror: m, env: terraform.Env{"TF_DATA_DIR=" + dataDir}}
	if err := m.build(); err != nil || overlay.State == nil {
		return c, err
	}
	c.env = c.env.With("TF_WORKSPACE=" + s.Workspace)
	if s.Workspace == "default" {
		return c, nil
	}
	return c, os.MkdirAll(filepath.Join(c.chdir, "terraform.tfstate.d", s.Workspace), 0o700)
}

// exposeModules leads the engine to the changed files of every module. It finds
// a module where the manifest says, which is an absolute path behind an absolute
// link or TF_DATA_DIR. The mirror then needs a manifest of its own.
func exposeModules(s *terraform.Snapshot, m *mirror) error {
	m.expose(s.Dir)
	manifest := tfconfig.ReadManifest(s.DataDir)
	redirected := false
	for i, module := range manifest.Modules {
		dir := disk.Resolve(s.Dir, module.Dir)
		if !m.expose(dir) || !filepath.IsAbs(module.Dir) {
			continue
		}
		if readsOwnPath(m, dir) {
			return fmt.Errorf("%w: the module in %s is loaded by its absolute path, and uses path.module",
				terraform.ErrOverlayHidden, dir)
		}
		manifest.Modules[i].Dir, redirected = m.locate(dir), true
	}
	if redirected {
		m.overwrite(tfconfig.ManifestFile(s.DataDir), manifest.JSON())
	}
	return nil
}

var pathModule = regexp.MustCompile(`\bpath\s*[.\[]\s*\\?"?module\b`)

// readsOwnPath reports whether moving a module could change its values.
func readsOwnPath(m *mirror, dir string) bool {
	// OpenTofu skips a .tf file that has a .tofu twin, so neither list holds the other.
	for _, name := range append(tfconfig.Files(dir, false), tfconfig.Files(dir, true)...) {
		if source, _ := m.read(filepath.Join(dir, name)); pathModule.Match(source) {
			return true
		}
	}
	return false
}

var localStateFiles = []string{
	"terraform.tfstate", "terraform.tfstate.backup", "terraform.tfstate.d", ".terraform.tfstate.lock.info",
}

// detachState leaves the mirror on the default local backend with no state.
// Should a backend block be missed, Terraform stops and asks for init, because
// the record of the initialised backend is hidden too.
func detachState(s *terraform.Snapshot, m *mirror) error {
	for _, name := range localStateFiles {
		m.hide(filepath.Join(s.Dir, name))
	}
	m.hide(filepath.Join(s.DataDir, "terraform.tfstate"))
	for _, name := range s.Config.Root.BackendFiles() {
		file := disk.Resolve(s.Dir, name)
		source, err := m.read(file)
		if err != nil {
			return err
		}
		source, err = tfconfig.WithoutBackend(source, file)
		if err != nil {
			return err
		}
		m.overwrite(file, source)
	}
	return nil
}
