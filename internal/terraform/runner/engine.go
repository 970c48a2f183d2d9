package runner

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

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfconfig"
)

// findBinary does not resolve symlinks: a version manager's shim picks the
// version by the name it is called by and the directory it runs in.
func findBinary(named, dir string, env terraform.Env) (string, error) {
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
	if lock, _ := os.ReadFile(filepath.Join(dir, tfconfig.LockFile)); bytes.Contains(lock, []byte(`"registry.opentofu.org/`)) {
		names = []string{"tofu", "terraform"}
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", errors.New("neither terraform nor tofu is on PATH; install one, name it with --terraform-bin, or fetch one with --terraform-version")
}

func (r *Root) identify(ctx context.Context) (terraform.Engine, error) {
	out, err := r.read(ctx, command{args: []string{"version", "-json"}})
	if err != nil {
		return terraform.Engine{}, fmt.Errorf("%s does not run: %w", r.binary, err)
	}
	var doc struct {
		Version string `json:"terraform_version"`
		// Only Terraform checks for updates. OpenTofu gives no other sign.
		Outdated *bool `json:"terraform_outdated"`
	}
	if json.Unmarshal(out, &doc) != nil || doc.Version == "" {
		return terraform.Engine{}, fmt.Errorf("%s is not Terraform 1.0 or later, nor OpenTofu; name another binary with --terraform-bin", r.binary)
	}
	engine := terraform.Engine{Name: terraform.Terraform, Version: doc.Version}
	if doc.Outdated == nil || strings.Contains(filepath.Base(r.binary), "tofu") {
		engine.Name = terraform.OpenTofu
	}
	if !engine.AtLeast("1.0") {
		return terraform.Engine{}, fmt.Errorf("%s is too old: tfrepair needs 1.0 or later; name another binary with --terraform-bin", engine)
	}
	return engine, nil
}
