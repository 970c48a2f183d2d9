package lab

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"tfrepair/internal/lab/tools"
)

// Result is the output and the exit code of a finished command.
type Result struct {
	Args           []string
	Exit           int // -1 if a signal ended it
	Stdout, Stderr string

	t T
}

// Exec runs a command until it exits. The test fails only if the command cannot be started.
func Exec(t T, cmd *exec.Cmd) Result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		check(t, err)
	}
	return Result{cmd.Args, cmd.ProcessState.ExitCode(), stdout.String(), stderr.String(), t}
}

// Output is stdout followed by stderr.
func (r Result) Output() string { return r.Stdout + r.Stderr }

func (r Result) String() string {
	return fmt.Sprintf("$ %s %s\n%s[exit %d]", filepath.Base(r.Args[0]),
		strings.Join(r.Args[1:], " "), r.Output(), r.Exit)
}

// WantExit fails the test unless the command exited with this code.
func (r Result) WantExit(code int) Result {
	r.t.Helper()
	if r.Exit != code {
		r.t.Fatalf("want exit %d from\n%s", code, r)
	}
	return r
}

// WantOutput fails the test unless the output contains each text. All sequences of white space are equal, because
// messages are wrapped.
func (r Result) WantOutput(texts ...string) Result {
	r.t.Helper()
	for _, text := range texts {
		if !r.says(text) {
			r.t.Fatalf("want %q in the output of\n%s", text, r)
		}
	}
	return r
}

// WantNoOutput fails the test if the output contains any of the texts.
func (r Result) WantNoOutput(texts ...string) Result {
	r.t.Helper()
	for _, text := range texts {
		if r.says(text) {
			r.t.Fatalf("want no %q in the output of\n%s", text, r)
		}
	}
	return r
}

func (r Result) says(text string) bool {
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	return strings.Contains(squeeze(r.Output()), squeeze(text))
}

// Program prepares any program to run in the stack's directory and environment.
// It is killed if it is still running when the test ends.
func (s *Stack) Program(path string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.t.Context(), path, args...)
	cmd.Dir, cmd.Env = s.Dir, s.Environ()
	cmd.WaitDelay = time.Minute // for pipes that an orphaned child holds open
	return cmd
}

// Link puts a program on the stack's PATH.
func (s *Stack) Link(path string) {
	s.t.Helper()
	check(s.t, tools.Link(path, filepath.Join(s.Bin, filepath.Base(path))))
}

// Command prepares tfrepair, for tests that signal it or give it a terminal.
func (s *Stack) Command(args ...string) *exec.Cmd {
	s.t.Helper()
	return s.Program(Binary(s.t), args...)
}

// Run runs tfrepair.
func (s *Stack) Run(args ...string) Result {
	s.t.Helper()
	return Exec(s.t, s.Command(args...))
}

// The engine on the stack's PATH is a script that logs its arguments, separated by ASCII's separator characters, and
// then executes the real engine. The stack's helpers bypass the script, so the log contains only the commands that
// tfrepair ran.
const (
	unitSeparator   = "\x1f"
	recordSeparator = "\x1e"
)

// Intercept makes a shell run these commands whenever the engine is started from the stack's PATH. The commands get the
// engine's arguments as "$@" and the real engine as $ENGINE. If they exit, the real engine does not run.
func (s *Stack) Intercept(commands string) {
	s.t.Helper()
	check(s.t, tools.WriteScript(filepath.Join(s.Bin, s.Engine.Tool.Program), strings.Join([]string{
		"ENGINE=" + tools.Quote(Tool(s.t, s.Engine.Tool)),
		`words=$IFS; IFS='` + unitSeparator + `'; printf '%s' "$*` + recordSeparator +
			`" >>` + tools.Quote(s.callLog()) + `; IFS=$words`,
		"export " + strings.Join(engineTuning, " "),
		commands,
		s.quickVersion(),
		`exec "$ENGINE" "$@"`,
	}, "\n")))
}

// quickVersion returns a command that replays the engine's answer to `version -json`. Every run of tfrepair asks for
// the version, and the engine needs a tenth of a second to start.
func (s *Stack) quickVersion() string {
	s.t.Helper()
	if s.released {
		return ""
	}
	engine := Tool(s.t, s.Engine.Tool)
	answer, _ := versions.LoadOrStore(engine, sync.OnceValues(func() ([]byte, error) {
		cmd := exec.Command(engine, "version", "-json")
		cmd.Dir, cmd.Env = s.Home, s.Environ()
		return cmd.Output()
	}))
	version, err := answer.(func() ([]byte, error))()
	check(s.t, err)
	return `if [ "$*" = "version -json" ]; then printf '%s' ` + tools.Quote(string(version)) + `; exit; fi`
}

var versions sync.Map // by the engine's path

func (s *Stack) callLog() string { return filepath.Join(s.Bin, ".calls") }

// Calls lists the arguments of each start of the engine from the stack's PATH since ClearCalls. If words are given,
// such as "state", "rm", it lists only the calls that contain all of them.
func (s *Stack) Calls(words ...string) [][]string {
	s.t.Helper()
	if !s.Exists(s.callLog()) {
		return nil
	}
	var calls [][]string
	for record := range strings.SplitSeq(strings.TrimSuffix(s.Read(s.callLog()), recordSeparator), recordSeparator) {
		args := strings.Split(record, unitSeparator)
		if !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(args, word) }) {
			calls = append(calls, args)
		}
	}
	return calls
}

// ClearCalls empties the log that Calls reads.
func (s *Stack) ClearCalls() {
	s.t.Helper()
	check(s.t, os.RemoveAll(s.callLog()))
}
