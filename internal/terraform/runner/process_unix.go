//go:build unix

package runner

import (
	"os"
	"syscall"
)

// detached does not set Pdeathsig, because a Terraform that is killed with its parent loses the state of what it
// has applied.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func interrupt(process *os.Process) error { return process.Signal(os.Interrupt) }
