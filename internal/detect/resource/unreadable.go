package resource

import (
	"context"
	"fmt"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfstate"
	"tfrepair/internal/words"
)

var unreadableRule = detect.Rule{
	ID: "resource-unreadable", Title: "Unreadable entry", Severity: detect.Error, ProviderConfirms: true,
	Kinds: []fix.Kind{fix.KindEdit, fix.KindRebind, fix.KindReimport, fix.KindPatch, fix.KindForget},
	Doc: "A state entry makes every plan fail: its provider configuration or its type is gone, the provider cannot " +
		"decode it, or its refresh fails because the object was deleted.\n\n" +
		"`edit` adds `moved` blocks for the objects that the configuration now declares at another address. `rebind` " +
		"assigns the other objects to a provider configuration that still exists, so that the next apply can destroy " +
		"them. A removed module is one finding. `reimport` replaces an entry with a new import. `patch` corrects " +
		"only the attributes or the identity that the provider rejects.\n\n" +
		"`forget` is the last choice. If the object exists, Terraform stops managing it. `forget` is not offered if " +
		"the plan would then create a second object. It is destructive, because an error message does not prove that " +
		"an object is gone: on the wrong server or account, every object looks deleted. It is never offered for an " +
		"address with both a current and a deposed object, because `state rm` would remove both.",
	Run: func(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
		if !pass.Plan.Failed() {
			return nil, nil
		}
		failing, err := failedRefreshes(ctx, pass)
		return slices.Concat(withoutProvider(ctx, pass), invalidEntries(ctx, pass), failing), err
	},
}

// stillExist says what happens to the objects of forgotten entries.
const stillExist = "The objects still exist, and Terraform no longer manages them."

// about names a finding after its instance. If it has several instances, it uses the shared name.
func about(finding *detect.Finding, objects []*tfstate.Object, shared string) (name string) {
	finding.Covers = detect.InstancesOf(objects)
	if len(finding.Covers) == 1 {
		finding.Address = finding.Covers[0]
		return finding.Address.String()
	}
	finding.Subject, finding.Scope = shared, shared
	return fmt.Sprintf("%s (%s)", shared, words.Count(len(finding.Covers), "instance"))
}

// failedRefreshes gives a finding for each entry whose refresh says that its
// object is not there.
func failedRefreshes(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
	notFound := pass.Plan.Diagnostics.Errors().Where(func(d tfdiags.Diagnostic) bool {
		stored := !d.Address.Data && len(pass.State.Instance(d.Address)) > 0
		return stored && detect.SaysAbsent(d.Text())
	})
	if len(notFound) == 0 {
		return nil, nil
	}
	// A diagnostic does not say whether it came from the refresh or from planning.
	unrefreshed, err := pass.Speculate(ctx, terraform.PlanRequest{NoRefresh: true})
	if err != nil {
		return nil, fmt.Errorf("planning without a refresh: %w", err)
	}
	stillFailing := map[addrs.Address]bool{}
	for _, d := range unrefreshed.Diagnostics.Errors() {
		stillFailing[d.Address] = true
	}
	notFound = slices.DeleteFunc(notFound, func(d tfdiags.Diagnostic) bool {
		return unrefreshed.Missing || stillFailing[d.Address]
	})

	var findings []detect.Finding
	for _, group := range lists.GroupBy(notFound, func(d tfdiags.Diagnostic) addrs.Address { return d.Address }) {
		addr := group[0].Address
		finding := detect.Finding{
			Address: addr, Severity: detect.Error,
			Summary: fmt.Sprintf("%s seems to have been deleted, and its provider fails to refresh it, "+
				"so every plan fails", addr),
			Evidence: append(detect.Listed(group, tfdiags.Diagnostic.Text),
				"without a refresh, the plan has no error at this address"),
			Sides: detect.Sides{State: "present", Live: "not found"},
			Advice: "Check that the provider points at the right server or account, " +
				"and that the object really is gone.",
			Explains: detect.ExplainingAt(addr), Covers: []addrs.Address{addr},
		}
		pass.OfferForget(&finding, pass.State.Instance(addr),
			"If the resource is still declared, the next apply creates it again.")
		findings = append(findings, finding)
	}
	return findings, nil
}
