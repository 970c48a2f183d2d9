package cli

import (
	"cmp"
	"errors"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/discover/roots"
	"tfrepair/internal/lists"
	"tfrepair/internal/repair"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/runner"
)

func readNeighbours(own terraform.Root) (detect.Neighbours, error) {
	found, repository, err := roots.Neighbours(own, repair.RuleIDs())
	neighbours := lists.Map(found, func(n roots.Neighbour) detect.Neighbour {
		// Terragrunt plans a copy of a unit's source, which an edit does not reach.
		return detect.Neighbour{Snapshot: n.Snapshot, Name: n.Name, Described: n.Root.Name != "" && !n.Terragrunt}
	})
	return detect.Neighbours{Roots: neighbours, Repository: repository}, err
}

// neighbourOptions plans a neighbour as its root block says. The command line's
// variables and targets were meant for another root.
func neighbourOptions(own terraform.Root, name string) (runner.Options, error) {
	found, _, err := roots.Neighbours(own, repair.RuleIDs())
	i := slices.IndexFunc(found, func(n roots.Neighbour) bool { return n.Name == name })
	if i < 0 {
		return runner.Options{}, cmp.Or(err, errors.New("no root block describes it"))
	}
	root := found[i].Root
	opts := runner.Options{Dir: root.Dir, Workspace: root.Workspace, Inputs: root.Inputs()}
	return opts, useDataDir(&opts, root)
}
