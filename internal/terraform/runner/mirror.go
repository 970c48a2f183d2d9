package runner

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"tfrepair/internal/terraform"
)

// A mirror is a temporary directory that realises an overlay. It repeats the
// file system from its top, because a module may reach anywhere with "../". Only
// the directories on the way to a changed file are real, and all else in them is
// a link to the original.
//
// Every path in its maps is that of the original, with no link among its
// directories, so a file that has several names has one entry.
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

// write gives a file another content. Like a real edit, it goes through a link.
func (m *mirror) write(path string, content []byte) error {
	if earlier := m.edited(path); earlier != nil && !bytes.Equal(earlier, content) {
		return fmt.Errorf("%w: %s is changed in two ways, under two names", terraform.ErrOverlayHidden, path)
	}
	m.overwrite(path, content)
	return nil
}

// overwrite is write for a content that takes the place of an earlier one.
func (m *mirror) overwrite(path string, content []byte) {
	m.files[resolved(path)] = content
	m.follow(path)
	if info, err := os.Stat(path); err == nil {
		m.originals[resolved(path)] = info
	}
}

// edited returns the new content of the file that a path leads to, or nil. Edits
// are made in place, so they reach a file's hard links too.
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

// read returns a file as the mirror will have it.
func (m *mirror) read(path string) ([]byte, error) {
	if content := m.edited(path); content != nil {
		return content, nil
	}
	return os.ReadFile(path)
}

// hide leaves a path out. If it is a link, its target stays.
func (m *mirror) hide(path string) {
	m.files[entryOf(path)] = nil
	m.enter(filepath.Dir(path))
}

// changes reports whether a path leads to a file with another content.
func (m *mirror) changes(path string) bool { return m.files[resolved(path)] != nil }

// enter makes a directory real, along with each one on the way to it.
func (m *mirror) enter(dir string) {
	m.follow(dir)
	for dir = resolved(dir); !m.dirs[dir]; dir = filepath.Dir(dir) {
		m.dirs[dir] = true
	}
}

// follow keeps each step of a path inside the mirror, links included.
func (m *mirror) follow(path string) {
	if parent := filepath.Dir(path); parent != path {
		m.enter(parent)
	}
	if entry, target := entryOf(path), resolved(path); entry != target {
		m.links[entry] = target
		m.enter(filepath.Dir(target))
	}
}

// expose makes a directory show every change to its files, under whatever name
// the change was made, and reports whether there is one.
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

// build makes the directory.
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

// locate returns where the mirror has its copy of a changed file or of an
// entered directory.
func (m *mirror) locate(path string) string { return m.within(resolved(path)) }

func (m *mirror) within(path string) string {
	return filepath.Join(m.top, strings.TrimPrefix(path, filepath.VolumeName(path)))
}

// resolved follows the links in as much of an absolute path as exists.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return entryOf(path)
}

// entryOf follows the links in a path's directories, and not its last step.
func entryOf(path string) string {
	dir := filepath.Dir(path)
	if dir == path {
		return path
	}
	return filepath.Join(resolved(dir), filepath.Base(path))
}
