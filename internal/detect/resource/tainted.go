package resource

import (
	"context"
	"fmt"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

var taintedRule = detect.Rule{
	ID: "resource-tainted", Title: "Tainted", Severity: detect.Warning,
	Kinds: []fix.Kind{fix.KindUntaint, fix.KindApply}, NeedsOnlyPlan: true,
	Doc: "An object is tainted, or an instance has a deposed object, so the next apply will destroy something.\n\n" +
		"Terraform taints an object whose creation failed partway. `untaint` keeps the object, which is right if the " +
		"object works. `apply` replaces it now. A deposed object is the old object of a `create_before_destroy` " +
		"replacement whose delete failed. `apply` deletes it. If the type holds data, `apply` is destructive and the " +
		"finding is an error.",
	Run: tainted,
}

func tainted(_ context.Context, pass *detect.Pass) ([]detect.Finding, error) {
	if pass.Destroying {
		return nil, nil
	}
	var destroyed []*tfplan.Change
	for _, change := range pass.Plan.Changes {
		if change.Deposed != "" && change.Action == tfplan.Delete || isTaintedReplacement(pass, change) {
			destroyed = append(destroyed, change)
		}
	}
	var findings []detect.Finding
	for _, changes := range lists.GroupBy(destroyed, func(c *tfplan.Change) addrs.Address { return c.Address }) {
		findings = append(findings, taintedFinding(pass, changes))
	}
	return findings, nil
}

func isTaintedReplacement(pass *detect.Pass, change *tfplan.Change) bool {
	tainted := change.Reason == "replace_because_tainted" || isTainted(pass, change.Address)
	return change.Action == tfplan.Replace && tainted
}

func isTainted(pass *detect.Pass, addr addrs.Address) bool {
	object := pass.State.Object(addr)
	return object != nil && object.Tainted
}

// taintedFinding describes the planned destructions at one address.
func taintedFinding(pass *detect.Pass, changes []*tfplan.Change) detect.Finding {
	addr := changes[0].Address
	finding := detect.Finding{Address: addr, Severity: detect.Warning}
	var apply fix.Apply
	replaced := false
	for _, change := range changes {
		apply.Intents = append(apply.Intents, fix.Intent{
			Address: addr, Deposed: change.Deposed, Actions: []tfplan.Action{change.Action},
		})
		if change.Deposed == "" {
			replaced = true
			finding.Evidence = append(finding.Evidence,
				"the state marks it as tainted: its creation failed partway, or someone ran taint")
		} else {
			finding.Evidence = append(finding.Evidence, fmt.Sprintf(
				"the deposed object %s (id %s) is left from a replacement that did not finish",
				change.Deposed, change.Before().Get("id")))
		}
	}
	if slices.ContainsFunc(changes, pass.HoldsData) {
		finding.Evidence = append(finding.Evidence,
			"objects of this type hold data, which is lost when they are destroyed")
	}
	destroy := fix.Fix{
		Kind: fix.KindApply, Risk: pass.RiskOfDestroying(changes...),
		Title: "Replace it now", Steps: []fix.Step{apply},
	}
	if destroy.Risk == fix.Destructive {
		finding.Severity = detect.Error
	}
	if !replaced {
		// This needs a separate ID, so that a remaining deposed object does not make a fix of the taint look failed.
		finding.Subject = addr.String() + "/deposed"
		finding.Title, destroy.Title = "Deposed object", "Delete the deposed object now"
		finding.Summary = fmt.Sprintf("%s has %s, which the next apply will destroy",
			addr, words.Count(len(changes), "deposed object"))
		finding.Advice = "Do not run `state rm` on this address: it would forget the current object too."
		finding.Fixes = []fix.Fix{destroy}
		return finding
	}
	finding.Summary = fmt.Sprintf("%s is tainted, so the next apply will destroy it and create it again", addr)
	finding.Advice = "Keep the object only if you know that it is complete: " +
		"a provisioner that failed will not run again."
	finding.Sides, finding.Covers = detect.Sides{Config: "declared", State: "tainted"}, []addrs.Address{addr}
	if isTainted(pass, addr) { // false while a moved block is pending
		finding.Fixes = []fix.Fix{{
			Kind: fix.KindUntaint, Risk: fix.Review, Title: "Keep it as it is",
			Steps: []fix.Step{fix.Untaint{Address: addr}},
		}}
	}
	finding.Fixes = append(finding.Fixes, destroy)
	return finding
}
