package lab

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"
)

var built struct {
	sync.Once
	path string
	err  error
}

// Binary returns the path of tfrepair: the file that LAB_BINARY names, or else bin/lab/tfrepair, which Binary rebuilds
// once in each process.
func Binary(t T) string {
	t.Helper()
	skipIfShort(t)
	if path := os.Getenv("LAB_BINARY"); path != "" {
		return path
	}
	top := Checkout(t)
	built.Do(func() {
		built.path = filepath.Join(top, "bin", "lab", "tfrepair")
		built.err = build(top, built.path)
	})
	check(t, built.err)
	return built.path
}

func build(top, path string) error {
	for _, dir := range []string{"cmd", "internal"} {
		if err := watch(filepath.Join(top, dir)); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	cmd := exec.Command("go", "build", "-ldflags=-s -w", "-o", path, "./cmd/tfrepair")
	cmd.Dir = top
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("building tfrepair: %w\n%s", err, out)
	}
	return nil
}

// watch accesses the binary's source files. The go command records which files a test accesses. Without this, it would
// report a cached pass for a binary that has changed.
func watch(dir string) error {
	return filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err == nil && !strings.HasSuffix(path, "_test.go") {
			_, err = os.Lstat(path)
		}
		return err
	})
}
