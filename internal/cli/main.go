// Package cli is tfrepair's command line: flags, the choice of mode, signals and
// exit codes. Package repair decides what is wrong with a root, and which fixes may run.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"tfrepair/internal/parallel"
	"tfrepair/internal/progress"
	"tfrepair/internal/report"
)

// The exit codes.
const (
	exitClean       = 0
	exitFailure     = 1
	exitFindings    = 2
	exitInterrupted = 130
)

// errFindings ends a run with exit code 2. It is not printed, because the report lists the findings.
var errFindings = errors.New("findings are open")

// A program is one run of tfrepair.
type program struct {
	build          Build
	stdin          *os.File
	stdout, stderr *os.File
	progress       *progressPrinter
	// preparing is locked while Terragrunt runs, because a unit also initialises the units that it depends on.
	preparing sync.Mutex
	options
}

// Main runs tfrepair on the process's arguments and streams, and returns its exit code.
func Main(build Build) int {
	defer runtime.KeepAlive(tuneCollector())
	p := &program{build: build.completed(), stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	p.progress = newProgressPrinter(p.stderr, isTerminal(p.stderr), func() int { return columns(p.stderr) })
	ctx, stop := untilSignal(progress.With(context.Background(), p.progress.listen), func() {
		p.progress.note("stopping; any write in progress will be finished and saved first")
	})
	defer stop()
	err := parallel.Recover(func() error {
		command := p.command()
		command.SetArgs(withTwoDashes(os.Args[1:], command.Flags()))
		return command.ExecuteContext(ctx)
	})
	p.progress.pause()
	if ctx.Err() != nil {
		err = interruption(err)
	}
	code, message := exitCode(err)
	if message != "" {
		fmt.Fprintln(p.stderr, "tfrepair:", report.Defuse(message))
	}
	return code
}

// tuneCollector lets the heap grow between two garbage collections by about 40 MB plus 30% of the live data.
// Go's default is 100% of the live data, which costs CPU time on a small root module and memory on a large one.
// The 40 MB is 30% of the ballast, which is never written to and therefore takes no memory.
func tuneCollector() (ballast []byte) {
	if os.Getenv("GOGC") != "" {
		return nil
	}
	debug.SetGCPercent(30)
	return make([]byte, 128<<20)
}

var errInterrupted = errors.New("interrupted")

// interruption returns errInterrupted, with any other cause that err has. For example, the user must be told if
// the state could not be saved while the run was stopping.
func interruption(err error) error {
	if err == nil || errors.Is(err, errFindings) {
		return errInterrupted
	} else if errors.Is(err, errInterrupted) {
		return err
	}
	causes := slices.DeleteFunc(strings.Split(err.Error(), "\n"), func(line string) bool {
		return strings.HasSuffix(line, context.Canceled.Error())
	})
	if len(causes) == 0 {
		return errInterrupted
	}
	return fmt.Errorf("%w: %s", errInterrupted, strings.Join(causes, "\n"))
}

// exitCode returns the exit code for a run's error, and the message to print, if any.
func exitCode(err error) (code int, message string) {
	switch {
	case err == nil:
		return exitClean, ""
	case errors.Is(err, errInterrupted):
		return exitInterrupted, errorText(err)
	case errors.Is(err, errFindings):
		return exitFindings, ""
	default:
		return exitFailure, errorText(err)
	}
}
