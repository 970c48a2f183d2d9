// Package config reads .tfrepair.hcl, which holds ignore rules, roots, and
// additions to the catalogues of credential types, import IDs and types that hold
// data. The built-in catalogues are embedded files of the same format.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"tfrepair/internal/disk"
)

// Name is the configuration file's name.
const Name = ".tfrepair.hcl"

// A File is a configuration together with the built-in catalogues. The zero
// File is the configuration of a project that has none.
type File struct {
	// Path is absolute, and empty if no file was found.
	Path string
	// Roots are the root blocks, in the order written.
	Roots []Root

	ignores  []ignore
	live     LiveValue
	tokens   map[string]Token
	imports  map[string]ImportID
	stateful map[string]Stateful
}

// Load reads the nearest configuration file in dir or above it. Ignore blocks
// may name the rules in ruleIDs. A mistake in the file is returned as an *Error.
func Load(dir string, ruleIDs []string) (*File, error) {
	path, err := find(dir)
	if err != nil {
		return nil, fmt.Errorf("looking for %s: %w", Name, err)
	}
	if path == "" {
		return &File{}, nil
	}
	source, err := read(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, source, ruleIDs)
}

// find returns the path of the nearest file, or "" if there is none. It stops at the top of the repository. It
// never enters a directory that users share, such as /tmp, because anyone could have written a file there.
func find(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	for {
		path := filepath.Join(dir, Name)
		// A dangling link counts as found, so that it is reported.
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			return path, err
		}
		parent := filepath.Dir(dir)
		if parent == dir || disk.IsRepositoryTop(dir) || disk.IsShared(parent) {
			return "", nil
		}
		dir = parent
	}
}
