package runner

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"

	"tfrepair/internal/refusal"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfconfig"
)

// The reasons for which a root cannot be opened.
const (
	ErrNotARoot     refusal.Reason = "the directory is not a root module"
	ErrNoEngine     refusal.Reason = "there is no Terraform or OpenTofu binary to run"
	ErrNotAnEngine  refusal.Reason = "the program is not Terraform or OpenTofu"
	ErrEngineTooOld refusal.Reason = "the version of Terraform is too old"
)

// findBinary does not resolve symlinks, because a version manager's shim chooses the version from the name that it
// is called by and the directory that it runs in.
func findBinary(named, dir string, env terraform.Env) (string, error) {
	if named == "" {
		named = env.Get("TG_CTX_TF_PATH")
	}
	if named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", ErrNoEngine.Errorf("cannot run %s: %w; name a Terraform or OpenTofu binary with --terraform-bin",
				named, errors.Unwrap(err))
		}
		return filepath.Abs(path)
	}
	names := []string{"terraform", "tofu"}
	lock, _ := os.ReadFile(filepath.Join(dir, tfconfig.LockFile))
	if bytes.Contains(lock, []byte(`"registry.opentofu.org/`)) {
		names = []string{"tofu", "terraform"}
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", ErrNoEngine.Errorf("neither terraform nor tofu is on PATH; " +
		"install one, name it with --terraform-bin, or fetch one with --terraform-version")
}

// versionJSON is the output of `version -json`, with a field that terraform-exec drops.
type versionJSON struct {
	Version string `json:"terraform_version"`
	// Platform differs from tfrepair's platform if either program runs under emulation.
	Platform string `json:"platform"`
	// Only Terraform has this field. Nothing else in the output distinguishes OpenTofu from Terraform.
	Outdated *bool `json:"terraform_outdated"`
}

// parseVersion leaves the version empty if the output is not the expected JSON.
func parseVersion(stdout []byte) (doc versionJSON, _ error) {
	_ = json.Unmarshal(stdout, &doc)
	return doc, nil
}

var versionQuestion = question[versionJSON]{
	command: command{args: []string{"version", "-json"}},
	library: func(ctx context.Context, tf *tfexec.Terraform) (versionJSON, error) {
		var stdout bytes.Buffer
		tf.SetStdout(&stdout)
		// If the library cannot parse the output, identify reports the problem.
		if _, _, err := tf.Version(ctx, true); isExit(err) || errors.As(err, new(*os.PathError)) {
			return versionJSON{}, err
		}
		return parseVersion(stdout.Bytes())
	},
	parse: parseVersion,
}

func (r *Root) identify(ctx context.Context) (terraform.Engine, error) {
	const another = "name another binary with --terraform-bin"
	doc, err := ask(ctx, r, versionQuestion)
	if err != nil {
		return terraform.Engine{}, ErrNotAnEngine.Errorf("%s does not run: %w", r.binary, err)
	}
	if doc.Version == "" {
		return terraform.Engine{},
			ErrNotAnEngine.Errorf("%s is neither Terraform 1.0 or later nor OpenTofu; %s", r.binary, another)
	}
	r.platform = doc.Platform
	engine := terraform.Engine{Name: terraform.Terraform, Version: doc.Version}
	if doc.Outdated == nil || strings.Contains(filepath.Base(r.binary), "tofu") {
		engine.Name = terraform.OpenTofu
	}
	if !engine.AtLeast("1.0") {
		return terraform.Engine{},
			ErrEngineTooOld.Errorf("%s is too old: tfrepair needs 1.0 or later; %s", engine, another)
	}
	return engine, nil
}
