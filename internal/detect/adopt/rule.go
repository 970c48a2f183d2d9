// Package adopt finds the existing objects behind planned creates, for any
// provider and with no client for any service.
//
// The search starts from the planned creates whose object may exist. Each source (the catalogue, a
// log, an earlier state, the provider's identity, a listing) proposes candidates
// for them, and the provider confirms them in a speculative plan with import
// blocks. That plan makes more values known, which gives the next round its
// candidates. When nothing is left to try, each create is classified.
package adopt

import (
	"context"
	"errors"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/service/kubeapi"
)

// Rules returns the family's rules.
func Rules() []detect.Rule {
	return detect.FamilyAdopt.Of(detect.Rule{
		ID: "resource-orphaned", Title: "Orphaned resource", Severity: detect.Error,
		Kinds: []fix.Kind{fix.KindImport, fix.KindEdit},
		Stage: detect.Late, ProviderConfirms: true, TakesOwnership: true, Run: run,
		Doc: "The plan creates an object that exists, with any provider.\n\n" +
			"With `--log` the rule checks the creates that the log shows failing, unfinished, or finished but " +
			"missing from state. With `--adopt` it checks every planned create, which is the way back from a lost " +
			"state. With neither, it checks only Kubernetes objects and Helm releases, and refuses one that Helm " +
			"or a controller owns. A create that the log shows refused for its login made nothing, and is " +
			"not checked.\n\n" +
			"Candidate IDs come from a catalogue of templates, the log, earlier states, the provider's resource " +
			"identity, `terraform query` and data sources. The provider confirms each in a speculative plan, and " +
			"the finding shows which attributes agree and which differ.\n\n" +
			"`import` takes the object into state and changes nothing else. `edit` writes an import block for the " +
			"next apply. Both are for review, since another root may manage the object. Neither is offered if the " +
			"next apply would then replace the object or overwrite a secret, if another address, workspace or root " +
			"holds it, if the plan deletes an object of another type with the same ID, if its tags name another " +
			"owner, or if several match.\n\n" +
			"If tfrepair cannot check whether the object already exists, it reports `unchecked`, with what a plain " +
			"apply may do. After a lost state that is an error of this rule, if the create may fail. So is a " +
			"password, key or token that only the state held, and that the next apply would make again.",
	})
}

func run(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
	if pass.StateErr != nil {
		return nil, nil
	}
	surveyed, anyInCluster := surveyClusters(ctx, pass)
	if !pass.Adopt && pass.Log == nil && !anyInCluster {
		return surveyed, nil
	}
	s := newSearch(ctx, pass)
	if err := s.run(ctx); err != nil {
		return nil, err
	}
	findings := append(s.findings(), surveyed...)
	if pass.Adopt && pass.Plan.Failed() {
		gap := detect.NotChecked("adopt-unplanned",
			"for objects to adopt among the resources that the plan did not reach",
			errors.New("the plan failed, so it does not say whether they would be created"))
		gap.Severity = detect.Info // the failure is an error of its own
		findings = append(findings, gap)
	}
	return findings, nil
}

// Creates are many if there are manyCreates of them, or one for each heldPerCreate objects in the state.
const manyCreates, heldPerCreate = 10, 4

// Unsought counts the planned creates for which --adopt would look for an object, and no rule has.
// It is 0 if they are few, since that is everyday work and no sign of a state that has lost objects.
func Unsought(pass *detect.Pass) (count int) {
	for _, change := range pass.Plan.Changes {
		if !pass.Adopt && adoptable(pass, change) && !kubeapi.MakesObject(change.Address.Type) {
			count++
		}
	}
	if count < manyCreates && pass.State != nil && count*heldPerCreate < len(pass.State.Current()) {
		return 0
	}
	return count
}
