//go:build unix

package runner

import (
	"os"
	"syscall"
)

// No Pdeathsig: a Terraform that dies with its parent loses what it has applied.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func interrupt(process *os.Process) error { return process.Signal(os.Interrupt) }
