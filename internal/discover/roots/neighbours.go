package roots

import (
	"cmp"
	"path/filepath"
	"strings"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/eval"
)

// Neighbours reads the files of the other roots in the git repository that has
// this one, and returns them by their labels. The snapshots have no state and no plan.
func Neighbours(own terraform.Root, ruleIDs []string) (map[string]*terraform.Snapshot, error) {
	top := repositoryTop(own.Dir)
	if !isRepository(top) {
		return nil, nil
	}
	found, err := Find(top, ruleIDs)
	if err != nil {
		return nil, err
	}
	neighbours := map[string]*terraform.Snapshot{}
	for _, root := range found {
		if root.runsIn(own.Dir) {
			continue
		}
		snapshot, err := root.load(own)
		if err != nil {
			return nil, err
		}
		root.Dir, _ = within(top, root.Dir)
		neighbours[root.Label()] = snapshot
	}
	return neighbours, nil
}

// runsIn reports whether the engine runs in dir for the root: its own, or Terragrunt's copy of it.
func (r Root) runsIn(dir string) bool {
	return dir == r.Dir || strings.HasPrefix(dir, filepath.Join(r.Dir, ".terragrunt-cache"))
}

// load reads the root's files, for the engine and the environment of another.
func (r Root) load(like terraform.Root) (*terraform.Snapshot, error) {
	like.Dir, like.Workspace = r.Dir, cmp.Or(r.Workspace, "default")
	like.DataDir = cmp.Or(r.DataDir, filepath.Join(r.Dir, ".terraform"))
	inputs := lists.Map(r.VarFiles, func(file string) eval.Input { return eval.Input{File: file} })
	snapshot, err := terraform.Load(like, inputs)
	if err != nil {
		// A variable file is often kept out of the repository, and the rest still tells something.
		return terraform.Load(like, nil)
	}
	return snapshot, nil
}
