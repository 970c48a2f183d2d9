package detect

import (
	"context"
	"slices"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfdiags"
)

// A Cause is one known reason why an apply fails although its plan succeeds. Each family defines
// its causes, because confirming a cause needs the data that the family reads.
type Cause struct {
	// Doc is the cause's paragraph in the reference of apply-failed.
	Doc string
	// Find receives the errors of the log that neither the plan nor an earlier cause explains.
	// Each finding sets Explains to the errors that it explains. A finding is a warning, unless
	// the next apply is known to fail in the same way.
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
