package tools

import (
	"os"
	"path/filepath"
	"syscall"
)

// Link makes path a symbolic link to target, in place of whatever was there.
func Link(target, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := os.RemoveAll(path); err != nil {
		return err
	}
	return os.Symlink(target, path)
}

// WriteScript writes an executable shell script.
func WriteScript(path, body string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	// A child forked by another goroutine while the file is open would hold it
	// open, and running it would then fail with "text file busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o755)
}
