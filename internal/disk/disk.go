// Package disk holds what several packages need of files and their paths.
package disk

import (
	"bytes"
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
