package lab_test

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/tools"
)

// child prepares this test binary to run one test, with isChild true.
func child(t *testing.T, env ...string) *exec.Cmd {
	cmd := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(append(os.Environ(), "LAB_CHILD=1", "TMPDIR="+t.TempDir()), env...)
	return cmd
}

var isChild = os.Getenv("LAB_CHILD") != ""

func TestMissingToolSkipsExceptInCI(t *testing.T) {
	if isChild {
		lab.Tool(t, tools.Moto)
		return
	}
	bare := []string{"PATH=", "LAB_CACHE=" + t.TempDir()}
	const message = "moto 5.1.22 is not installed"
	lab.Exec(t, child(t, append(bare, "CI=")...)).WantExit(0).WantOutput("SKIP", message)
	lab.Exec(t, child(t, append(bare, "CI=true")...)).WantExit(1).WantOutput("FAIL", message)
}

func TestServersDieWithTheTestProcess(t *testing.T) {
	if isChild {
		fmt.Println(lab.StartVault(t).Addr)
		lab.Eventually(t, "the parent's signal", func() bool { return false })
	}
	if runtime.GOOS != "linux" {
		t.Skip("this works only on Linux")
	}
	lab.Tool(t, tools.Vault)
	cmd := child(t)
	stdout, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("the child did not start")
	}
	var address string
	for lines, found := bufio.NewScanner(stdout), false; !found; {
		if !lines.Scan() {
			t.Fatal("the child started no server")
		}
		address, found = strings.CutPrefix(lines.Text(), "http://")
	}
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	lab.Eventually(t, "Vault to stop", func() bool {
		conn, err := net.Dial("tcp", address)
		return err != nil || conn.Close() != nil
	})
}
