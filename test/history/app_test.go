//go:build unix

package history_test

import (
	"strings"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/screen"
)

func TestTheAppRestoresOnlyThePickedEntry(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.Main(secrets), lab.StartGCS(t))
	s.Apply()
	before := s.State()
	s.Apply("-replace="+password, "-replace="+key)
	later := s.State()

	app := screen.Start(t, s.Command(), screen.Options{})
	app.Resize(120, 40)
	app.Await("V versions")
	app.Type("V")
	app.Await("apply by", password, "(sensitive)")
	app.Type("j", screen.Enter)
	app.Await("Resources to restore", key)
	app.Type(" ", screen.Enter)
	app.Await("Press y to run", "update in the state")
	app.Type("y")
	app.Await("Repaired", "enter findings")
	app.Type("q")
	app.WantExit(0)

	if now := s.State(); now.Attr(password, "result") != before.Attr(password, "result") ||
		now.Attr(key, "private_key_pem") != later.Attr(key, "private_key_pem") {
		t.Error("the state should have the earlier password and the later key")
	}
	for _, state := range []lab.State{before, later} {
		if strings.Contains(app.Raw(), state.Attr(password, "result")) {
			t.Error("the terminal was sent a password")
		}
	}
}
