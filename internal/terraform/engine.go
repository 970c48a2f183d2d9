package terraform

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/hashicorp/go-version"
)

// The names of the engines.
const (
	Terraform = "terraform"
	OpenTofu  = "opentofu"
)

// An Engine is the program that runs the configuration.
type Engine struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// IsOpenTofu reports whether the engine is OpenTofu.
func (e Engine) IsOpenTofu() bool { return e.Name == OpenTofu }

// Command returns the program's usual name, for commands that people will read.
func (e Engine) Command() string {
	if e.IsOpenTofu() {
		return "tofu"
	}
	return Terraform
}

// String returns the name and the version.
func (e Engine) String() string { return e.Name + " " + e.Version }

// AtLeast compares the version, which counts differently for each engine.
func (e Engine) AtLeast(least string) bool {
	have, err := version.NewVersion(e.Version)
	return err == nil && have.Core().GreaterThanOrEqual(version.Must(version.NewVersion(least)))
}

// HasImportBlocks reports whether an import can be planned.
func (e Engine) HasImportBlocks() bool { return e.AtLeast("1.5") }

// HasMovedBlocks reports whether a rename can be planned.
func (e Engine) HasMovedBlocks() bool { return e.AtLeast("1.1") }

// findBinary does not resolve symlinks: a version manager's shim picks the
// version by the name it is called by and the directory it runs in.
func findBinary(named, dir string, env Env) (string, error) {
	if named == "" {
		named = env.Get("TG_CTX_TF_PATH")
	}
	if named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fmt.Errorf("cannot run %s: %w; name a Terraform or OpenTofu binary with --terraform-bin", named, errors.Unwrap(err))
		}
		return filepath.Abs(path)
	}
	names := []string{"terraform", "tofu"}
	if lock, _ := os.ReadFile(filepath.Join(dir, lockFile)); bytes.Contains(lock, []byte(`"registry.opentofu.org/`)) {
		names = []string{"tofu", "terraform"}
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", errors.New("neither terraform nor tofu is on PATH; install one, name it with --terraform-bin, or fetch one with --terraform-version")
}

func (r *Root) identify(ctx context.Context) (Engine, error) {
	out, err := r.read(ctx, command{args: []string{"version", "-json"}})
	if err != nil {
		return Engine{}, fmt.Errorf("%s does not run: %w", r.binary, err)
	}
	var doc struct {
		Version string `json:"terraform_version"`
		// Only Terraform checks for updates. OpenTofu gives no other sign.
		Outdated *bool `json:"terraform_outdated"`
	}
	if json.Unmarshal(out, &doc) != nil || doc.Version == "" {
		return Engine{}, fmt.Errorf("%s is not Terraform 1.0 or later, nor OpenTofu; name another binary with --terraform-bin", r.binary)
	}
	engine := Engine{Terraform, doc.Version}
	if doc.Outdated == nil || strings.Contains(filepath.Base(r.binary), "tofu") {
		engine.Name = OpenTofu
	}
	if !engine.AtLeast("1.0") {
		return Engine{}, fmt.Errorf("%s is too old: tfrepair needs 1.0 or later; name another binary with --terraform-bin", engine)
	}
	return engine, nil
}
