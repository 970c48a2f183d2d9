// Package adopt finds the objects that exist although the plan creates them. It works for any provider,
// because the provider does the reading.
//
// The search starts from the planned creates whose object may exist. Each source (the catalogue, a log, an
// earlier state, the provider's resource identity, a listing) proposes import IDs for them, and the provider
// confirms those IDs in a speculative plan with import blocks. That plan makes more values known, from which
// the next round forms more IDs. When no ID is left to try, each create is classified.
package adopt

import (
	"context"
	"errors"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/service/kubeapi"
)

// Rules returns the family's rules.
func Rules() []detect.Rule {
	return detect.FamilyAdopt.Of(detect.Rule{
		ID: "resource-orphaned", Title: "Orphaned resource", Severity: detect.Error,
		Kinds: []fix.Kind{fix.KindImport, fix.KindEdit},
		Stage: detect.Late, ProviderConfirms: true, TakesOwnership: true, ChecksEachResource: true, Run: run,
		Doc: "The plan creates an object that already exists. The rule works with any provider.\n\n" +
			"With `--log` the rule checks the creates that the log shows failing, unfinished, or finished but " +
			"missing from state. With `--adopt` it checks every planned create; use that flag after a lost " +
			"state. With neither flag, it checks only Kubernetes objects and Helm releases, and refuses an object " +
			"that Helm or a controller owns. If the log shows that the server rejected the credentials for a " +
			"create, that create made no object and is not checked.\n\n" +
			"Candidate IDs come from a catalogue of templates, the log, earlier states, the provider's resource " +
			"identity, `terraform query`, data sources, and existing objects that refer to the object. The " +
			"provider confirms each ID in a speculative plan, and " +
			"the finding shows which attributes agree and which differ.\n\n" +
			"With `--adopt` the rule also recovers a lost `random_*` or `tls_*` value from the existing objects " +
			"that have it in their names or their data, if exactly one value fits.\n\n" +
			"`import` adds the object to the state and changes nothing else. `edit` writes an import block for the " +
			"next apply. Both fixes have the risk `review`, because another root module may manage the object. " +
			"No fix is offered if the next apply would then replace the object or overwrite a secret, if another " +
			"address, workspace or root module manages the object, if the plan destroys a resource of another type " +
			"with the same ID, if the object's tags name another owner, or if several objects match.\n\n" +
			"If tfrepair cannot check whether the object already exists, it reports `unchecked`, and says what a " +
			"plain apply may do. After a lost state, this rule reports an error instead if the create may fail. " +
			"It also reports an error for a password, key or token that was stored only in the lost state, " +
			"because the next apply would generate a new one.",
	})
}

func run(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
	if pass.StateErr != nil {
		return nil, nil
	}
	clusterFindings, anyInCluster := checkClusters(ctx, pass)
	switch requested := pass.Adopt || pass.Log != nil; {
	case !requested && !anyInCluster:
		return clusterFindings, nil
	case !requested && pass.Remote != nil && !pass.Plan.Saved:
		return append(newSearch(ctx, pass).withoutRuns(ctx), clusterFindings...), nil
	}
	x, err := runSearch(ctx, pass)
	if err != nil {
		return nil, err
	}
	findings := slices.Concat(x.findDeletedSecrets(ctx), x.findings(), clusterFindings)
	if pass.Adopt && pass.Plan.Failed() {
		gap := detect.NotChecked("adopt-unplanned",
			"for objects to adopt among the resources that the plan did not reach",
			errors.New("the plan failed, so it does not say whether they would be created"))
		gap.Severity = detect.Info // another finding reports the failed plan as an error
		findings = append(findings, gap)
	}
	return findings, nil
}

// The plan has many creates if it has at least manyCreates, or one for every objectsPerCreate objects in the
// state.
const manyCreates, objectsPerCreate = 10, 4

// Unsought counts the planned creates that only --adopt would check for an existing object. It returns 0 if
// there are few, because a few creates are everyday work and do not suggest that the state has lost objects.
func Unsought(pass *detect.Pass) (count int) {
	for _, change := range pass.Plan.Changes {
		if !pass.Adopt && adoptable(pass, change) && !kubeapi.MakesObject(change.Address.Type) {
			count++
		}
	}
	if count < manyCreates && pass.State != nil && count*objectsPerCreate < len(pass.State.Current()) {
		return 0
	}
	return count
}
