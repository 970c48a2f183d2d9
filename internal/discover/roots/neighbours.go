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

// Neighbours reads the other roots of the git repository that has this one, and
// returns the repository's top too. Without one there is no telling where a project
// ends, so it reads those of the nearest .tfrepair.hcl, or else those beside this root.
func Neighbours(own terraform.Root, ruleIDs []string) (neighbours []Neighbour, repository string, err error) {
	top, depth := surroundings(own.Dir, ruleIDs)
	if isRepository(top) {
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

// surroundings says where, and how far down, to look for a root's neighbours.
func surroundings(dir string, ruleIDs []string) (top string, depth int) {
	if top := repositoryTop(dir); isRepository(top) {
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

// is reports whether the root is that which the engine runs in, itself or through
// Terragrunt's copy. A root block with another workspace or backend is not.
func (r Root) is(own terraform.Root) bool {
	if strings.HasPrefix(own.Dir, filepath.Join(r.Dir, ".terragrunt-cache")) {
		return true
	}
	sameWorkspace := r.Workspace == "" || r.Workspace == own.Workspace
	return r.Dir == own.Dir && sameWorkspace && (r.DataDir == "" || r.DataDir == own.DataDir)
}

// load reads the root's files, for the engine and the environment of another.
func (r Root) load(like terraform.Root) (*terraform.Snapshot, error) {
	like.Dir, like.Workspace = r.Dir, cmp.Or(r.Workspace, "default")
	like.DataDir = cmp.Or(r.DataDir, filepath.Join(r.Dir, ".terraform"))
	snapshot, err := terraform.Load(like, r.Inputs())
	if err != nil {
		// A variable file is often kept out of the repository, and the rest still tells something.
		return terraform.Load(like, nil)
	}
	return snapshot, nil
}
