package repair

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/words"
)

// generalRules have no function: any family, and the loop itself, reports under them.
var generalRules = map[string]detect.Rule{
	detect.PlanFailed: {
		ID: detect.PlanFailed, Title: "Plan failed", Severity: detect.Error,
		Doc: `The plan fails with a diagnostic that no other rule explains.

The finding gives Terraform's own words and their place. Resources that depend on the failing one were not planned, so
they were not checked either.

With ` + "`--plan`" + `, this rule also reports a saved plan that is stale: the state was written after it was made, and
Terraform will refuse to apply it.`,
	},
	detect.Unchecked: {
		ID: detect.Unchecked, Title: "Not checked", Severity: detect.Warning,
		Doc: `A check could not be made, and the finding says why.

A read that is denied or fails never counts as "absent" or "empty", so no fix is offered on the strength of it. The
severity is info where the check needs a value that is known only after apply.`,
	},
}

// unexplainedErrors reports what the rules have left unexplained, so that a failed plan
// is always an error and a log is never passed over in silence. The log goes on
// showing the errors of the findings that were repaired.
func unexplainedErrors(pass *detect.Pass, merged []originated, repaired []detect.Finding) []originated {
	unexplained := func(d tfdiags.Diagnostic) bool {
		return !slices.ContainsFunc(merged, func(f originated) bool { return f.Explains != nil && f.Explains(d) })
	}
	findings := planFailures(pass.Plan.Diagnostics.Errors().Where(unexplained))
	if pass.Plan.Stale {
		findings = append(findings, detect.Finding{
			Rule: detect.PlanFailed, Subject: "stale-plan", Title: "Saved plan is stale",
			Summary:  "the saved plan is stale, so Terraform will refuse to apply it",
			Evidence: []string{"the state has been written since the plan was made"}, Advice: "Make a new plan.",
		})
	}
	if pass.StateErr != nil && !pass.Plan.Failed() {
		what := "the stored state"
		if pass.Plan.Saved {
			what += ", or whether the plan is stale"
		}
		findings = append(findings, detect.NotChecked("state", what, pass.StateErr))
	}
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

// planFailures gives one finding for the errors that say the same.
func planFailures(errs tfdiags.Diagnostics) []detect.Finding {
	slices.SortStableFunc(errs, func(a, b tfdiags.Diagnostic) int {
		return cmp.Or(a.Address.Compare(b.Address), cmp.Compare(a.Location.String(), b.Location.String()),
			cmp.Compare(a.Text(), b.Text()))
	})
	var texts []string
	groups := map[string]tfdiags.Diagnostics{}
	for _, d := range errs {
		text := d.Text()
		if groups[text] == nil {
			texts = append(texts, text)
		}
		groups[text] = append(groups[text], d)
	}
	findings := make([]detect.Finding, len(texts))
	for i, text := range texts {
		findings[i] = planFailure(groups[text])
	}
	return findings
}

const maxListed = 10

var nonWord = regexp.MustCompile(`[^a-z]+`)

func planFailure(group tfdiags.Diagnostics) detect.Finding {
	first := group[0]
	headline, rest, _ := strings.Cut(strings.TrimSpace(first.Summary), "\n")
	finding := detect.Finding{
		Rule: detect.PlanFailed, Address: first.Address, Location: first.Location,
		Summary: "the plan fails: " + strings.TrimSuffix(headline, "."), Explains: detect.Explaining(group...),
	}
	if first.Address.IsZero() {
		// Only the leading words, before any quoted value, make the ID.
		unquoted := strings.FieldsFunc(headline+" .", isQuoting)[0]
		leading := strings.Fields(nonWord.ReplaceAllString(strings.ToLower(unquoted), " "))
		finding.Subject = strings.Join(leading[:min(5, len(leading))], "-")
	}
	for paragraph := range strings.SplitSeq(rest+"\n\n"+first.Detail, "\n\n") {
		if text := strings.Join(strings.Fields(paragraph), " "); text != "" {
			finding.Evidence = append(finding.Evidence, text)
		}
	}
	var others []string
	for _, d := range group[1:] {
		others = append(others, cmp.Or(d.Address.String(), d.Location.String(), "another place"))
	}
	if len(others) > 0 {
		finding.Evidence = append(finding.Evidence, "the same error at "+words.Few(others, maxListed))
	}
	return finding
}

func isQuoting(r rune) bool { return strings.ContainsRune("\"'`:=([", r) }

func logGaps(pass *detect.Pass, unexplained func(tfdiags.Diagnostic) bool) []detect.Finding {
	if pass.Log == nil {
		return nil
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
