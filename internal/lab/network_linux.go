package lab

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"tfrepair/internal/lab/tools"
)

const ownNetwork = "LAB_OWN_NETWORK"

// InOwnNetwork runs the top-level test of that name again, in a network namespace that has only loopback, so that a
// provider's default address reaches nothing. The test fails if it fails there. InOwnNetwork returns true only in that
// second run, and the test must return immediately if it gets false.
//
// Nothing can be downloaded in the namespace, so the engines and the tools that the test needs are installed first.
func InOwnNetwork(t T, name string, engines []Engine, needs ...tools.Tool) bool {
	t.Helper()
	if os.Getenv(ownNetwork) == name {
		raiseLoopback(t)
		return true
	}
	for _, engine := range engines {
		NewStack(t, engine, Main("\n"))
	}
	for _, tool := range needs {
		Tool(t, tool)
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+regexp.QuoteMeta(name)+"$")
	if Updating() {
		cmd.Args = append(cmd.Args, "-update")
	}
	cmd.Dir, cmd.Env = startDir, append(os.Environ(), ownNetwork+"="+name, "LAB_BINARY="+Binary(t))
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
	}
	tether(cmd)
	out, err := cmd.CombinedOutput()
	switch {
	case cmd.ProcessState == nil && os.Getenv("CI") != "true":
		t.Skipf("this machine allows no network namespace: %v", err)
	case err != nil || !strings.Contains(string(out), "--- PASS: "+name+" "):
		t.Fatalf("the test failed in its network namespace (%v):\n%s", err, out)
	}
	return false
}

func raiseLoopback(t T) {
	t.Helper()
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	check(t, err)
	defer func() { _ = unix.Close(socket) }()
	request, err := unix.NewIfreq("lo")
	check(t, err)
	request.SetUint16(unix.IFF_UP | unix.IFF_RUNNING)
	check(t, unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request))
}
