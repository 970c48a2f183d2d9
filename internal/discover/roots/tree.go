package roots

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"tfrepair/internal/config"
	"tfrepair/internal/disk"
)

// A tree is what the files below a directory say. Its paths are absolute.
type tree struct {
	dirs       map[string]directory // those with Terraform or Terragrunt files
	configured []string             // those with a .tfrepair.hcl
	used       map[string]bool      // as a child module, or as a unit's source
	aboveUnits map[string]bool
}

func walk(top string, depth int) (*tree, error) {
	t := &tree{dirs: map[string]directory{}, used: map[string]bool{}, aboveUnits: map[string]bool{}}
	// The separator makes the walk enter a top that is a symbolic link.
	err := filepath.WalkDir(top+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		path = filepath.Clean(path)
		switch {
		case err != nil && path == top:
			return err
		case err != nil:
			return fs.SkipDir // Terraform could not run there either
		case !entry.IsDir():
			if entry.Name() == config.Name {
				t.configured = append(t.configured, filepath.Dir(path))
			}
		case path != top && (isCache(path) || levelsBelow(top, path) > depth):
			return fs.SkipDir
		default:
			t.add(top, path)
		}
		return nil
	})
	return t, err
}

func levelsBelow(top, path string) int {
	rel, _ := within(top, path)
	return strings.Count(filepath.ToSlash(rel), "/") + 1
}

// isCache reports whether a directory holds what a tool put there.
func isCache(path string) bool {
	name := filepath.Base(path)
	if name == ".terragrunt-stack" { // its units are generated, but have states of their own
		return false
	}
	return strings.HasPrefix(name, ".") || name == "node_modules" || name == "terraform.tfstate.d" ||
		disk.Exists(filepath.Join(path, "modules", "modules.json")) // a TF_DATA_DIR
}

func (t *tree) add(top, path string) {
	d := read(path)
	if !d.module && !d.terragrunt {
		return
	}
	t.dirs[path] = d
	for _, source := range d.sources {
		if source != path {
			t.used[source] = true
		}
	}
	for above := path; d.terragrunt && above != top; {
		above = filepath.Dir(above)
		t.aboveUnits[above] = true
	}
}

// isUnit tells a unit from a terragrunt.hcl that only holds what the units below it share.
func (t *tree) isUnit(path string) bool {
	d := t.dirs[path]
	return d.terragrunt && (d.module || d.includes || !t.aboveUnits[path])
}

// isRoot takes a module for a root unless something calls it or it is filed under
// modules/, and even then if it has a state.
func (t *tree) isRoot(path, rel string) bool {
	d := t.dirs[path]
	filed := slices.Contains(strings.Split(filepath.ToSlash(rel), "/"), "modules")
	return t.isUnit(path) || d.module && (d.stateful || !t.used[path] && !filed)
}
