// Package disk has the helpers for files and paths that several packages share.
package disk

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
)

// Resolve returns name if it is absolute, and otherwise joins it to dir.
func Resolve(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

// Exists reports whether a file or directory exists at path.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// IsRepositoryTop reports whether dir is the top directory of a git repository.
func IsRepositoryTop(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git")) // a file, in worktrees and submodules
	return err == nil
}

// RepositoryTop returns the top directory of the git repository that has the absolute path dir. Outside a
// repository, it returns the top of the file system and false.
func RepositoryTop(dir string) (top string, found bool) {
	for !IsRepositoryTop(dir) {
		if dir == filepath.Dir(dir) {
			return dir, false
		}
		dir = filepath.Dir(dir)
	}
	return dir, true
}

// TrimBOM drops the byte-order mark that some editors put before UTF-8.
func TrimBOM(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\uFEFF")) }

// SameFile reports whether two paths lead to one file or directory.
func SameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// IsShared reports whether any user may create files in a directory, as in /tmp.
func IsShared(dir string) bool {
	info, err := os.Stat(dir)
	return err != nil || info.Mode()&fs.ModeSticky != 0
}
