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

// generalRules have no Run function. Any family, and this package, may report findings under their IDs.
var generalRules = map[string]detect.Rule{
	detect.PlanFailed: {
		ID: detect.PlanFailed, Title: "Plan failed", Severity: detect.Error,
		Doc: `The plan fails with a diagnostic that no other rule explains.

The finding gives Terraform's error message, the location of the error, and the values that the message names. It also
lists the resources and variables that the failing expression depends on. Errors with one cause are one finding.
Terraform does not plan the resources that depend on the failing resource, so tfrepair cannot check them.

With ` + "`--plan`" + `, this rule also reports a saved plan that is stale: the state was written after the plan was
made, so Terraform will refuse to apply the plan.`,
	},
	detect.Unchecked: {
		ID: detect.Unchecked, Title: "Not checked", Severity: detect.Warning,
		Doc: `A check could not be made, and the finding says why.

If a read is denied or fails, tfrepair never assumes that the object is absent or empty, and offers no fix that depends
on that read. The severity is info if the check needs a value that is known only after apply.

This rule also reports a warning from Terraform or a provider that says that something will be lost, unless another
finding already includes that warning.`,
	},
}

// unexplainedErrors reports the errors that no rule explains, so that a failed plan always gives an error and the
// errors in a log are never dropped silently. It needs the repaired findings because their errors are still in the
// log.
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
			unread.Severity = detect.Error // with this token, no later run could check the state either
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

// stalePlan reports that the state was written after a saved plan, or the plan of an earlier run, was made.
func stalePlan(pass *detect.Pass) detect.Finding {
	if run := pass.PastRun(); run != nil {
		return detect.Finding{
			Rule: detect.Unchecked, Subject: "next-plan", Severity: detect.Info, Title: "Findings may be out of date",
			Summary:  "the findings describe what " + run.ID + " planned, and not what the next run would do",
			Evidence: []string{"the run's apply has started, or the state was written after the run's plan"},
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
			errors.New("the log contains no recognisable output of a plan or an apply"))
		finding.Advice = "Save both stdout and stderr of the failed run, as in `terraform apply 2>&1 | tee apply.log`."
		return []detect.Finding{finding}
	}
	var findings []detect.Finding
	if omitted := pass.Log.Omissions(); len(omitted) > 0 {
		findings = append(findings, detect.NotChecked("log", "all of the log", errors.New(strings.Join(omitted, "; "))))
	}
	var unconfirmed []string
	for _, d := range pass.LoggedErrors().Where(unexplained) {
		repeats := func(p tfdiags.Diagnostic) bool { return p.Text() == d.Text() }
		if !slices.ContainsFunc(pass.Plan.Diagnostics, repeats) {
			unconfirmed = append(unconfirmed, tfdiags.Diagnostics{d}.String())
		}
	}
	if len(unconfirmed) > 0 {
		findings = append(findings, detect.Finding{
			Rule: detect.Unchecked, Subject: "log-errors", Severity: detect.Info,
			Title: "Log errors not confirmed", Evidence: words.Lines(unconfirmed, maxListed),
			Summary: "the log has errors that the current plan does not reproduce",
		})
	}
	return findings
}
