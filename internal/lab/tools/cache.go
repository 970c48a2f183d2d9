package tools

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"

	"tfrepair/internal/discover/install"
)

// Platform names this machine as Terraform's package layouts do.
const Platform = runtime.GOOS + "_" + runtime.GOARCH

// Cache is a directory of installed tools. Any number of processes may use one
// at the same time.
type Cache struct {
	Dir string

	// Micromamba is the path of micromamba. Without it Terraform, Vault and the
	// providers come from their publishers, and the other tools are missing.
	Micromamba string

	// Releases, and the CLI configuration file Registry, redirect the downloads from the publishers. They are empty
	// except in this package's tests.
	Releases install.Source
	Registry string
}

// UserCache is the cache that LAB_CACHE names, or else the one in the user's
// cache directory.
func UserCache() (Cache, error) {
	dir := os.Getenv("LAB_CACHE")
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return Cache{}, fmt.Errorf("finding a directory for the tools (set LAB_CACHE): %w", err)
		}
		dir = filepath.Join(base, "tfrepair-lab")
	}
	micromamba, _ := exec.LookPath("micromamba") // if it is missing, tools come from their publishers
	dir, err := filepath.Abs(dir)
	return Cache{Dir: dir, Micromamba: micromamba}, err
}

// Path returns the tool's executable, installing it first if need be. It fails
// with a [*MissingError].
func (c Cache) Path(ctx context.Context, tool Tool) (string, error) {
	prefix, err := c.install(ctx, tool, func(prefix string) error { return c.download(ctx, tool, prefix) })
	return filepath.Join(prefix, "bin", tool.Program), err
}

// Provider returns the directory that holds the provider's executable,
// installing it first if need be. It fails with a [*MissingError].
func (c Cache) Provider(ctx context.Context, p Provider) (string, error) {
	// conda-forge puts every provider under "hashicorp".
	dir := filepath.Join("plugins", TerraformRegistry, "hashicorp", p.Name, p.Version, Platform)
	prefix, err := c.install(ctx, p.tool(), func(prefix string) error {
		return c.downloadProvider(ctx, p, prefix, filepath.Join(prefix, dir))
	})
	return filepath.Join(prefix, dir), err
}

func (c Cache) install(ctx context.Context, tool Tool, download func(prefix string) error) (string, error) {
	prefix, err := c.once(tool.Package+"-"+tool.Version, func(prefix string) error {
		if fill := c.fromMakers(tool); fill != nil {
			return fill(ctx, prefix)
		}
		if c.Micromamba == "" {
			return download(prefix)
		}
		// Different tools share packages, which micromamba unpacks into a single cache.
		lock := flock.New(filepath.Join(c.Dir, "micromamba.lock"))
		if err := lock.Lock(); err != nil {
			return err
		}
		defer lock.Close()
		return run(exec.CommandContext(ctx, c.Micromamba, "create", "--quiet", "--yes", "--prefix", prefix,
			"--override-channels", "--channel", "conda-forge", tool.Package+"=="+tool.Version))
	})
	if err != nil {
		return "", &MissingError{tool, err}
	}
	return prefix, nil
}

// once calls fill to create the named directory, unless a process has already created it. A conda prefix cannot be
// renamed, so a marker file distinguishes a finished directory from an interrupted one.
func (c Cache) once(name string, fill func(dir string) error) (string, error) {
	dir := filepath.Join(c.Dir, name)
	marker := filepath.Join(dir, ".installed")
	if exists(marker) {
		return dir, nil
	}
	if err := os.MkdirAll(c.Dir, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	if exists(marker) {
		return dir, nil
	}
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	if err := fill(dir); err != nil {
		return "", err
	}
	return dir, os.WriteFile(marker, nil, 0o644)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func run(cmd *exec.Cmd) error {
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", filepath.Base(cmd.Path), err, out)
	}
	return nil
}
