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

// withOverlay builds a mirror, calls work with a command that runs in the mirror, and then removes the mirror.
func (p *Planner) withOverlay(ctx context.Context, overlay terraform.Overlay, work func(command) error) (err error) {
	if p.root == nil {
		return errOffline
	}
	if len(overlay.Files) == 0 && overlay.State == nil {
		return work(command{})
	}
	top := p.root.scratch.Path("mirror")
	defer func() { err = errors.Join(err, os.RemoveAll(top)) }()
	c, err := buildMirror(p.snapshot, overlay, top)
	if err != nil {
		return fmt.Errorf("making a temporary copy of the root module: %w", err)
	}
	if overlay.State != nil && len(overlay.State.Raw) > 0 {
		// The state is pushed instead of written, so that OpenTofu encrypts it like the real state.
		push := c
		push.args, push.stdin = append(p.root.withStaticVars("state", "push"), "-"), overlay.State.Raw
		if _, err := p.root.read(ctx, push); err != nil {
			return fmt.Errorf("making a temporary copy of the state: %w", err)
		}
	}
	return work(c)
}

// buildMirror builds the mirror of an overlay under top. It returns a command, with no arguments yet, that runs in
// the mirror.
func buildMirror(s *terraform.Snapshot, overlay terraform.Overlay, top string) (command, error) {
	m := newMirror(top)
	// If the root were only a link, "../" would lead from it to the real files.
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

// exposeModules makes the engine see the changed files of every module. The engine finds a module at the path in
// the module manifest. That path is absolute if the module is behind an absolute link or an absolute TF_DATA_DIR.
// In that case the mirror needs an edited manifest.
func exposeModules(s *terraform.Snapshot, m *mirror) error {
	m.expose(s.Dir)
	manifest := tfconfig.ReadManifest(s.DataDir)
	redirected := false
	for i, module := range manifest.Modules {
		dir := disk.Resolve(s.Dir, module.Dir)
		if !m.expose(dir) || !filepath.IsAbs(module.Dir) {
			continue
		}
		if usesPathModule(m, dir) {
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

// usesPathModule reports whether a module refers to path.module, whose value would differ in the mirror.
func usesPathModule(m *mirror, dir string) bool {
	// OpenTofu skips a .tf file if a .tofu file has the same name, so both engines' lists are needed.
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

// detachState puts the mirror on the default local backend, with no state. It also hides the record of the
// initialised backend. So if a backend block is missed, Terraform stops and asks for init.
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
