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

// A lock is the known information about the state's lock.
type lock struct {
	backend.Lock
	logged bool // it was seen only in the log, and may have been released since
}

// readLock returns the state's lock without taking it, or nil if there is none. If
// the backend cannot be asked, it uses the lock in the log.
func readLock(ctx context.Context, pass *detect.Pass) (*lock, error) {
	store := pass.OpenBackend()
	held, err := store.Lock(ctx)
	switch {
	case held != nil:
		// GitLab hides the ID. The ID from the log is safe to offer, because the unlock step checks it first.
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

// loggedLock returns the last lock on which the logged run failed.
func loggedLock(pass *detect.Pass) *lock {
	for _, d := range slices.Backward(pass.LoggedErrors().Mentioning(lockFailure)) {
		held := pass.OpenBackend().Traits().LockIn(d.Text())
		if held != nil && !slices.Contains(pass.Released, held.ID) {
			return &lock{Lock: *held, logged: true}
		}
	}
	return nil
}

// lockingCommands are the commands that hold the lock for long enough to block another run.
var lockingCommands = []string{"apply", "destroy", "plan", "refresh", "import", "console"}

// runningIn returns the ID of a process that may hold the lock of the root in dir,
// or 0. It works only on systems that have /proc.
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
