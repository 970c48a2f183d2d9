package repair

import (
	"errors"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/words"
)

// generalRules have no function: any family, and the loop itself, reports under them.
var generalRules = map[string]detect.Rule{
	detect.PlanFailed: {
		ID: detect.PlanFailed, Title: "Plan failed", Severity: detect.Error,
		Doc: `The plan fails with a diagnostic that no other rule explains.

The finding gives Terraform's own words, their place and the values that it names. It also says from which resources
and variables the failing expression is made. Errors with one cause are one finding. Resources that depend on the
failing one were not planned, so they were not checked either.

With ` + "`--plan`" + `, this rule also reports a saved plan that is stale: the state was written after it was made, and
Terraform will refuse to apply it.`,
	},
	detect.Unchecked: {
		ID: detect.Unchecked, Title: "Not checked", Severity: detect.Warning,
		Doc: `A check could not be made, and the finding says why.

A read that is denied or fails never counts as "absent" or "empty", so no fix is offered on the strength of it. The
severity is info where the check needs a value that is known only after apply.

A warning from Terraform or a provider that foretells a loss is passed on here, unless another finding has it.`,
	},
}

// unexplainedErrors reports what the rules have left unexplained, so that a failed plan
// is always an error and a log is never passed over in silence. The log goes on
// showing the errors of the findings that were repaired.
func unexplainedErrors(pass *detect.Pass, merged []originated, repaired []detect.Finding) []originated {
	unexplained := func(d tfdiags.Diagnostic) bool {
		return !slices.ContainsFunc(merged, func(f originated) bool { return f.Explains != nil && f.Explains(d) })
	}
	findings := planFailures(pass, pass.Plan.Diagnostics.Errors().Where(unexplained))
	if pass.Plan.Stale {
		findings = append(findings, stalePlan(pass))
	}
	if pass.StateErr != nil && !pass.Plan.Failed() {
		what := "the stored state"
		if pass.Plan.Saved {
			what += ", or whether the plan is stale"
		}
		unread := detect.NotChecked("state", what, pass.StateErr)
		if errors.Is(pass.StateErr, runner.ErrStateDenied) && !pass.Plan.Saved {
			unread.Severity = detect.Error // no run of this token would ever check it
		}
		findings = append(findings, unread)
	}
	findings = append(findings, lossWarnings(pass, merged)...)
	findings = slices.Concat(findings, scopeGaps(pass), logGaps(pass, func(d tfdiags.Diagnostic) bool {
		explains := func(f detect.Finding) bool { return f.Explains != nil && f.Explains(d) }
		return unexplained(d) && !slices.ContainsFunc(repaired, explains)
	}))

	ids := map[string]int{}
	for _, f := range merged {
		ids[f.ID()]++
	}
	var completed []originated
	for _, f := range findings {
		rule := generalRules[f.Rule]
		completed = append(completed, unique(complete(f, &rule, pass.Snapshot), ids))
	}
	return completed
}

// stalePlan says that the state has been written since a saved plan, or that of an earlier run, was made.
func stalePlan(pass *detect.Pass) detect.Finding {
	if run := pass.PastRun(); run != nil {
		return detect.Finding{
			Rule: detect.Unchecked, Subject: "next-plan", Severity: detect.Info, Title: "Run is in the past",
			Summary:  "the findings tell what " + run.ID + " planned, and not what the next run would do",
			Evidence: []string{"its apply has begun, or the state has been written since its plan"},
			Advice:   "To check the next plan, run tfrepair without --run.",
		}
	}
	return detect.Finding{
		Rule: detect.PlanFailed, Subject: "stale-plan", Title: "Saved plan is stale",
		Summary:  "the saved plan is stale, so Terraform will refuse to apply it",
		Evidence: []string{"the state has been written since the plan was made"}, Advice: "Make a new plan.",
	}
}

const maxListed = 10

func logGaps(pass *detect.Pass, unexplained func(tfdiags.Diagnostic) bool) []detect.Finding {
	if pass.Log == nil {
		return nil
	}
	if pass.PastRun() != nil {
		return failedRun(pass, pass.LoggedErrors().Where(unexplained))
	}
	if !pass.Log.Recognised() {
		finding := detect.NotChecked("log", "the log",
			errors.New("nothing in it is recognisable as the output of a plan or an apply"))
		finding.Advice = "Save both streams of the failed run, as in `terraform apply 2>&1 | tee apply.log`."
		return []detect.Finding{finding}
	}
	var findings []detect.Finding
	if omitted := pass.Log.Omissions(); len(omitted) > 0 {
		findings = append(findings, detect.NotChecked("log", "all of the log", errors.New(strings.Join(omitted, "; "))))
	}
	var past []string
	for _, d := range pass.LoggedErrors().Where(unexplained) {
		repeats := func(p tfdiags.Diagnostic) bool { return p.Text() == d.Text() }
		if !slices.ContainsFunc(pass.Plan.Diagnostics, repeats) {
			past = append(past, tfdiags.Diagnostics{d}.String())
		}
	}
	if len(past) > 0 {
		findings = append(findings, detect.Finding{
			Rule: detect.Unchecked, Subject: "log-errors", Severity: detect.Info,
			Title: "Log errors not confirmed", Evidence: words.Lines(past, maxListed),
			Summary: "the log has errors that the current plan does not reproduce",
		})
	}
	return findings
}
