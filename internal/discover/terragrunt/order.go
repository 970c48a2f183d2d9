package terragrunt

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/disk"
)

var extraArgumentsHeader = regexp.MustCompile(`(?m)^\s*extra_arguments\s+"([^"]+)"`)

// A position is where a block is written. The zero position is in a file that was not found.
type position struct {
	own    bool // in the unit's own file
	file   string
	offset int
}

// inOrder sorts the names of extra_arguments blocks as Terragrunt applies them: the blocks of included files
// first, and the blocks of each file in their written order. Rendering loses that order, so it is read from the
// files. The order is not certain if the blocks come from several included files, or if one block overrides
// another.
func inOrder(names []string, unitDir string) (sorted []string, certain bool) {
	positions, overridden := map[string]position{}, false
	for _, file := range configFiles(unitDir) {
		source, _ := os.ReadFile(file)
		for _, match := range extraArgumentsHeader.FindAllSubmatchIndex(source, -1) {
			if name := string(source[match[2]:match[3]]); slices.Contains(names, name) {
				overridden = overridden || positions[name].file != ""
				positions[name] = position{file == filepath.Join(unitDir, "terragrunt.hcl"), file, match[0]}
			}
		}
	}
	sorted = slices.SortedFunc(slices.Values(names), func(a, b string) int {
		p, q := positions[a], positions[b]
		switch {
		case p.own == q.own:
			return cmp.Or(cmp.Compare(p.file, q.file), cmp.Compare(p.offset, q.offset), cmp.Compare(a, b))
		case p.own:
			return 1
		default:
			return -1
		}
	})
	included := slices.DeleteFunc(slices.Clone(sorted), func(name string) bool { return positions[name].own })
	scattered := len(included) > 1 && slices.ContainsFunc(included, func(name string) bool {
		return positions[name].file == "" || positions[name].file != positions[included[0]].file
	})
	return sorted, len(names) < 2 || !overridden && !scattered
}

// configFiles lists the files that a unit is likely to include: the files beside it and above it, up to the
// repository's top.
func configFiles(dir string) []string {
	var files []string
	if above := filepath.Dir(dir); above != dir && !disk.IsRepositoryTop(dir) {
		files = configFiles(above)
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".hcl") && !strings.HasPrefix(name, ".") {
			files = append(files, filepath.Join(dir, name))
		}
	}
	return files
}
