// Package graph finds the problems that keep Terraform from ordering a plan: cycles,
// and moved, removed and import blocks that cannot be carried out.
package graph

import (
	"context"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
)

// Rules returns the family.
func Rules() []detect.Rule { return detect.FamilyGraph.Of(moveRule, cycleRule) }

var moveRule = detect.Rule{
	ID: "move-invalid", Title: "Invalid move", Severity: detect.Error,
	Kinds: []fix.Kind{fix.KindEdit, fix.KindRefresh, fix.KindForget}, ProviderConfirms: true,
	Doc: "A `moved`, `removed` or `import` block cannot be carried out.\n\n" +
		"`edit` comments out a block. The fix is refused if the next plan would destroy an object that the block " +
		"names, or if another workspace still needs the block. If only you can know which of two blocks is wrong, " +
		"`--fix` makes no edit unless you pass `--use edit`, " +
		"and then makes the first edit that the finding offers.\n\n" +
		"`refresh` records the moves that `--target` excludes. `forget` removes an entry that the plan would delete " +
		"because its new address is taken. That fix is destructive, because nothing manages the object afterwards.",
	Run: func(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
		untargeted, err := movesOutsideTargets(ctx, pass)
		return slices.Concat(invalidStatements(pass), untargeted, blockedMoves(pass)), err
	},
}

var cycleRule = detect.Rule{
	ID: "dependency-cycle", Title: "Dependency cycle", Severity: detect.Error,
	Kinds: []fix.Kind{fix.KindPatch, fix.KindApply}, ProviderConfirms: true,
	Doc: "Some blocks or objects depend on each other, so Terraform cannot put them in order.\n\n" +
		"The finding names the dependency that causes the cycle. If that dependency is in the configuration, the " +
		"finding gives its line, and you must remove it. If it is left over in the state from an earlier " +
		"configuration, there are two fixes.\n\n" +
		"`patch` removes the dependency from the state, and changes no object. The next apply then no longer keeps " +
		"the old order. `apply` keeps that order: it first destroys or replaces the object that has the old " +
		"dependency, as the plan would. That fix is destructive if the object holds data.",
	Run: cycles,
}
