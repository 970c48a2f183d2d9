package founding_test

import (
	"os"
	"os/exec"
	"testing"

	"tfrepair/internal/lab"
)

func TestDemoWithoutATerminal(t *testing.T) {
	t.Parallel()
	lab.Tool(t, lab.Current.Tool)
	temp, err := os.MkdirTemp("", "demo") // shorter than the test's own, for providers' sockets
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(temp)
	demo := exec.Command("go", "run", "tfrepair/internal/lab/cmd/demo")
	demo.Env = append(os.Environ(), "LAB_BINARY="+lab.Binary(t), "TMPDIR="+temp)

	lab.Exec(t, demo).WantExit(0).WantOutput("vault-mount-orphaned", "kvs-etag-stale", "token-expired", "$ tfrepair --fix", "No changes.")
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("the demo left %v", left)
	}
}
