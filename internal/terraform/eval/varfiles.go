package eval

import (
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/disk"
	"tfrepair/internal/lists"
)

// maxVarFiles limits how many candidate variable files are read.
const maxVarFiles = 100

// VarFiles lists the variable files that a plan of this root could be given: those in
// its directory, one level below it, and beside a file that this plan was given.
func (e *Evaluator) VarFiles() []string {
	dirs := []string{"."}
	entries, _ := os.ReadDir(e.Dir) // a directory that cannot be read has no candidates
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			dirs = append(dirs, entry.Name())
		}
	}
	for _, given := range e.Variables {
		if given.Named {
			dirs = append(dirs, path.Dir(given.Argument.Location.File))
		}
	}
	slices.Sort(dirs)
	var files []string
	automatic := automaticVarFiles(e.Dir)
	for _, dir := range slices.Compact(dirs) {
		entries, _ := os.ReadDir(disk.Resolve(e.Dir, dir))
		for _, entry := range entries {
			if file := path.Join(dir, entry.Name()); isVarFile(file) && !slices.Contains(automatic, file) {
				files = append(files, file)
			}
		}
	}
	return files[:min(len(files), maxVarFiles)]
}

func isVarFile(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfvars")
}

// automaticVarFiles lists the files that the engine loads from the root module without -var-file, in the order in
// which it loads them. The first two are listed even if they do not exist.
func automaticVarFiles(dir string) []string {
	files := []string{"terraform.tfvars", "terraform.tfvars.json"}
	entries, _ := os.ReadDir(dir) // the engine reports a directory that cannot be read
	for _, entry := range entries {
		if strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".json"), ".auto.tfvars") {
			files = append(files, entry.Name())
		}
	}
	return files
}

// Differing lists the variables whose values in the files, read in order, differ from their values in the plan. A file
// that cannot be read is skipped.
func (e *Evaluator) Differing(files ...string) []string {
	values := Variables{}
	for _, file := range files {
		_ = values.addFile(e.Dir, file, true)
	}
	return e.differing(values)
}

func (e *Evaluator) differing(values Variables) []string {
	return lists.Where(slices.Sorted(maps.Keys(values)), func(name string) bool {
		return e.Config.Root.Variables[name] != nil && !e.has(name, values[name].Value)
	})
}

// has reports whether a root variable equals value, after both are converted to the variable's type.
func (e *Evaluator) has(name string, value attr.Value) bool {
	typed := func(v attr.Value) attr.Value { return attr.FromCty(e.Config.Root.Variables[name].Convert(v.Cty())) }
	return same(typed(e.Variable(name)), typed(value))
}

func same(a, b attr.Value) bool { return (attr.Loose | attr.AllowConversion).Match(a, b) }

// assignment returns where a root variable's value was given, unless it is the default.
// A saved plan does not record that, so its values are compared with those of the files.
func (e *Evaluator) assignment(name string) (Assignment, bool) {
	given, isGiven := e.Variables[name]
	local := given.Value
	if !isGiven {
		local, _ = e.Config.Root.Variables[name].Body.Arguments["default"].Constant()
	}
	if !e.Plan.Saved || e.has(name, local) {
		return given, isGiven
	}
	var fitting []Assignment
	for _, file := range e.VarFiles() {
		values := Variables{}
		if values.addFile(e.Dir, file, true) == nil && values[name].Named && len(e.differing(values)) == 0 {
			fitting = append(fitting, values[name])
		}
	}
	if len(fitting) == 1 {
		return fitting[0], true
	}
	return Assignment{Outside: "when the plan was made"}, true
}
