// Package reference finds what a root reads and does not manage, and what is no
// longer there: the object of a data source, or an output of another root.
package reference

import (
	"context"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
)

// Rules returns the family.
func Rules() []detect.Rule { return detect.FamilyReference.Of(missingRule) }

var missingRule = detect.Rule{
	ID: "reference-missing", Title: "Missing reference", Severity: detect.Error,
	Kinds: []fix.Kind{fix.KindRefresh}, ProviderConfirms: true,
	Doc: "A data source finds no object, or another root's state lacks an output that this root reads.\n\n" +
		"A data source is read before a destroy too, so it can block one. An error that may be a refused login or " +
		"an outage is never taken for an absence.\n\n" +
		"`refresh` runs in the other root, if that declares the output and has not saved it yet. It changes no " +
		"object, and is refused if it would change or remove an output that is there.\n\n" +
		"With `--recursive`, this is a warning in the root whose plan removes an output that another root reads.",
	Run: func(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
		findings := slices.Concat(absentObjects(pass), emptySearches(pass), missingOutputs(pass))
		if pass.Destroying {
			for i := range findings {
				blocksDestroy(ctx, pass, &findings[i])
			}
		}
		return append(findings, removedOutputs(pass)...), ctx.Err()
	},
}
