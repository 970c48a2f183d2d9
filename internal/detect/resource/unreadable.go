package resource

import (
	"context"
	"fmt"
	"regexp"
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
	ID: "resource-unreadable", Title: "Unreadable entry", Severity: detect.Error,
	Kinds: []fix.Kind{fix.KindForget}, ProviderConfirms: true,
	Doc: "An entry of the state fails every plan: its refresh errors on a deleted object, or its provider " +
		"configuration is gone.\n\n" +
		"`forget` drops the entry and leaves the object, if there is one, unmanaged. It is destructive, because " +
		"an error's text does not prove that an object is gone: on the wrong server or account everything looks " +
		"deleted. It is never offered for an address with both a current and a deposed object, since `state rm` " +
		"would take both.",
	Run: func(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
		if !pass.Plan.Failed() {
			return nil, nil
		}
		deposed := deposedObjects(pass.State)
		failing, err := failedRefreshes(ctx, pass, deposed)
		return append(withoutProvider(pass, deposed), failing...), err
	},
}

type deposedIndex = map[addrs.Address][]*tfstate.Object

var providerGone = regexp.MustCompile(`^Provider configuration not present: To work with (.+?)(?: \([\w ]+\))* ` +
	`its original provider configuration at (\S+) is required`)

// withoutProvider gives a finding for each entry whose provider block was removed.
func withoutProvider(pass *detect.Pass, deposed deposedIndex) []detect.Finding {
	var findings []detect.Finding
	errs := pass.Plan.Diagnostics.Errors().Where(func(d tfdiags.Diagnostic) bool { return !orphanOf(d).IsZero() })
	// Removing one module can orphan thousands, so each error is parsed here and not by each finding.
	logged := map[addrs.Address]tfdiags.Diagnostics{}
	for _, d := range pass.LoggedErrors() {
		logged[orphanOf(d)] = append(logged[orphanOf(d)], d)
	}
	for _, group := range lists.GroupBy(errs, orphanOf) {
		addr, provider := orphanOf(group[0]), providerGone.FindStringSubmatch(group[0].Text())[2]
		if pass.Config.Resource(addr) != nil || pass.State.Object(addr) == nil && deposed[addr] == nil {
			continue // it is the configuration that names a missing provider, and forgetting would not help
		}
		finding := detect.Finding{
			Address: addr, Severity: detect.Error, Title: "Provider configuration gone",
			Summary: fmt.Sprintf(
				"%s is in the state, but the provider configuration that manages it is gone, so every plan fails",
				addr),
			Evidence: []string{
				"the state ties it to " + provider,
				"the configuration has neither the resource nor that provider block",
			},
			Sides:    detect.Sides{Config: "absent", State: "present", Live: "cannot be read"},
			Advice:   "To destroy the object, put the provider block back, apply, and only then remove the block.",
			Explains: detect.Explaining(append(group, logged[addr]...)...),
		}
		offerForget(pass, &finding, deposed[addr], "The object still exists, and Terraform no longer manages it.")
		findings = append(findings, finding)
	}
	return findings
}

// orphanOf returns the entry that a diagnostic says has lost its provider, if any.
func orphanOf(d tfdiags.Diagnostic) (addr addrs.Address) {
	if match := providerGone.FindStringSubmatch(d.Text()); match != nil {
		addr, _ = addrs.ParseAddress(match[1])
	}
	return addr
}

var (
	soundsGone = regexp.MustCompile(`(?i)not ?found|\b(404|410)\b|does ?n.?t exist|no ?such|` +
		`no longer exists|nil response|` +
		`no handler for route|could ?n.?t find|(has been|was) deleted`)
	// A refusal or an outage says nothing about the object, whatever words it uses.
	soundsRefused = regexp.MustCompile(`(?i)denied|forbidden|unauthori[sz]ed|not authorized|\b(401|403)\b|credential|` +
		`no such host|dial (tcp|unix)|connection refused|timed? ?out`)
)

// failedRefreshes gives a finding for each entry whose refresh says that its
// object is not there.
func failedRefreshes(ctx context.Context, pass *detect.Pass, deposed deposedIndex) ([]detect.Finding, error) {
	notFound := pass.Plan.Diagnostics.Errors().Where(func(d tfdiags.Diagnostic) bool {
		stored := !d.Address.Data && (pass.State.Object(d.Address) != nil || deposed[d.Address] != nil)
		return stored && soundsGone.MatchString(d.Text()) && !soundsRefused.MatchString(d.Text())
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
			Summary: fmt.Sprintf("%s seems to have been deleted, and its provider fails on that, so every plan fails",
				addr),
			Evidence: append(detect.Listed(group, tfdiags.Diagnostic.Text),
				"without a refresh, the plan has no error at this address"),
			Sides: detect.Sides{State: "present", Live: "not found"},
			Advice: "Check that the provider points at the right server or account, and that the object " +
				"really is gone.",
			Explains: detect.ExplainingAt(addr), Covers: []addrs.Address{addr},
		}
		offerForget(pass, &finding, deposed[addr],
			"If the resource is still declared, the next apply creates it again.")
		findings = append(findings, finding)
	}
	return findings, nil
}

func offerForget(pass *detect.Pass, finding *detect.Finding, deposed []*tfstate.Object, afterwards string) {
	addr := finding.Address
	if len(deposed) > 1 || len(deposed) == 1 && pass.State.Object(addr) != nil {
		finding.Evidence = append(finding.Evidence, "the address also has "+words.Count(len(deposed), "deposed object"))
		finding.Advice += " Do not run `state rm` on this address: it forgets the current and the deposed " +
			"objects together."
		return
	}
	finding.Fixes = []fix.Fix{{
		Kind: fix.KindForget, Risk: fix.Destructive, Title: "Drop it from the state",
		Steps: []fix.Step{fix.Forget{Addresses: []addrs.Address{addr}}}, Afterwards: afterwards,
	}}
}
