//go:build unix

package backend

import (
	"os"

	"golang.org/x/sys/unix"
)

// lockHolder asks the kernel who has locked a file, which takes no lock. The
// process ID is 0 if the holder is on another machine or in another container.
func lockHolder(file *os.File) (pid int, held bool, err error) {
	query := unix.Flock_t{Type: unix.F_WRLCK}
	if err := unix.FcntlFlock(file.Fd(), unix.F_GETLK, &query); err != nil {
		return 0, false, err
	}
	return max(int(query.Pid), 0), query.Type != unix.F_UNLCK, nil
}
