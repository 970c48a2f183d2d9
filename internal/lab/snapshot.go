package lab

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"tfrepair/internal/wildcard"
)

// Snapshot remembers every file below a stack's directory, local state and
// .terraform included.
type Snapshot struct {
	stack *Stack
	files map[string]string
}

// Snapshot records the stack's files as they are now.
func (s *Stack) Snapshot() Snapshot {
	s.t.Helper()
	files := map[string]string{}
	check(s.t, fs.WalkDir(os.DirFS(s.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		files[name], err = fingerprint(filepath.Join(s.Dir, name), entry.Type())
		return err
	}))
	return Snapshot{s, files}
}

func fingerprint(path string, kind fs.FileMode) (string, error) {
	switch {
	case kind.IsRegular():
		content, err := os.ReadFile(path)
		return digest(content), err
	case kind == fs.ModeSymlink:
		return os.Readlink(path)
	}
	return kind.String(), nil
}

func digest(content []byte) string { return fmt.Sprintf("%.12x", sha256.Sum256(content)) }

// Changed returns the sorted files that were added, edited or removed since the snapshot.
func (before Snapshot) Changed() []string {
	before.stack.t.Helper()
	after := before.stack.Snapshot()
	var names []string
	for name, was := range before.files {
		if after.files[name] != was {
			names = append(names, name)
		}
	}
	for name := range after.files {
		if _, existed := before.files[name]; !existed {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// LocalState matches the default workspace's state and Terraform's backup of it.
var LocalState = []string{"terraform.tfstate", "terraform.tfstate.backup"}

// WantUnchanged fails the test if any file has changed, except the files that match a pattern, in which "*" matches any
// text.
func (before Snapshot) WantUnchanged(except ...string) {
	before.stack.t.Helper()
	changed := slices.DeleteFunc(before.Changed(), func(name string) bool {
		return slices.ContainsFunc(except, func(pattern string) bool { return wildcard.Match(pattern, name) })
	})
	if len(changed) > 0 {
		before.stack.t.Fatalf("these files changed: %q", changed)
	}
}
