package statefile

import (
	"fmt"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfhistory"
	"tfrepair/internal/terraform/tfstate"
	"tfrepair/internal/words"
)

// mergeConflict never offers the backup, which lacks what both sides made. Nor is
// that taken for their base: it may hold changes of one side alone.
func mergeConflict(finding detect.Finding, name string, content []byte) detect.Finding {
	finding.Title = "Merge conflict in the state"
	finding.Summary = name + " holds conflict markers from a merge, so Terraform cannot read it"
	conflict, err := tfhistory.ParseConflict(content)
	var merged *tfstate.State
	var disputed []addrs.Address
	if err == nil {
		merged, disputed, err = conflict.Merge()
	}
	if err != nil {
		finding.Evidence = []string{err.Error()}
		finding.Advice = "Keep both sides. Take one whole from version control, and then run `tfrepair check --adopt`."
		return finding
	}
	finding.Evidence = []string{
		describeWhole("the first side", conflict.Ours), describeWhole("the second", conflict.Theirs),
	}
	if len(disputed) > 0 {
		finding.Evidence = append(finding.Evidence, detect.Listed(disputed, func(addr addrs.Address) string {
			return "the sides differ in " + addr.String()
		})...)
		finding.Advice = "Only a person can choose there. Make those entries the same on both sides, and run again."
		if conflict.Base == nil {
			finding.Advice += " If only one side changed them, markers that show the base " +
				"let tfrepair tell which:\n  " + fix.Shell("git", "checkout", "--conflict=diff3", name)
		}
		return finding
	}
	finding.Evidence = append(finding.Evidence, onlyIn("first side", missingFrom(conflict.Theirs, conflict.Ours))...)
	finding.Evidence = append(finding.Evidence, onlyIn("second side", missingFrom(conflict.Ours, conflict.Theirs))...)
	finding.Covers = tfstate.Addresses(merged.Managed())
	finding.Fixes = []fix.Fix{{
		Kind: fix.KindRestore, Risk: fix.Review, Title: "Merge the two sides, and keep the damaged file",
		Steps: []fix.Step{fix.RestoreLocal{File: name, Merged: merged}}, Basis: merged.Version(),
	}}
	return finding
}

func describeWhole(name string, state *tfstate.State) string {
	return fmt.Sprintf("%s is whole, with serial %d and %s",
		name, state.Serial, words.Count(len(state.Managed()), "object"))
}
