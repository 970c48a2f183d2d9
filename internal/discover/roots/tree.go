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
	dirs        map[string]directory // the directories with Terraform or Terragrunt files
	configured  []string             // the directories with a .tfrepair.hcl
	used        map[string]bool      // as a child module, or as a unit's source
	sharedFiles map[string]bool      // the files that a unit includes, or generates a file from
	aboveUnits  map[string]bool
}

func walk(top string, depth int) (*tree, error) {
	t := &tree{
		dirs: map[string]directory{}, used: map[string]bool{}, sharedFiles: map[string]bool{},
		aboveUnits: map[string]bool{},
	}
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

// isCache reports whether a tool generated a directory's content.
func isCache(path string) bool {
	name := filepath.Base(path)
	if name == ".terragrunt-stack" { // its units are generated, but each has a state
		return false
	}
	return strings.HasPrefix(name, ".") || name == "node_modules" || name == "terraform.tfstate.d" ||
		disk.Exists(filepath.Join(path, "modules", "modules.json")) // a TF_DATA_DIR
}

func (t *tree) add(top, path string) {
	d := read(path)
	if !d.isModule() && d.unit == nil {
		return
	}
	t.dirs[path] = d
	uses := d.calls
	if d.unit != nil {
		uses = slices.Concat(uses, d.unit.sources)
		for _, file := range slices.Concat(d.unit.includes, d.unit.templates) {
			t.sharedFiles[file] = true
		}
	}
	for _, used := range uses {
		if used != path {
			t.used[used] = true
		}
	}
	for above := path; d.unit != nil && above != top; {
		above = filepath.Dir(above)
		t.aboveUnits[above] = true
	}
}

// isUnit distinguishes a unit from a terragrunt.hcl that only has settings which other units share. A directory
// that could be either counts as a unit.
func (t *tree) isUnit(path string) bool {
	switch d := t.dirs[path]; {
	case d.unit == nil:
		return false
	case d.unit.hasInclude, d.stateful, t.hasOwnWork(d), d.isModule() && d.unit.hasSource:
		return true
	case t.sharedFiles[filepath.Join(path, "terragrunt.hcl")]:
		return d.unit.hasSource && !t.aboveUnits[path]
	default:
		return d.isModule() || d.unit.hasSource || !t.aboveUnits[path]
	}
}

// isRoot reports whether a directory is a root. A unit, or a module with a state, is always a root. Any other
// module is a root unless it is inert, is used by another module or unit, or is below modules/.
func (t *tree) isRoot(path, rel string) bool {
	d := t.dirs[path]
	underModules := slices.Contains(strings.Split(filepath.ToSlash(rel), "/"), "modules")
	return t.isUnit(path) || d.stateful || t.hasOwnWork(d) && !t.used[path] && !underModules
}

// hasOwnWork reports whether a directory has Terraform files that are neither inert nor only there for units to copy.
func (t *tree) hasOwnWork(d directory) bool {
	return !d.inert && slices.ContainsFunc(d.files, func(file string) bool { return !t.sharedFiles[file] })
}

// IsSource reports whether another Terragrunt unit of the project may take a directory as its source.
func IsSource(dir string, ruleIDs []string) (bool, error) {
	tree, err := walk(searchArea(dir, ruleIDs))
	for path, d := range tree.dirs {
		isDir := func(source string) bool { return disk.SameFile(source, dir) }
		if d.unit != nil && !isDir(path) && slices.ContainsFunc(d.unit.sources, isDir) {
			return true, err
		}
	}
	return false, err
}
