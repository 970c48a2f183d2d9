package roots

import (
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfrepair/internal/disk"
)

// A unit is what a terragrunt.hcl says, with the files that it includes. Its paths are absolute. It has only
// the paths that can be evaluated without running Terragrunt.
type unit struct {
	hasInclude, hasSource bool

	includes  []string // files
	sources   []string // every local directory that its source may be
	templates []string // the files that its generate blocks copy
}

func readUnit(path string) *unit {
	var u unit
	own := newUnitFile(path, filepath.Dir(path))
	files := []*unitFile{own}
	for _, include := range own.nativeBlocks("include") { // with a label or without
		u.hasInclude = true
		for _, path := range own.paths(argument(include.Body, "path")) {
			included := newUnitFile(path, own.unitDir)
			u.includes, files = append(u.includes, path), append(files, included)
			own.included[strings.Join(include.Labels, "")] = included
		}
	}
	for _, file := range files {
		for _, settings := range blocks(file.body, "terraform") {
			// The unit's own source replaces an included one.
			if source := argument(settings.Body, "source"); source != nil && !u.hasSource {
				u.hasSource, u.sources = true, file.paths(source)
			}
		}
		for _, generate := range blocks(file.body, "generate", "name") {
			call, ok := argument(generate.Body, "contents").(*hclsyntax.FunctionCallExpr)
			if ok && (call.Name == "file" || call.Name == "templatefile") && len(call.Args) > 0 {
				// Unlike a source, this path starts from the directory of the file that contains it.
				for _, name := range file.possible(call.Args[0], maxNesting) {
					u.templates = append(u.templates, disk.Resolve(file.dir, name))
				}
			}
		}
	}
	return &u
}

// A unitFile is a Terragrunt file, as one unit reads it.
type unitFile struct {
	body         hcl.Body
	dir, unitDir string
	included     map[string]*unitFile // by the label of the include block
}

func newUnitFile(path, unitDir string) *unitFile {
	return &unitFile{parse(path), filepath.Dir(path), unitDir, map[string]*unitFile{}}
}

func (f *unitFile) nativeBlocks(blockType string) []*hclsyntax.Block {
	var found []*hclsyntax.Block
	if native, ok := f.body.(*hclsyntax.Body); ok {
		for _, block := range native.Blocks {
			if block.Type == blockType {
				found = append(found, block)
			}
		}
	}
	return found
}

// paths returns each path that an expression may give. A URL gives a path that does not exist.
func (f *unitFile) paths(expr hcl.Expression) []string {
	var paths []string
	for _, text := range f.possible(expr, maxNesting) {
		if path, _, _ := strings.Cut(text, "?"); path != "" {
			paths = append(paths, disk.Resolve(f.unitDir, path))
		}
	}
	return paths
}
