//go:build unix

package launcher

import (
	"os"
	"syscall"
)

// become replaces the launcher with a detached engine. It returns only on failure.
func become(engine, stdout, stderr string) error {
	for fd, path := range map[int]string{syscall.Stdout: stdout, syscall.Stderr: stderr} {
		if err := redirect(fd, path); err != nil {
			return err
		}
	}
	if err := outliveParent(); err != nil {
		return err
	}
	// The leader of a process group cannot start a session, so leave the group
	// that terraform-exec made.
	if group, err := syscall.Getpgid(os.Getppid()); err == nil {
		_ = syscall.Setpgid(0, group)
	}
	// A new session is impossible if the parent's group is outside this container.
	// The engine then keeps its group, which gets no signals from the terminal.
	_, _ = syscall.Setsid()
	return syscall.Exec(engine, append([]string{engine}, os.Args[1:]...), os.Environ())
}

func redirect(fd int, path string) error {
	if path == "" {
		return nil
	}
	file, err := syscall.Open(path, syscall.O_WRONLY|syscall.O_APPEND|syscall.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	return dup2(file, fd)
}
