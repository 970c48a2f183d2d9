package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/discover/roots"
	"tfrepair/internal/discover/terragrunt"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/lists"
	"tfrepair/internal/repair"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/runner"
)

func readNeighbours(own terraform.Root) (detect.Neighbours, error) {
	found, repository, err := roots.Neighbours(own, repair.RuleIDs())
	neighbours := lists.Map(found, func(n roots.Neighbour) detect.Neighbour {
		// Terragrunt plans a copy of a unit's source, so an edit to the source would not show in that plan.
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

// recordedOptions returns the options for another root that a repair wrote to. The command line's variable
// files, backend settings and data directory were meant for the root in which undo was started.
func (p *program) recordedOptions(ctx context.Context, was journal.OtherRoot) (repair.Options, error) {
	dir, _, _ := strings.Cut(was.Dir, string(filepath.Separator)+".terragrunt-cache")
	root, err := roots.Named(dir, was.Name, repair.RuleIDs())
	if err != nil {
		root = roots.Root{Dir: dir}
	}
	root.Workspace = was.Workspace
	opts, err := p.newTarget(root, p.binary).prepare(ctx)
	if err != nil || terragrunt.Governs(dir) {
		return opts, err
	}
	assigned := lists.Where(p.inputs, func(input eval.Input) bool { return input.File == "" })
	opts.Init, opts.Terraform.BackendConfig = false, root.BackendConfig
	opts.Terraform.Inputs = append(root.Inputs(), assigned...)
	if root.DataDir == "" && filepath.IsAbs(os.Getenv("TF_DATA_DIR")) {
		opts.Terraform.Env = terraform.Env(os.Environ()).Without("TF_DATA_DIR=")
	}
	return opts, nil
}
