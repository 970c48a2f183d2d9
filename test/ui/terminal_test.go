//go:build unix

package ui_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/screen"
	"tfrepair/internal/lab/tools"
)

// holdEngine keeps Terraform from starting a subcommand until release is called. Like Terraform in the middle of a
// write, the waiting process ignores an interrupt.
func holdEngine(t *testing.T, s *lab.Stack, subcommand string) (held func() bool, release func()) {
	reached, released := filepath.Join(s.Home, "reached"), filepath.Join(s.Home, "released")
	s.Intercept(`case " $* " in *" ` + subcommand + ` "*) trap '' INT; touch ` + tools.Quote(reached) + `
		until [ -e ` + tools.Quote(released) + ` ] || [ ! -d "$HOME" ]; do sleep 0.1; done;; esac`)
	return func() bool { return s.Exists(reached) }, func() { t.Helper(); s.Write(released, "") }
}

func TestAWriteIsWaitedFor(t *testing.T) {
	for name, interrupt := range map[string]func(*screen.Program) error{
		"ctrl+c":  func(app *screen.Program) error { app.Type(screen.CtrlC, screen.CtrlC, screen.CtrlC); return nil },
		"SIGTERM": func(app *screen.Program) error { return app.Process.Signal(syscall.SIGTERM) },
		"hang-up": func(app *screen.Program) error { return app.HangUp() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, _ := halfMadeMount(t)
			held, release := holdEngine(t, s, "apply")
			app := open(t, s)
			app.Type(screen.Enter)
			app.Await("Press y to run")
			app.Type("y")
			lab.Eventually(t, "the apply", held)
			if err := interrupt(app); err != nil {
				t.Fatal(err)
			}
			if name != "hang-up" {
				app.Await("Stopping: waiting for Terraform")
			}
			release()
			app.WantExit(130)
			if !s.State().Has(lab.JWTMount) || s.Exists(".terraform.tfstate.lock.info") {
				t.Errorf("tfrepair left before Terraform had finished, and showed\n%s", app.Text())
			}
			if name != "hang-up" {
				app.Await("tfrepair made 1 change", "Run tfrepair again")
			}
		})
	}
}

func TestFirstFrameNeedsNeitherTerraformNorAnAnswer(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.Main(`resource "terraform_data" "a" {}`))
	s.Intercept(`until [ -e "$HOME/released" ] || [ ! -d "$HOME" ]; do sleep 0.1; done`)
	app := screen.Start(t, s.Command(), screen.Options{Silent: true})
	app.Await("tfrepair", "Looking for problems", "q quit")
	s.Write(filepath.Join(s.Home, "released"), "")
	app.Await("Nothing to repair", "1 to add")
	app.Type("q")
	app.WantExit(0)
	app.Await("tfrepair changed nothing")
}

func TestNoConfigurationIsOnePlainLine(t *testing.T) {
	t.Parallel()
	app := screen.Start(t, lab.NewStack(t, lab.NoInit).Command(), screen.Options{})
	app.WantExit(1)
	if left := strings.TrimSpace(app.Text()); !strings.Contains(left, ".tf") || strings.Contains(left, "╭") {
		t.Errorf("the terminal shows\n%s", left)
	}
}

func TestHookModesAskTheTerminalNothing(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.Main(`resource "terraform_data" "a" {}`))
	drawing := regexp.MustCompile(`\x1b\[[0-9;]*[mK]`)
	for _, mode := range []string{"check", "--fix"} {
		hook := screen.Start(t, s.Command(mode), screen.Options{Silent: true})
		hook.WantExit(0)
		if rest := drawing.ReplaceAllString(hook.Raw(), ""); rest == "" || strings.Contains(rest, "\x1b") {
			t.Errorf("%s sent the terminal %q", mode, rest)
		}
	}
}
