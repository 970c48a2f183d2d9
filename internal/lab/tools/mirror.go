package tools

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// The default registries of the two engines.
const (
	TerraformRegistry = "registry.terraform.io"
	OpenTofuRegistry  = "registry.opentofu.org"
)

// Mirror is a filesystem mirror of both provider sets, under both registries.
type Mirror struct{ Dir string }

// Config is a file for TF_CLI_CONFIG_FILE that makes this mirror the only source of providers.
func (m Mirror) Config() string { return filepath.Join(m.Dir, "terraformrc") }

// WriteConfig writes the file that [Mirror.Config] names.
func (m Mirror) WriteConfig() error {
	config := fmt.Sprintf("provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n",
		filepath.Join(m.Dir, "providers"))
	return os.WriteFile(m.Config(), []byte(config), 0o644)
}

// Package is the provider's directory in the mirror.
func (m Mirror) Package(registry string, p Provider) string {
	return filepath.Join(m.Dir, "providers", PackagePath(registry, p))
}

// PackagePath is a provider's place below a mirror or .terraform/providers.
func PackagePath(registry string, p Provider) string {
	return filepath.Join(registry, p.Namespace, p.Name, p.Version, Platform)
}

// Mirror returns the mirror of the providers as they were released.
func (c Cache) Mirror(ctx context.Context) (Mirror, error) {
	return c.mirror(ctx, nil, func(_ string, _ Provider, released string) (string, error) { return released, nil })
}

// QuickMirror is like [Cache.Mirror], but starts the AWS provider through the
// quickschema program, which it builds from the directory source.
func (c Cache) QuickMirror(ctx context.Context, source string) (Mirror, error) {
	files, err := fs.Glob(os.DirFS(source), "*.go")
	if err != nil {
		return Mirror{}, err
	}
	var code []byte
	for _, name := range files {
		text, err := os.ReadFile(filepath.Join(source, name))
		if err != nil {
			return Mirror{}, err
		}
		code = append(code, text...)
	}
	return c.mirror(ctx, code, func(mirror string, p Provider, released string) (string, error) {
		if p.Name != "aws" {
			return released, nil
		}
		return wrap(ctx, source, filepath.Join(mirror, p.Name+"-"+p.Version), released)
	})
}

// mirror links the package that choose returns for each provider into a directory. The directory is named after the
// pinned versions and the variant, so that checkouts that differ in either do not disturb each other.
func (c Cache) mirror(
	ctx context.Context, variant []byte, choose func(mirror string, p Provider, released string) (string, error),
) (Mirror, error) {
	providers := slices.Clone(CurrentProviders)
	for _, p := range OldProviders {
		if !slices.Contains(providers, p) {
			providers = append(providers, p)
		}
	}
	sum := sha256.Sum256(fmt.Append(variant, providers))
	dir, err := c.once(fmt.Sprintf("mirror-%x", sum[:4]), func(dir string) error {
		m := Mirror{dir}
		for _, p := range providers {
			released, err := c.Provider(ctx, p)
			if err != nil {
				return err
			}
			target, err := choose(dir, p, released)
			if err != nil {
				return err
			}
			for _, registry := range []string{TerraformRegistry, OpenTofuRegistry} {
				if err := Link(target, m.Package(registry, p)); err != nil {
					return err
				}
			}
		}
		return m.WriteConfig()
	})
	return Mirror{dir}, err
}

// wrap makes, below dir, a provider package that runs the released one through quickschema.
func wrap(ctx context.Context, source, dir, released string) (string, error) {
	found, err := fs.Glob(os.DirFS(released), "terraform-provider-*")
	if err != nil || len(found) != 1 {
		return "", fmt.Errorf("%s does not contain exactly one provider", released)
	}
	program := filepath.Join(dir, "quickschema")
	build := exec.CommandContext(ctx, "go", "build", "-o", program, ".")
	build.Dir = source
	if err := run(build); err != nil {
		return "", err
	}
	pkg := filepath.Join(dir, "package")
	return pkg, WriteScript(filepath.Join(pkg, found[0]),
		"exec "+Quote(program)+" "+Quote(dir)+" "+Quote(filepath.Join(released, found[0])))
}

// Quote makes text one word for a POSIX shell.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
