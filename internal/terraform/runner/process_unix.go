//go:build unix

package runner

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// detached does not set Pdeathsig, because a Terraform that is killed with its parent loses the state of what it
// has applied.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func interrupt(process *os.Process) error { return process.Signal(os.Interrupt) }

// become replaces the launcher with a detached engine. It returns only on failure.
func become(engine string, args, env []string) error {
	for fd, variable := range map[int]string{unix.Stdout: launchStdout, unix.Stderr: launchStderr} {
		if err := redirect(fd, os.Getenv(variable)); err != nil {
			return err
		}
	}
	if err := outliveParent(); err != nil {
		return err
	}
	// The leader of a process group cannot start a session, so leave the group
	// that terraform-exec made.
	if group, err := unix.Getpgid(os.Getppid()); err == nil {
		_ = unix.Setpgid(0, group)
	}
	// Where there can be no new session, as when the parent's group lies outside
	// this container, the engine keeps its group, which the terminal does not signal.
	_, _ = unix.Setsid()
	return syscall.Exec(engine, append([]string{engine}, args...), env)
}

func redirect(fd int, path string) error {
	if path == "" {
		return nil
	}
	file, err := unix.Open(path, unix.O_WRONLY|unix.O_APPEND|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	return unix.Dup2(file, fd)
}
