package cli

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"tfrepair": func() {
		os.Exit(Main(Build{Version: "1.2.3", Commit: "0123456789abcdef", Date: "2026-01-02"}))
	}})
}

// The scripts cover what needs no Terraform, and have no Terraform on their PATH.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			own, _, _ := strings.Cut(env.Getenv("PATH"), string(os.PathListSeparator))
			env.Setenv("PATH", own)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"refuses": refuses},
	})
}

// refuses runs tfrepair with all arguments but the first, which is text that the
// one line on stderr must hold. Nothing else may be printed, and the exit code must be 1.
func refuses(ts *testscript.TestScript, _ bool, args []string) {
	exit, _ := errors.AsType[*exec.ExitError](ts.Exec("tfrepair", args[1:]...))
	stdout, stderr := ts.ReadFile("stdout"), ts.ReadFile("stderr")
	if exit == nil || exit.ExitCode() != exitFailure || stdout != "" ||
		strings.Count(stderr, "\n") != 1 || !strings.HasPrefix(stderr, "tfrepair: ") ||
		!strings.Contains(stderr, args[0]) {
		ts.Fatalf("want exit 1 and one line with %s, got %v", strconv.Quote(args[0]), exit)
	}
}
