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

// AwaitOrphans waits for every Terraform process that a killed run left running in the root. The state may still change
// until these processes exit.
func AwaitOrphans(ctx context.Context, root string) error {
	for said := false; slices.Contains(sweep(), root); said = true {
		if !said {
			progress.Say(ctx, progress.Waiting,
				"waiting for the Terraform process that an interrupted tfrepair left running")
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(100 * time.Millisecond):
		}
	}
	return nil
}

// sweep removes the directories of runs that have ended. It keeps a directory whose child process is still running, and
// returns the roots of such directories. It ignores failures, which come from other users' directories or from races
// with other sweeps.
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
