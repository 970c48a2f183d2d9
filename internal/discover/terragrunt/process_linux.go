package terragrunt

import (
	"fmt"
	"os"
	"strings"
)

// process returns a process's arguments and its parent.
func process(pid int) (args []string, parent int, err error) {
	line, err := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	if err != nil {
		return nil, 0, err
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return nil, 0, err
	}
	_, rest, _ := strings.Cut(string(status), "\nPPid:")
	_, err = fmt.Sscan(rest, &parent)
	return strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00"), parent, err
}
