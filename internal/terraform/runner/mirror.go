package runner

import (
	"os"
	"path/filepath"
	"strings"
)

// An mirror maps absolute paths to the content that they have in a mirror of
// the file system. A nil content hides the path.
type mirror map[string][]byte

// build makes, under top, a real directory for each ancestor of an overlaid
// path, and links everything else in those directories to the original. All
// ancestors are mirrored because a module may reach anywhere with "../".
func (o mirror) build(top string) error {
	mirrored := map[string]bool{}
	for path := range o {
		for dir := filepath.Dir(path); !mirrored[dir]; dir = filepath.Dir(dir) {
			mirrored[dir] = true
		}
	}
	for dir := range mirrored {
		if err := os.MkdirAll(within(top, dir), 0o700); err != nil {
			return err
		}
		entries, _ := os.ReadDir(dir) // an ancestor need not be readable
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			if _, overlaid := o[path]; overlaid || mirrored[path] {
				continue
			}
			if err := os.Symlink(path, within(top, path)); err != nil {
				return err
			}
		}
	}
	for path, content := range o {
		if content == nil {
			continue
		}
		if err := os.WriteFile(within(top, path), content, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// within returns where an absolute path is in the mirror under top.
func within(top, path string) string {
	return filepath.Join(top, strings.TrimPrefix(path, filepath.VolumeName(path)))
}
