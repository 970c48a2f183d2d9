package roots

import (
	"cmp"
	"path/filepath"
	"strings"

	"tfrepair/internal/config"
	"tfrepair/internal/disk"
	"tfrepair/internal/terraform"
)

// A Neighbour is another root, with its files read. The snapshot has no state and no plan.
type Neighbour struct {
	Root
	// Name is its label, as seen from the directory that was searched.
	Name     string
	Snapshot *terraform.Snapshot
}

// Neighbours reads the other roots of this root's git repository, and also returns the repository's top
// directory. Outside a repository, the limits of the project are unknown. It then reads the roots of the
// nearest .tfrepair.hcl, or else the roots beside this root.
func Neighbours(own terraform.Root, ruleIDs []string) (neighbours []Neighbour, repository string, err error) {
	top, depth := searchArea(own.Dir, ruleIDs)
	if disk.IsRepositoryTop(top) {
		repository = top
	}
	found, err := find(top, depth, ruleIDs)
	if err != nil {
		return nil, "", err
	}
	for _, root := range found {
		if root.is(own) {
			continue
		}
		snapshot, err := root.load(own)
		if err != nil {
			return nil, "", err
		}
		named := root
		named.Dir, _ = within(top, root.Dir)
		neighbours = append(neighbours, Neighbour{root, named.Label(), snapshot})
	}
	return neighbours, repository, nil
}

// searchArea says where, and how far down, to look for a root's neighbours.
func searchArea(dir string, ruleIDs []string) (top string, depth int) {
	if top, found := disk.RepositoryTop(dir); found {
		return top, anyDepth
	}
	if file, err := config.Load(dir, ruleIDs); err == nil && len(file.Roots) > 0 {
		return filepath.Dir(file.Path), anyDepth
	}
	if parent := filepath.Dir(dir); !disk.IsShared(parent) {
		return parent, 1
	}
	return dir, 1
}

// is reports whether the engine runs in this root, directly or in Terragrunt's copy of it. A root block with
// another workspace or backend is a different root.
func (r Root) is(own terraform.Root) bool {
	if strings.HasPrefix(own.Dir, filepath.Join(r.Dir, ".terragrunt-cache")) {
		return true
	}
	sameWorkspace := r.Workspace == "" || r.Workspace == own.Workspace
	return r.Dir == own.Dir && sameWorkspace && (r.DataDir == "" || r.DataDir == own.DataDir)
}

// load reads the root's files, with the engine and the environment of another root.
func (r Root) load(like terraform.Root) (*terraform.Snapshot, error) {
	like.Dir, like.Workspace = r.Dir, cmp.Or(r.Workspace, "default")
	like.DataDir = cmp.Or(r.DataDir, filepath.Join(r.Dir, ".terraform"))
	snapshot, err := terraform.Load(like, r.Inputs())
	if err != nil {
		// A variable file is often kept out of the repository, and the root's other files are still useful.
		return terraform.Load(like, nil)
	}
	return snapshot, nil
}
