package repair

import (
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/words"
)

// withoutApplies adapts a finding to a root in which tfrepair may not apply, so that the rules need not handle
// that case. An import becomes an import block. A fix that still needs a run stays in the list, and the user must
// start that run.
func withoutApplies(f *detect.Finding, s *terraform.Snapshot) {
	if s.CannotApply() == nil || len(f.Fixes) == 0 {
		return
	}
	if s.Engine.HasImportBlocks() {
		f.Fixes = withoutRepeats(lists.Map(f.Fixes, fix.Fix.WithImportBlocks))
	}
	if slices.ContainsFunc(f.Fixes, fix.Fix.NeedsRun) {
		advice := "The applies of " + s.Remote.Name + " run remotely, so you must start that run yourself."
		if s.Remote.RunsEndpoint != "" {
			advice += " The workspace is connected to a VCS, so use the API, with your token in TFE_TOKEN. " +
				"The run uses the last merged commit, and waits for your confirmation."
		}
		f.Advice = strings.TrimSpace(f.Advice + "\n" + advice)
	}
}

// withoutRepeats drops a fix that differs from an earlier fix only in its kind. That happens when a rule offers both
// an import and an import block. --use selects the remaining fix by either kind.
func withoutRepeats(fixes []fix.Fix) (kept []fix.Fix) {
	for _, offered := range fixes {
		i := slices.IndexFunc(kept, func(earlier fix.Fix) bool {
			earlier.Kind = offered.Kind
			return earlier.Alias == "" && earlier.Same(offered)
		})
		if i < 0 {
			kept = append(kept, offered)
		} else {
			kept[i].Alias = offered.Kind
		}
	}
	return kept
}

// failedRun reports why the run that --run names has failed, if the run's plan does not show the reason. errs are
// the errors in the run's log that no finding explains.
func failedRun(pass *detect.Pass, errs tfdiags.Diagnostics) []detect.Finding {
	run := pass.Remote.Run
	finding := detect.Finding{
		Rule: detect.Unchecked, Subject: "run", Severity: detect.Warning, Title: "Run failed",
		Advice: "The run is at " + run.Link,
	}
	switch {
	case !run.Failed || pass.Plan.Failed() || len(errs) == 0 && len(pass.LoggedErrors()) > 0:
		return nil
	case len(errs) > 0:
		headline, _, _ := strings.Cut(strings.TrimSpace(errs[0].Summary), "\n")
		finding.Address, finding.Location = errs[0].Address, errs[0].Location
		finding.Summary = "the apply of " + run.ID + " failed: " + headline
		finding.Advice += "\ntfrepair could not find the cause from this run alone. If the error says that an " +
			"object already exists, run `tfrepair check --adopt` to look for that object."
		finding.Evidence = words.Lines(lists.Map(errs, func(d tfdiags.Diagnostic) string {
			return tfdiags.Diagnostics{d}.String()
		}), maxListed)
	case run.ApplyFailed:
		finding.Summary = "the apply of " + run.ID + " did not finish, and its log ends with no error"
		finding.Evidence = []string{
			"the run's status is " + run.Stage,
			"the apply was interrupted, so objects that it created may be missing from the state",
		}
	default:
		finding.Summary = run.ID + " failed after its plan, in a policy check, a run task or the cost estimate"
		finding.Evidence = []string{"the run's status is " + run.Stage}
	}
	return []detect.Finding{finding}
}
