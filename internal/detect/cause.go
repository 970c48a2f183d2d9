package detect

import (
	"context"
	"slices"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfdiags"
)

// A Cause is one known reason why an apply fails although its plan passes. Each
// family has its own, since it takes that family's reads to confirm one.
type Cause struct {
	// Doc is the cause's paragraph in the reference of apply-failed.
	Doc string
	// Find is given the log's errors that neither the plan nor an earlier cause
	// accounts for. Its findings say with Explains which of them they take. They
	// are warnings, unless it knows that the next apply will fail in the same way.
	Find func(context.Context, *Pass, tfdiags.Diagnostics) []Finding
}

// ApplyFailed returns the rule that tries the causes in turn, the most specific first.
func ApplyFailed(causes ...Cause) Rule {
	rule := Rule{
		ID: "apply-failed", Title: "Apply failed", Severity: Warning,
		Doc: "An error in `--log` has a known cause that the plan does not show.\n\n" +
			"This is an error if the next apply will fail in the same way. These causes are known:",
		Run: func(ctx context.Context, pass *Pass) ([]Finding, error) {
			return findCauses(ctx, pass, causes), ctx.Err()
		},
	}
	for _, cause := range causes {
		rule.Doc += "\n\n" + cause.Doc
	}
	return rule
}

func findCauses(ctx context.Context, pass *Pass, causes []Cause) []Finding {
	shown := lists.Set(lists.Map(pass.Plan.Diagnostics.Errors(), tfdiags.Diagnostic.Text))
	errs := pass.LoggedErrors().Where(func(d tfdiags.Diagnostic) bool { return !shown[d.Text()] })
	var findings []Finding
	for _, cause := range causes {
		if len(errs) == 0 {
			break
		}
		for _, f := range cause.Find(ctx, pass, slices.Clone(errs)) {
			findings = append(findings, f)
			if f.Explains != nil {
				errs = slices.DeleteFunc(errs, f.Explains)
			}
		}
	}
	return findings
}
