// Package graph finds what keeps Terraform from putting a plan in order: cycles, and
// moved, removed and import blocks that cannot be carried out.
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
		"`edit` makes a block into a comment. It is refused if the next plan would destroy an object that the block " +
		"names, or if another workspace still needs the block. Where only you know which of two blocks is wrong, " +
		"`--fix` takes the first only with `--use edit`.\n\n" +
		"`refresh` records the moves that `--target` leaves out. `forget` drops an entry that the plan would delete " +
		"because its new address is taken. It is destructive, because nothing manages the object afterwards.",
	Run: func(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
		untargeted, err := movesOutsideTargets(ctx, pass)
		return slices.Concat(invalidStatements(pass), untargeted, blockedMoves(pass)), err
	},
}

var cycleRule = detect.Rule{
	ID: "dependency-cycle", Title: "Dependency cycle", Severity: detect.Error,
	Kinds: []fix.Kind{fix.KindPatch, fix.KindApply}, ProviderConfirms: true,
	Doc: "Some blocks or objects wait for each other, so Terraform cannot put them in order.\n\n" +
		"The finding names the dependency that closes the cycle. One in the configuration comes with its line, and " +
		"is for you to remove. One that is left over in the state from an earlier configuration has two fixes.\n\n" +
		"`patch` takes it out of the state, and changes no object. The next apply then no longer keeps the old " +
		"order. `apply` keeps that order: it first destroys or replaces the object that has the old dependency, " +
		"as the plan would. It is destructive if that object holds data.",
	Run: cycles,
}
