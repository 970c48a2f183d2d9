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

// withoutApplies fits a finding to a root in which tfrepair may not apply, so that no rule has to.
// An import becomes a block. A fix that still needs a run keeps its place, for the user to start.
func withoutApplies(f *detect.Finding, s *terraform.Snapshot) {
	if s.CannotApply() == nil || len(f.Fixes) == 0 {
		return
	}
	if s.Engine.HasImportBlocks() {
		f.Fixes = lists.Map(f.Fixes, fix.Fix.WithImportBlocks)
	}
	if slices.ContainsFunc(f.Fixes, fix.Fix.NeedsRun) {
		advice := "The applies of " + s.Remote.Name + " run remotely, so you must start that run yourself."
		if s.Remote.RunsEndpoint != "" {
			advice += " The workspace is connected to a VCS, so use the API, with your token in TFE_TOKEN. " +
				"The run takes the last merged commit, and waits for your confirmation."
		}
		f.Advice = strings.TrimSpace(f.Advice + "\n" + advice)
	}
}

// failedRun says why the run that --run names has failed, if its plan does not show that.
// Errors are those of its log that no finding explains.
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
		finding.Advice += "\nNo rule has found the cause from this run alone. If an object exists already, " +
			"`tfrepair check --adopt` looks for it."
		finding.Evidence = words.Lines(lists.Map(errs, func(d tfdiags.Diagnostic) string {
			return tfdiags.Diagnostics{d}.String()
		}), maxListed)
	case run.ApplyFailed:
		finding.Summary = "the apply of " + run.ID + " did not finish, and its log ends with no error"
		finding.Evidence = []string{
			"its status is " + run.Stage, "it was stopped from outside, so the state may lack what it made",
		}
	default:
		finding.Summary = run.ID + " failed after its plan, in a policy check, a run task or the cost estimate"
		finding.Evidence = []string{"its status is " + run.Stage}
	}
	return []detect.Finding{finding}
}
