package launcher

import "syscall"

// outliveParent cancels terraform-exec's request that the engine be killed when
// tfrepair ends. A killed engine would leave its providers running.
func outliveParent() error {
	if _, _, errno := syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_SET_PDEATHSIG, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

// dup2 uses Dup3, because Linux on arm64 has no Dup2.
func dup2(from, to int) error { return syscall.Dup3(from, to, 0) }
