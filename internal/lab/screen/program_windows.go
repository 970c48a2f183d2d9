package screen

import "syscall"

// Windows has no pseudo-terminals of this kind, so Start fails before it needs these.
func controlling() *syscall.SysProcAttr { return nil }
