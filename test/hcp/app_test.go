//go:build unix

package hcp_test

import (
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/fakehcp"
	"tfrepair/internal/lab/screen"
)

func TestTheAppShowsTheRunAndCancelsIt(t *testing.T) {
	inEachKind(t, noSample, func(t *testing.T, settings fakehcp.Settings) {
		settings.Stall = true
		s := newScene(t, settings)
		app := screen.Start(t, s.Command(), screen.Options{})
		app.Await("is planning", "https://"+s.hcp.Host())
		app.Type(screen.CtrlC)
		lab.Eventually(t, "the cancellation", func() bool { return s.hcp.Runs()[0].Status == "canceled" })
	})
}

func TestTheAppRepairsAndLeavesAnApplyToTheUser(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	s := applied(t, fakehcp.Settings{})
	s.rename()
	app := screen.Start(t, s.Command(), screen.Options{})
	app.Await("r rescan")
	app.Type(screen.Enter)
	app.Await("Press y to run")
	app.Type("y")
	app.Await("enter findings")
	s.wantPlan("0 to add, 0 to change, 0 to destroy")

	s.Write("stuck.tf", stuck)
	app.Type(screen.Enter)
	app.Await("r rescan")
	app.Type("r")
	app.Await("by hand", "r rescan")
	app.Type(screen.Enter)
	app.Await("needs a remote run")
}
