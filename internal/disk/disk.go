// Package disk holds what several packages need of files and their paths.
package disk

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
)

// Resolve returns a path that may be relative to dir as a full one.
func Resolve(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

// Exists reports whether a path leads to anything.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// TrimBOM drops the byte-order mark that some editors put before UTF-8.
func TrimBOM(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\uFEFF")) }

// SameFile reports whether two paths lead to one file or directory.
func SameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// IsShared reports whether a directory may hold any user's files, as /tmp does.
func IsShared(dir string) bool {
	info, err := os.Stat(dir)
	return err != nil || info.Mode()&fs.ModeSticky != 0
}
