package detect

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tfrepair/internal/disk"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfconfig"
)

// ServedBy lists the other workspaces and roots whose configuration includes a file of this
// root. A workspace that a root block describes is listed once, as that root.
func (p *Pass) ServedBy(ctx context.Context, file string) []fix.Environment {
	var served []fix.Environment
	described := map[string]bool{}
	for _, neighbour := range p.neighboursServed(file) {
		environment := fix.Environment{Name: "the root " + neighbour.Name}
		if neighbour.Described {
			environment.Root = fix.Root(neighbour.Name)
			described[neighbour.Workspace] = described[neighbour.Workspace] || neighbour.Dir == p.Dir
		}
		served = append(served, environment)
	}
	for _, other := range p.otherWorkspaces(ctx).Read {
		if !described[other.Workspace] && !p.isOwnVarFile(file) {
			served = append(served, fix.Environment{Name: other.Name})
		}
	}
	return served
}

// neighboursServed lists the neighbours that read a file under any name, or that would read
// the file once it is created.
func (p *Pass) neighboursServed(file string) []Neighbour {
	type key struct{ file string }
	return Memo(p, key{file}, func() []Neighbour {
		neighbours, _ := p.Neighbours() // isSharedFile has a fallback if they are unknown
		path := p.Original(file)
		return lists.Where(neighbours.Roots, func(neighbour Neighbour) bool { return neighbour.reads(path) })
	})
}

func (n Neighbour) reads(path string) bool {
	for _, module := range n.Config.Modules {
		dir := disk.Resolve(n.Dir, module.Dir)
		isPath := func(name string) bool { return disk.SameFile(filepath.Join(dir, name), path) }
		if disk.SameFile(dir, filepath.Dir(path)) || slices.ContainsFunc(tfconfig.Files(dir, true), isPath) {
			return true
		}
	}
	return false
}

// isSharedFile reports whether a root in another directory may read a file. All the roots are known only
// inside a repository. Without a repository, any file outside this root may be shared.
func (p *Pass) isSharedFile(file string) bool {
	if file == "" {
		return false
	}
	if slices.ContainsFunc(p.neighboursServed(file), func(n Neighbour) bool { return n.Dir != p.Dir }) {
		return true
	}
	neighbours, _ := p.Neighbours()
	top, topErr := filepath.EvalSymlinks(cmp.Or(neighbours.Repository, p.TerragruntUnit, p.Dir))
	path, pathErr := filepath.EvalSymlinks(p.Original(file))
	info, statErr := os.Stat(path)
	if errors.Join(topErr, pathErr, statErr) != nil {
		return strings.HasPrefix(file, "../")
	}
	relative, err := filepath.Rel(top, path)
	return err != nil || !filepath.IsLocal(relative) || disk.HasHardLinks(info)
}
