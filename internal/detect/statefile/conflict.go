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

// mergeConflict never offers the backup, which lacks the objects that both sides created. It does not use the
// backup as the merge base either, because the backup may contain changes of only one side.
func mergeConflict(finding detect.Finding, name string, content []byte) detect.Finding {
	finding.Title = "Merge conflict in the state"
	finding.Summary = name + " contains conflict markers from a merge, so Terraform cannot read it"
	conflict, err := tfhistory.ParseConflict(content)
	var merged *tfstate.State
	var disputed []addrs.Address
	if err == nil {
		merged, disputed, err = conflict.Merge()
	}
	if err != nil {
		finding.Evidence = []string{err.Error()}
		finding.Advice = "Keep a copy of both sides. Restore one side from version control, " +
			"and then run `tfrepair check --adopt`."
		return finding
	}
	finding.Evidence = []string{
		describeWhole("the first side", conflict.Ours), describeWhole("the second side", conflict.Theirs),
	}
	if len(disputed) > 0 {
		finding.Evidence = append(finding.Evidence, detect.Listed(disputed, func(addr addrs.Address) string {
			return "the sides differ in " + addr.String()
		})...)
		finding.Advice = "tfrepair cannot choose between those entries. Make them the same on both sides, " +
			"and run tfrepair again."
		if conflict.Base == nil {
			finding.Advice += " If only one side changed them, tfrepair can find that side from markers that show " +
				"the merge base:\n  " + fix.Shell("git", "checkout", "--conflict=diff3", name)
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
	return fmt.Sprintf("%s is complete, with serial %d and %s",
		name, state.Serial, words.Count(len(state.Managed()), "object"))
}
