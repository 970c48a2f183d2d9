package statefile

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"tfrepair/internal/detect"
	"tfrepair/internal/service/awsapi"
)

// A lock is Terraform's record of who holds a state. Any field may be missing.
type lock struct {
	ID, Operation, Who, Version string
	Created                     time.Time

	pid    int  // of the holder, if it runs on this machine
	logged bool // it was seen only in the log, and may have been released since
}

// readLock returns the state's lock, or nil if there is none, without taking it.
func readLock(ctx context.Context, pass *detect.Pass) (*lock, error) {
	switch pass.Backend.Type {
	case "local":
		return localLock(pass.Backend.StateFile)
	case "s3":
		record, err := awsapi.NewBackend(pass.Backend.Settings, pass.Workspace, pass.Getenv).Lock(ctx)
		if record != nil {
			return parseLock(record), nil
		}
		if err == nil {
			return nil, nil
		}
		return loggedLock(pass), err
	}
	return loggedLock(pass), nil
}

func parseLock(record []byte) *lock {
	var l lock
	_ = json.Unmarshal(record, &l) // a record that cannot be read locks the state all the same
	return &l
}

// localLock goes by the kernel's lock. The file that describes it outlives a
// killed holder, and is harmless.
func localLock(stateFile string) (*lock, error) {
	file, err := os.Open(stateFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	pid, held, err := fileHolder(file)
	if !held {
		return nil, err
	}
	dir, name := filepath.Split(stateFile)
	record, _ := os.ReadFile(filepath.Join(dir, "."+strings.TrimPrefix(name, ".")+".lock.info"))
	l := parseLock(record)
	l.pid = pid
	return l, nil
}

const lockFailure = "Error acquiring the state lock"

// lockInfo matches the record in a diagnostic that was put on one line. The
// summary alone proves nothing: it also stands over a damaged local state.
var lockInfo = regexp.MustCompile(`Lock Info: ID: (\S*) ?Path: .*?Operation: (\S*) ?Who: (.*?) ?Version: (\S*) ?Created: (\S+ \S+ \S+)`)

// loggedLock returns the last lock that the logged run met.
func loggedLock(pass *detect.Pass) *lock {
	for _, d := range slices.Backward(pass.LoggedErrors().Mentioning(lockFailure)) {
		if m := lockInfo.FindStringSubmatch(d.Text()); m != nil && !slices.Contains(pass.Released, m[1]) {
			created, _ := time.Parse("2006-01-02 15:04:05 -0700", m[5])
			return &lock{ID: m[1], Operation: m[2], Who: m[3], Version: m[4], Created: created, logged: true}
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
