//go:build unix && !linux

package launcher

import "syscall"

// outliveParent has nothing to do, because only Linux can tie a process to its parent.
func outliveParent() error { return nil }

func dup2(from, to int) error { return syscall.Dup2(from, to) }
