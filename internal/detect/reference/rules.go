// Package reference finds missing things that a root reads and does not manage:
// the object of a data source, or an output of another root.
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
		"Terraform reads data sources before a destroy too, so a missing object can block the destroy. An error that " +
		"may be a refused login or an outage is never reported as a missing object.\n\n" +
		"`refresh` runs in the other root, if that root declares the output and has not saved it yet. The fix " +
		"changes no object, and is refused if it would change or remove an existing output.\n\n" +
		"With `--recursive`, the rule also gives a warning in a root whose plan removes an " +
		"output that another root reads.",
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
