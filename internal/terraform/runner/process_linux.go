package runner

import "golang.org/x/sys/unix"

// outliveParent takes back terraform-exec's request that the engine be killed
// with tfrepair. Killed, it would leave its providers running.
func outliveParent() error { return unix.Prctl(unix.PR_SET_PDEATHSIG, 0, 0, 0, 0) }
