package runner

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"tfrepair/internal/terraform"
)

// A mirror is a temporary directory in which the engine sees an overlay. It repeats the file system from the top
// directory, because a module may refer to any path with "../". Only the directories above a changed file are real
// directories. Every other entry in them is a link to the original.
//
// Each path in the maps is the original's path, with the links among its directories resolved. So a file that has
// several names has one entry.
type mirror struct {
	top   string
	files map[string][]byte // a nil content hides the path
	dirs  map[string]bool   // the directories that are real in the mirror
	links map[string]string // the links that must lead into the mirror, and their targets

	originals map[string]os.FileInfo // of the changed files that exist
}

func newMirror(top string) *mirror {
	return &mirror{
		top: top, files: map[string][]byte{}, dirs: map[string]bool{}, links: map[string]string{},
		originals: map[string]os.FileInfo{},
	}
}

// write replaces the content of a file. Like a real edit, it follows a link.
func (m *mirror) write(path string, content []byte) error {
	if earlier := m.edited(path); earlier != nil && !bytes.Equal(earlier, content) {
		return fmt.Errorf("%w: %s has two names, and would get a different edit under each",
			terraform.ErrOverlayHidden, path)
	}
	m.overwrite(path, content)
	return nil
}

// overwrite is write, except that it may replace the content of an earlier write.
func (m *mirror) overwrite(path string, content []byte) {
	m.files[resolved(path)] = content
	m.follow(path)
	if info, err := os.Stat(path); err == nil {
		m.originals[resolved(path)] = info
	}
}

// edited returns the new content of the file at a path, or nil. Real edits are made in place, so they also change
// a file's hard links.
func (m *mirror) edited(path string) []byte {
	if content, written := m.files[resolved(path)]; written {
		return content
	}
	info, err := os.Stat(path)
	for file, original := range m.originals {
		if err == nil && os.SameFile(info, original) {
			return m.files[file]
		}
	}
	return nil
}

// read returns the content that a file will have in the mirror.
func (m *mirror) read(path string) ([]byte, error) {
	if content := m.edited(path); content != nil {
		return content, nil
	}
	return os.ReadFile(path)
}

// hide omits a path from the mirror. If the path is a link, its target is not hidden.
func (m *mirror) hide(path string) {
	m.files[entryOf(path)] = nil
	m.enter(filepath.Dir(path))
}

// changes reports whether the file at a path has a new content.
func (m *mirror) changes(path string) bool { return m.files[resolved(path)] != nil }

// enter makes a directory, and each of its parents, a real directory in the mirror.
func (m *mirror) enter(dir string) {
	m.follow(dir)
	for dir = resolved(dir); !m.dirs[dir]; dir = filepath.Dir(dir) {
		m.dirs[dir] = true
	}
}

// follow makes each component of a path, including links, resolve to a place inside the mirror.
func (m *mirror) follow(path string) {
	if parent := filepath.Dir(path); parent != path {
		m.enter(parent)
	}
	if entry, target := entryOf(path), resolved(path); entry != target {
		m.links[entry] = target
		m.enter(filepath.Dir(target))
	}
}

// expose makes a directory show every change to its files, including a change that was made through another name
// of a file. It reports whether there is any change.
func (m *mirror) expose(dir string) bool {
	changed, original := false, resolved(dir)
	for file := range m.files {
		changed = changed || filepath.Dir(file) == original
	}
	entries, _ := os.ReadDir(dir) // the engine reports a module that cannot be read
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if content := m.edited(path); content != nil {
			m.files[resolved(path)], changed = content, true
			m.follow(path)
		}
	}
	if changed {
		m.enter(dir)
	}
	return changed
}

// build creates the mirror on disk.
func (m *mirror) build() error {
	for dir := range m.dirs {
		if err := m.buildDir(dir); err != nil {
			return err
		}
	}
	for path, content := range m.files {
		if content == nil {
			continue
		}
		if err := os.WriteFile(m.within(path), content, 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (m *mirror) buildDir(dir string) error {
	if err := os.MkdirAll(m.within(dir), 0o700); err != nil {
		return err
	}
	targets := map[string]string{}
	entries, _ := os.ReadDir(dir) // an ancestor need not be readable
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		targets[path] = path
	}
	for link, target := range m.links {
		if filepath.Dir(link) == dir {
			targets[link] = m.within(target)
		}
	}
	for path, target := range targets {
		if _, changed := m.files[path]; changed || m.dirs[path] {
			continue
		}
		if err := os.Symlink(target, m.within(path)); err != nil {
			return err
		}
	}
	return nil
}

// locate returns the mirror's path for a changed file or an entered directory.
func (m *mirror) locate(path string) string { return m.within(resolved(path)) }

func (m *mirror) within(path string) string {
	return filepath.Join(m.top, strings.TrimPrefix(path, filepath.VolumeName(path)))
}

// resolved resolves the links in the part of an absolute path that exists.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return entryOf(path)
}

// entryOf resolves the links in a path's directories, but not in its last component.
func entryOf(path string) string {
	dir := filepath.Dir(path)
	if dir == path {
		return path
	}
	return filepath.Join(resolved(dir), filepath.Base(path))
}
