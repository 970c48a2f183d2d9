//go:build unix && !linux

package runner

// outliveParent has nothing to do: only Linux can tie a process to its parent.
func outliveParent() error { return nil }
