package detect

import (
	"path/filepath"
	"slices"
	"strings"

	"tfrepair/internal/disk"
	"tfrepair/internal/terraform/eval"
)

// isNamedAfter reports whether the path from the root to a variable file has a workspace's name. Both
// prod.tfvars and envs/prod/main.tfvars are named after prod, and preprod.tfvars is not. The directories
// above the root do not count, because every workspace has them.
func (p *Pass) isNamedAfter(file, workspace string) bool {
	relative, err := filepath.Rel(p.Dir, disk.Resolve(p.Dir, file))
	names := strings.FieldsFunc(filepath.ToSlash(relative), func(r rune) bool { return r == '/' || r == '.' })
	return err == nil && slices.Contains(names, workspace)
}

// UsesVarFileOf reports whether the plan was given a file that is named after a workspace.
func (p *Pass) UsesVarFileOf(workspace string) bool {
	return slices.ContainsFunc(p.Inputs, func(input eval.Input) bool { return p.isNamedAfter(input.File, workspace) })
}

// IsInOwnVarFile reports whether a literal is in a variable file that only this workspace reads.
// Only the file's name can show that.
func (p *Pass) IsInOwnVarFile(source eval.Source) bool {
	return source.Place.Named && p.isNamedAfter(source.Location.File, p.Workspace)
}

// isOwnVarFile reports whether --var-file names a file that has this workspace's name.
func (p *Pass) isOwnVarFile(file string) bool {
	for _, given := range p.Variables {
		if given.Named && given.Argument.Location.File == file {
			return p.isNamedAfter(file, p.Workspace)
		}
	}
	return false
}
