//go:build unix

// Package ui_test runs the built binary on a real pseudo-terminal.
package ui_test

import (
	"strings"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/screen"
)

// idle is in the key bar of the findings whenever nothing is running.
const idle = "r rescan"

// open starts the app, and waits for its diagnosis.
func open(t *testing.T, s *lab.Stack, args ...string) *screen.Program {
	t.Helper()
	app := screen.Start(t, s.Command(args...), screen.Options{})
	app.Await(idle)
	return app
}

// confirm waits for the pending preview, runs it, and waits for an outcome.
func confirm(app *screen.Program, outcome ...string) {
	app.Await("Press y to run")
	app.Type("y")
	app.Await(append(outcome, "enter findings")...)
}

func back(app *screen.Program) {
	app.Type(screen.Enter)
	app.Await(idle)
}

func wantNeverSent(t *testing.T, app *screen.Program, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if strings.Contains(app.Raw(), text) || strings.Contains(app.Text(), text) {
			t.Errorf("the terminal was sent %q", text)
		}
	}
}

func halfMadeMount(t *testing.T) (*lab.Stack, *lab.Vault) {
	t.Helper()
	vault := lab.StartVault(t)
	s := lab.NewStack(t, lab.Case(lab.HalfMadeMountCase), vault)
	vault.Mount(lab.JWTMountPath, "jwt")
	return s, vault
}
