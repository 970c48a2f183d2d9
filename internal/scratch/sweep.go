package scratch

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"tfrepair/internal/progress"
)

// AwaitOrphans waits until no Terraform that a killed run left working on the
// root is still alive. Until then, the state is not what it is going to be.
func AwaitOrphans(ctx context.Context, root string) error {
	for said := false; slices.Contains(sweep(), root); said = true {
		if !said {
			progress.Say(ctx, progress.Waiting, "waiting for the Terraform that an interrupted tfrepair left running")
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(100 * time.Millisecond):
		}
	}
	return nil
}

// sweep removes the directories of dead runs, and returns the roots of those
// that must stay because their child still lives. Failures are left to the
// next sweep: they are other users' directories, or races with other sweeps.
func sweep() (busy []string) {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		dir := filepath.Join(os.TempDir(), entry.Name())
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		ifFree(filepath.Join(dir, ownerFile), func() {
			if !ifFree(filepath.Join(dir, outputFile), func() { _ = os.RemoveAll(dir) }) {
				root, _ := os.ReadFile(filepath.Join(dir, rootFile))
				busy = append(busy, string(root))
			}
		})
	}
	return busy
}

// ifFree runs do, unless a live process holds the file's lock.
func ifFree(path string, do func()) bool {
	lock := flock.New(path)
	defer func() { _ = lock.Close() }()
	free, _ := lock.TryRLock()
	if free {
		do()
	}
	return free
}
