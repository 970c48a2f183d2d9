package resource

import (
	"fmt"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfstate"
	"tfrepair/internal/words"
)

// describeUndecodable never offers to forget a declared resource, because the plan would create it again.
func describeUndecodable(pass *detect.Pass, finding *detect.Finding, name string, group, all []invalidEntry) {
	finding.Title = "Entry cannot be decoded"
	finding.Summary = fmt.Sprintf("the provider cannot decode the state entry of %s, so the plan fails", name)
	finding.Advice = "The provider version that wrote the entry can still read it. If this began with a change of " +
		"version, you can also go back to the earlier version, or try a version that upgrades the entry."
	if pass.Targeted {
		finding.Advice += " A provider upgrades only the entries of the targets, so a plan without -target may work."
	}
	var reasons []string
	var lossy bool
	for _, m := range group {
		for _, correction := range m.corrections {
			reasons, lossy = append(reasons, correction.why), lossy || correction.lossy
		}
		switch {
		case len(m.corrections) > 0:
		case m.SchemaVersion < m.schema.Version:
			reasons = append(reasons, fmt.Sprintf("the provider cannot upgrade the entry from schema version %d to %d",
				m.SchemaVersion, m.schema.Version))
		default:
			reasons = append(reasons, lists.Map(m.errs, tfdiags.Diagnostic.Text)...)
		}
	}
	finding.Evidence = words.Lines(slices.Compact(slices.Sorted(slices.Values(reasons))), detect.MaxListed)

	const title = "Correct the values that the provider cannot decode"
	patch := patchOf(title, group, func(m invalidEntry) []tfstate.Correction {
		return lists.Map(m.corrections, func(correction correction) tfstate.Correction { return correction.Correction })
	})
	patchable := len(group[0].corrections) > 0
	if patchable && !lossy {
		finding.Fixes = append(finding.Fixes, patch)
	}
	inPlace := map[addrs.Address]addrs.Address{}
	for _, m := range group {
		if pass.Config.Resource(m.Address) != nil {
			inPlace[m.Address] = m.Address
		}
	}
	if reimport, ok := reimportOf(pass, group, all, inPlace); ok && (lossy || !patchable) {
		reimport.Title = "Replace the state entry with a new import"
		finding.Fixes = append(finding.Fixes, reimport)
	}
	if lossy {
		patch.Risk, patch.Title = fix.Destructive, "Set the values that cannot be decoded to null"
		patch.Afterwards = "A value that the provider does not read back is now only in the journal's backup."
		finding.Fixes = append(finding.Fixes, patch)
	}
	if len(inPlace) == 0 {
		pass.OfferForget(finding, objectsOf(group), stillExist)
	}
}

// describeIdentity offers a fix only for an identity whose fields are all null. An identity
// with values may belong to another object.
func describeIdentity(finding *detect.Finding, name string, group []invalidEntry) {
	finding.Title = "Identity changed"
	if !isBlank(group[0].Identity()) {
		finding.Summary = fmt.Sprintf("the provider reads an identity for %s that differs from the one in the state, "+
			"so the plan fails", name)
		finding.Evidence = detect.Listed(group, func(m invalidEntry) string {
			return fmt.Sprintf("the state has %s for %s", m.Identity(), m.Address)
		})
		finding.Advice = "The provider may have found a different object. Check that the provider points at the same " +
			"server, account and region as before, and try the provider version that wrote the entry."
		return
	}
	finding.Summary = fmt.Sprintf("the state has an empty identity for %s, and the provider now reads the real "+
		"identity, so the plan fails", name)
	finding.Evidence = []string{"a create that fails or times out leaves such an identity"}
	finding.Fixes = []fix.Fix{patchOf("Remove the empty identity", group, func(m invalidEntry) []tfstate.Correction {
		return []tfstate.Correction{m.withoutIdentity()}
	})}
}

// patchOf returns a fix with one step for each instance, which also corrects the instance's deposed objects.
func patchOf(title string, group []invalidEntry, correctionsOf func(invalidEntry) []tfstate.Correction) fix.Fix {
	patch := fix.Fix{Kind: fix.KindPatch, Risk: fix.Review, Title: title}
	for _, instance := range lists.GroupBy(group, func(m invalidEntry) addrs.Address { return m.Address }) {
		corrections := slices.Concat(lists.Map(instance, correctionsOf)...)
		patch.Steps = append(patch.Steps, fix.Patch{Address: instance[0].Address, Corrections: corrections})
	}
	return patch
}
