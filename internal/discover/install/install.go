// Package install downloads a Terraform release into the user's cache, on request.
package install

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/hashicorp/hc-install/product"

	"tfrepair/internal/refusal"
)

// The reasons for which a release is not installed.
const (
	ErrInexactVersion refusal.Reason = "the version is not an exact one"
	ErrBadMirror      refusal.Reason = "the mirror is not a URL"
	ErrUnavailable    refusal.Reason = "the release cannot be fetched or verified"
	ErrChecksum       refusal.Reason = "the archive does not match its checksum"
	ErrCutShort       refusal.Reason = "the download was interrupted"
	ErrWrongBinary    refusal.Reason = "the archive does not contain that release"
)

var exactVersion = regexp.MustCompile(`^[1-9]\d{0,3}(\.(0|[1-9]\d{0,3})){2}(-[0-9a-z]+)?$`)

// Terraform returns the path of that release of Terraform in the user's cache. If it
// is not there yet, it calls downloading and fetches it from the source.
//
// Every binary in the cache has been verified, and has been run once. Concurrent callers wait for
// one download.
func Terraform(ctx context.Context, version string, from Source, downloading func()) (string, error) {
	version = strings.TrimPrefix(version, "v")
	if !exactVersion.MatchString(version) {
		return "", ErrInexactVersion.Errorf(
			"cannot install Terraform %q: give an exact version, 1.0.0 or later, such as 1.15.5",
			version)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("installing Terraform %s: %w", version, err)
	}
	dir := filepath.Join(cache, "tfrepair", "terraform", version)
	path := filepath.Join(dir, product.Terraform.BinaryName())
	err = once(ctx, path, func(staging string) error {
		downloading()
		staged, err := from.Unpack(ctx, product.Terraform, version, staging)
		if err != nil {
			return err
		}
		return confirm(ctx, staged, version)
	})
	if err != nil {
		return "", fmt.Errorf("installing Terraform %s: %w", version, err)
	}
	return path, nil
}

// once creates path's directory, unless path exists, by renaming a new directory
// that fill has filled.
func once(ctx context.Context, path string, fill func(staging string) error) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	dir := filepath.Dir(path)
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return err
	}
	lock := flock.New(dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}

	// While this process has the lock, either directory can only be left over from a killed run or a cache cleaner.
	staging := dir + ".partial"
	if err := errors.Join(os.RemoveAll(dir), os.RemoveAll(staging), os.Mkdir(staging, 0o700)); err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	if err := fill(staging); err != nil {
		return err
	}
	return os.Rename(staging, dir)
}

// confirm runs the binary. That catches a failure to unpack it, which hc-install
// does not report, and a mirror that serves a signed release under another version's name.
func confirm(ctx context.Context, path, version string) error {
	cmd := exec.CommandContext(ctx, path, "version", "-json")
	cmd.Dir = filepath.Dir(path)
	cmd.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1", "TF_CLI_ARGS=", "TF_CLI_ARGS_version=")
	out, err := cmd.Output()
	if err != nil {
		return ErrWrongBinary.Errorf("the downloaded binary does not run: %w", err)
	}
	var reported struct {
		Version string `json:"terraform_version"`
	}
	if err := json.Unmarshal(out, &reported); err != nil {
		return ErrWrongBinary.Errorf("the downloaded binary does not report its version: %w", err)
	}
	if reported.Version != version {
		return ErrWrongBinary.Errorf("the downloaded binary is version %q", reported.Version)
	}
	return nil
}
