package terraform

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"

	"tfrepair/internal/hcledit"
)

// A Shadow is a what-if of the root module: a temporary directory of links to
// the real files, in which some files differ. Nothing is ever put in the
// project, so nothing can be left there. The zero Shadow is the root itself.
type Shadow struct {
	// Files replaces or adds files, named relative to the root module.
	Files map[string][]byte
	// State, if set, stands in for the real one, which the shadow then cannot
	// reach. A plan made with it must not be applied.
	State *State
}

// Append adds text to the end of one of the shadow's own files.
func (sh *Shadow) Append(file, text string) {
	if sh.Files == nil {
		sh.Files = map[string][]byte{}
	}
	sh.Files[file] = append(sh.Files[file], text...)
}

// Declare adds blocks, such as import or moved, to the root module.
func (sh *Shadow) Declare(blocks ...hcledit.Block) error {
	for _, block := range blocks {
		text, err := block.Text()
		if err != nil {
			return err
		}
		sh.Append("tfrepair_shadow.tf", text)
	}
	return nil
}

// SetLifecycle overrides one lifecycle argument, such as "ignore_changes = all",
// in the block that declares the instance.
func (sh *Shadow) SetLifecycle(config *Config, addr Address, argument string) {
	if config.Resource(addr) == nil {
		return
	}
	// Override files apply in order of name, and the last one wins.
	file := path.Join(config.Module(addr.Module).Dir, "zzzz_tfrepair_override.tf")
	text := fmt.Sprintf("resource %q %q {\n  lifecycle {\n    %s\n  }\n}\n", addr.Type, addr.Name, argument)
	if !bytes.Contains(sh.Files[file], []byte(text)) {
		sh.Append(file, text)
	}
}

// inShadow builds the shadow, calls work with the command that runs in it, and
// removes it again.
func (s *Snapshot) inShadow(ctx context.Context, shadow Shadow, work func(command) error) (err error) {
	if s.root == nil {
		return errReplayed
	}
	if len(shadow.Files) == 0 && shadow.State == nil {
		return work(command{})
	}
	top := s.root.scratch.Path("shadow")
	defer func() { err = errors.Join(err, os.RemoveAll(top)) }()
	c, err := s.buildShadow(top, shadow)
	if err != nil {
		return fmt.Errorf("making a temporary copy of the root module: %w", err)
	}
	if shadow.State != nil && len(shadow.State.Raw) > 0 {
		// Pushed, not written, so that OpenTofu encrypts it as it does the real one.
		push := c
		push.args, push.stdin = append(s.root.withStaticVars("state", "push"), "-"), shadow.State.Raw
		if _, err := s.root.read(ctx, push); err != nil {
			return fmt.Errorf("making a temporary copy of the state: %w", err)
		}
	}
	return work(c)
}

func (s *Snapshot) buildShadow(top string, shadow Shadow) (command, error) {
	tree := overlay{}
	for file, content := range shadow.Files {
		// Only in a module that is reached by an absolute path does the real file
		// win. The guard then sees a plan that does more than was declared.
		tree[resolve(s.Dir, file)] = content
	}
	c := command{chdir: within(top, s.Dir), env: Env{"TF_DATA_DIR=" + s.DataDir}}
	if shadow.State != nil {
		if err := s.detachState(tree); err != nil {
			return c, err
		}
		c.env = Env{"TF_DATA_DIR=" + within(top, s.DataDir), "TF_WORKSPACE=" + s.Workspace}
	}
	if err := tree.build(top); err != nil {
		return c, err
	}
	if shadow.State != nil && s.Workspace != "default" {
		return c, os.MkdirAll(filepath.Join(c.chdir, "terraform.tfstate.d", s.Workspace), 0o700)
	}
	return c, nil
}

// detachState leaves the shadow on the default local backend with no state.
// Should a backend block be missed, Terraform stops and asks for init, because
// the record of the initialised backend is hidden too.
func (s *Snapshot) detachState(tree overlay) error {
	for _, name := range []string{"terraform.tfstate", "terraform.tfstate.backup", "terraform.tfstate.d", ".terraform.tfstate.lock.info"} {
		tree[filepath.Join(s.Dir, name)] = nil
	}
	tree[filepath.Join(s.DataDir, "terraform.tfstate")] = nil
	for _, block := range s.Config.Root.backends {
		file := resolve(s.Dir, block.Filename)
		source, edited := tree[file]
		var err error
		if !edited {
			source, err = os.ReadFile(file)
		}
		if err == nil {
			tree[file], err = withoutBackend(source, file)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func withoutBackend(source []byte, name string) ([]byte, error) {
	if strings.HasSuffix(name, ".json") {
		return withoutJSONBackend(source)
	}
	module := newModuleConfig("")
	module.addFile(source, name)
	source = bytes.Clone(source)
	for _, block := range module.backends {
		for i := block.Start.Byte; i < block.End.Byte; i++ {
			if source[i] != '\n' {
				source[i] = ' '
			}
		}
	}
	return source, nil
}

func withoutJSONBackend(source []byte) (_ []byte, err error) {
	var file, settings map[string]json.RawMessage
	if err := json.Unmarshal(source, &file); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(file["terraform"], &settings); err != nil {
		return nil, err
	}
	maps.DeleteFunc(settings, func(name string, _ json.RawMessage) bool { return name == "backend" || name == "cloud" })
	if file["terraform"], err = json.Marshal(settings); err != nil {
		return nil, err
	}
	return json.Marshal(file)
}

// Clone returns a shadow that can be added to without changing this one.
func (sh *Shadow) Clone() Shadow {
	clone := Shadow{Files: map[string][]byte{}, State: sh.State}
	for file, content := range sh.Files {
		clone.Files[file] = bytes.Clone(content)
	}
	return clone
}
