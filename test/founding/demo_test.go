package founding_test

import (
	"os"
	"os/exec"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/screen"
	"tfrepair/internal/lab/tools"
)

// demo prepares the demo, which must leave no file behind.
func demo(t *testing.T) *exec.Cmd {
	t.Helper()
	// Skip here if a tool is missing. The demo would fail.
	temp := lab.NewStack(t).Tmp
	lab.Tool(t, tools.Vault)
	lab.Tool(t, tools.PostgreSQL)
	t.Cleanup(func() {
		if left, _ := os.ReadDir(temp); len(left) > 0 {
			t.Errorf("the demo left %v", left)
		}
	})
	cmd := exec.Command("go", "run", "tfrepair/internal/lab/cmd/demo")
	cmd.Env = append(os.Environ(), "LAB_BINARY="+lab.Binary(t), "TMPDIR="+temp, "TERM=xterm-256color")
	return cmd
}

func TestDemoWithoutATerminal(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	lab.Exec(t, demo(t)).WantExit(0).WantOutput(orphaned, stale, expired,
		"fixed[state-lost]", "fixed[resource-at-risk]",
		// The final apply creates no password and replaces no database.
		"0 added, 1 changed, 0 destroyed", "No changes.")
}

func TestDemoOpensTheApp(t *testing.T) {
	t.Parallel()
	app := screen.Start(t, demo(t), screen.Options{Width: 160, Height: 40})
	app.Await(lab.JWTMount, lab.Store, lab.CloudToken, lab.Database, lab.Password, "q quit")
	app.Type("q")
	app.WantExit(0)
}
