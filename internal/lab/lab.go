// Package lab breaks real Terraform stacks, so that tests, the demo and the benchmark can watch tfrepair repair them.
// It is never linked into tfrepair.
//
// A test starts the servers it needs, makes a stack that is wired to them, and
// runs the built binary:
//
//	vault := lab.StartVault(t)
//	stack := lab.NewStack(t, lab.Case("vault/jwt-half-created"), vault)
//	lab.HalfMakeMount(stack, vault)
//	stack.Check().Want(2, "vault-mount-orphaned:"+lab.JWTMount)
//
// Everything listens on loopback and ends with the test. A helper that cannot do its job fails the test, so no helper
// returns an error.
package lab

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"tfrepair/internal/lab/tools"
)

// T is the part of [testing.TB] that the lab uses, which lets programs use it too.
type T interface {
	Helper()
	Context() context.Context
	Cleanup(func())
	Fatalf(format string, args ...any)
	Skipf(format string, args ...any)
}

// startDir is read before any test can change directory.
var startDir, _ = os.Getwd()

// Checkout returns a path below the top of the repository.
func Checkout(t T, elem ...string) string {
	t.Helper()
	for dir := startDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.Join(append([]string{dir}, elem...)...)
		}
	}
	t.Fatalf("%s is not inside a checkout of tfrepair", startDir)
	return ""
}

// Tool returns the path of a pinned program, and installs it on first use. If the installation fails, the test is
// skipped, or fails if CI=true.
func Tool(t T, tool tools.Tool) string {
	t.Helper()
	path, err := cache(t).Path(t.Context(), tool)
	require(t, err)
	return path
}

// Provider is like [Tool], and returns the directory of an unmodified provider release.
func Provider(t T, p tools.Provider) string {
	t.Helper()
	dir, err := cache(t).Provider(t.Context(), p)
	require(t, err)
	return dir
}

var userCache = sync.OnceValues(tools.UserCache)

func cache(t T) tools.Cache {
	t.Helper()
	skipIfShort(t)
	c, err := userCache()
	check(t, err)
	return c
}

func skipIfShort(t T) {
	t.Helper()
	if testing.Testing() && testing.Short() {
		t.Skipf("needs tools, which -short does not use")
	}
}

// require is like check, for an error that may only mean that a tool is missing.
func require(t T, err error) {
	t.Helper()
	if _, missing := errors.AsType[*tools.MissingError](err); missing && os.Getenv("CI") != "true" {
		t.Skipf("%v", err)
	}
	check(t, err)
}

func check(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// patience limits every wait. It is long so that tests do not fail on a busy machine.
const patience = 3 * time.Minute

// Eventually waits until a condition is true, and fails the test if that takes too long.
func Eventually(t T, what string, condition func() bool) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for pause := 10 * time.Millisecond; !condition(); pause = min(pause*3/2, 200*time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
		check(t, t.Context().Err())
		time.Sleep(pause)
	}
}

// tempDir returns a directory with a shorter path than t.TempDir: providers create Unix sockets below it, and a
// socket's path is limited to about 100 bytes.
func tempDir(t T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "lab")
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	resolved, err := filepath.EvalSymlinks(dir)
	check(t, err)
	return resolved
}
