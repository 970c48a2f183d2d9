// Demo breaks one stack in five ways and runs tfrepair on it. In a terminal it
// opens the app; elsewhere it shows a check, the repairs and a clean plan.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/charmbracelet/x/term"

	"tfrepair/internal/lab"
)

func main() { os.Exit(lab.Standalone(demo)) }

func demo(t lab.T) {
	say("Building tfrepair")
	lab.Binary(t)

	stack := lab.DemoStack(t, say)
	for _, name := range []string{"TERM", "TERM_PROGRAM", "COLORTERM", "NO_COLOR", "EDITOR", "VISUAL"} {
		stack.Setenv(name, os.Getenv(name))
	}
	stack.Setenv("PATH", stack.Bin+string(filepath.ListSeparator)+os.Getenv("PATH")) // for the editor

	if term.IsTerminal(os.Stdin.Fd()) && term.IsTerminal(os.Stdout.Fd()) {
		// The user may leave findings open.
		if exit := run(t, stack.Command()); exit == 1 {
			t.Fatalf("tfrepair failed")
		}
		return
	}
	show(t, 2, stack.Command("check"))
	show(t, 2, stack.Command("--fix", "--allow", "review"))
	// This fix takes back the user's own edit, so it runs only when --use names it.
	show(t, 0, stack.Command("--fix", "--allow", "review", "--use", "edit"))
	// The imported mount still lacks its description, which an ordinary apply sets.
	show(t, 0, stack.TerraformCommand("apply", "-no-color", "-auto-approve"))
	show(t, 0, stack.TerraformCommand("plan", "-no-color", "-detailed-exitcode"))
}

func say(what string) { fmt.Println("#", what) }

// show runs a command as if it had been typed.
func show(t lab.T, want int, cmd *exec.Cmd) {
	line := filepath.Base(cmd.Path) + " " + strings.Join(cmd.Args[1:], " ")
	fmt.Printf("\n$ %s\n", line)
	if exit := run(t, cmd); exit != want {
		t.Fatalf("%s exited %d, want %d", line, exit, want)
	}
}

func run(t lab.T, cmd *exec.Cmd) int {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // so that it restores the terminal
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatalf("%v", err)
	}
	return cmd.ProcessState.ExitCode()
}
