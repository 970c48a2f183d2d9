package statefile

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tfrepair/internal/backend"
	"tfrepair/internal/detect"
)

// A lock is what is known of the state's lock.
type lock struct {
	backend.Lock
	logged bool // it was seen only in the log, and may have been released since
}

// readLock returns the state's lock, or nil if there is none, without taking it.
// Where the backend does not say, the log may.
func readLock(ctx context.Context, pass *detect.Pass) (*lock, error) {
	store := pass.OpenBackend()
	held, err := store.Lock(ctx)
	switch {
	case held != nil:
		// GitLab hides the ID. The log's is safe to offer, since there the release first checks it.
		if logged := loggedLock(pass); held.ID == "" && logged != nil && store.Traits().UnlockIgnoresID {
			held.ID = logged.ID
		}
		return &lock{Lock: *held}, nil
	case err == nil:
		return nil, nil
	case errors.Is(err, errors.ErrUnsupported):
		return loggedLock(pass), nil
	}
	return loggedLock(pass), err
}

const lockFailure = "Error acquiring the state lock"

// loggedLock returns the last lock that the logged run met.
func loggedLock(pass *detect.Pass) *lock {
	for _, d := range slices.Backward(pass.LoggedErrors().Mentioning(lockFailure)) {
		held := pass.OpenBackend().Traits().LockIn(d.Text())
		if held != nil && !slices.Contains(pass.Released, held.ID) {
			return &lock{Lock: *held, logged: true}
		}
	}
	return nil
}

// lockingCommands are those that hold the lock for long enough to be met.
var lockingCommands = []string{"apply", "destroy", "plan", "refresh", "import", "console"}

// runningIn returns the ID of a process that may hold the lock of the root in
// dir, or 0. Only systems with /proc can tell.
func runningIn(dir string) int {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		if cwd, _ := os.Readlink(filepath.Join(process, "cwd")); cwd != dir {
			continue
		}
		line, _ := os.ReadFile(filepath.Join(process, "cmdline"))
		args := strings.Split(string(line), "\x00")
		program := filepath.Base(args[0])
		isEngine := strings.HasPrefix(program, "terraform") || strings.HasPrefix(program, "tofu")
		locks := slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(lockingCommands, arg) })
		if isEngine && locks && !slices.Contains(args, "-lock=false") {
			pid, _ := strconv.Atoi(filepath.Base(process))
			return pid
		}
	}
	return 0
}
