//go:build unix

package scratch

import (
	"os"

	"golang.org/x/sys/unix"
)

// A flock belongs to the open file, so it lasts until every process that has inherited the file exits.
func lockInheritably(file *os.File) error { return unix.Flock(int(file.Fd()), unix.LOCK_EX) }
