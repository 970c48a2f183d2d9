package tools

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/hashicorp/hc-install/product"
)

// download installs one of HashiCorp's programs from its release site.
func (c Cache) download(ctx context.Context, tool Tool, prefix string) error {
	released, ok := map[string]product.Product{"terraform": product.Terraform, "vault": product.Vault}[tool.Package]
	if !ok {
		return errors.New("the tool comes from conda-forge, and micromamba is not on PATH")
	}
	bin := filepath.Join(prefix, "bin")
	if err := os.MkdirAll(bin, 0o755); err != nil {
		return err
	}
	_, err := c.Releases.Unpack(ctx, released, tool.Version, bin)
	return err
}

// downloadProvider has Terraform fetch and verify the provider in the scratch
// directory work, and unpacks it into dir.
func (c Cache) downloadProvider(ctx context.Context, p Provider, work, dir string) error {
	terraform, err := c.Path(ctx, Terraform)
	if err != nil {
		return err
	}
	work = filepath.Join(work, "download")
	if err := os.MkdirAll(work, 0o755); err != nil {
		return err
	}
	defer os.RemoveAll(work)
	config := fmt.Sprintf("terraform {\n  required_providers {\n    %s = { source = %q, version = %q }\n  }\n}\n",
		p.Name, p.Source(), p.Version)
	if err := os.WriteFile(filepath.Join(work, "main.tf"), []byte(config), 0o644); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, terraform, "providers", "mirror", "-no-color", "packed")
	cmd.Dir = work
	cmd.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1")
	if c.Registry != "" {
		cmd.Env = append(cmd.Env, "TF_CLI_CONFIG_FILE="+c.Registry)
	}
	if err := run(cmd); err != nil {
		return err
	}
	name := fmt.Sprintf("terraform-provider-%s_%s_%s.zip", p.Name, p.Version, Platform)
	archive, err := zip.OpenReader(filepath.Join(work, "packed", TerraformRegistry, p.Namespace, p.Name, name))
	if err != nil {
		return err
	}
	defer archive.Close()
	return os.CopyFS(dir, archive)
}
