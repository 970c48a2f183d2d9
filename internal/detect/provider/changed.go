// Package provider holds the rule about a state that names other providers than
// the configuration does. It needs neither init nor a plan to have worked.
package provider

import (
	"context"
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

// Rules returns the package's rules, which belong to the setup family.
func Rules() []detect.Rule { return detect.FamilySetup.Of(changedRule) }

var changedRule = detect.Rule{
	ID: "provider-changed", Title: "Provider changed", Severity: detect.Error,
	Kinds: []fix.Kind{fix.KindRebind, fix.KindForget},
	Doc: "The state names a provider source that the configuration does not use: a legacy address, a source that has " +
		"moved, or a source that no longer exists.\n\n" +
		"`rebind` gives the provider's entries the source that the configuration uses, as `state replace-provider` " +
		"does. It changes no object. If the root is not initialised, the preview installs the providers in a " +
		"temporary copy and plans there. The fix is refused if the new provider cannot read the entries.\n\n" +
		"`forget` is safe if only data sources name the provider. It is not offered for a resource that is still " +
		"declared, because the plan would then create that resource again. If `init` can probably install the " +
		"provider, `not-initialized` reports it instead.",
	// The plan asks for an init, which would fail on such a provider.
	Precedes: detect.FamilySetup,
	Run: func(_ context.Context, pass *detect.Pass) ([]detect.Finding, error) {
		// A module that is not installed may need any provider.
		if !slices.ContainsFunc(pass.Plan.Diagnostics, tfdiags.Diagnostic.LacksProvider) || !pass.Config.Complete() {
			return nil, nil
		}
		if pass.StateErr != nil {
			return append(uninstallableLocks(pass), unreadableLegacyState(pass)...), nil
		}
		var findings []detect.Finding
		for _, s := range undeclaredSources(pass) {
			if s.needsRepair(pass) {
				findings = append(findings, s.finding(pass))
			}
		}
		return findings, nil
	},
}

func (s undeclaredSource) finding(pass *detect.Pass) detect.Finding {
	name := s.source.ForDisplay()
	instances := detect.InstancesOf(s.objects)
	finding := detect.Finding{
		Subject: name, Covers: instances, Sides: detect.Sides{Config: "absent", State: name},
		Evidence: []string{"the state names this provider for " + words.Few(words.Of(instances), detect.MaxListed)},
		Explains: func(d tfdiags.Diagnostic) bool { return d.LacksProvider() || d.CannotInstall(s.source) },
	}
	switch {
	case addrs.IsLegacy(s.source):
		finding.Title = "Legacy provider address"
		finding.Summary = fmt.Sprintf("the state names the provider %s as Terraform 0.12 did, "+
			"so neither init nor a plan can work", s.source.Type)
		finding.Advice = "Terraform 0.13 is not needed for this, whatever the error says."
	case len(s.successors) > 0:
		finding.Title = "Provider source changed"
		finding.Summary = fmt.Sprintf("the state names the provider %s and the configuration names %s, "+
			"so every plan fails", name, words.And(lists.Map(s.successors, addrs.Provider.ForDisplay)))
		finding.Advice = "If you did not intend the change, restore the old source in required_providers."
		if s.ofOtherEngine() {
			finding.Advice = "This root has changed from Terraform to OpenTofu, or the reverse, since the state was " +
				"written. If you did not intend that, name the right binary with --terraform-bin."
		}
	default:
		finding.Title = "Provider only in the state"
		finding.Summary = fmt.Sprintf("only the state still needs the provider %s, which is not installed, "+
			"so every plan fails", name)
	}
	if s.failure != "" {
		finding.Evidence = append(finding.Evidence, "init failed on this provider: "+s.failure)
	}
	s.offerFixes(pass, &finding)
	return finding
}

func (s undeclaredSource) offerFixes(pass *detect.Pass, finding *detect.Finding) {
	onlyData := detect.OnlyData(s.objects)
	switch {
	case len(s.successors) == 1:
		finding.Sides.Config = s.successors[0].ForDisplay()
		finding.Location = requiredAt(pass, s.successors[0])
		finding.Fixes = []fix.Fix{s.rebind(s.successors[0])}
	case len(s.successors) > 1:
		finding.Evidence = append(finding.Evidence, "it is not clear which provider replaces it: "+
			words.And(lists.Map(s.successors, addrs.Provider.ForDisplay)))
		finding.Advice += fmt.Sprintf(" Choose one, and run `%s state replace-provider %s SOURCE`.",
			pass.Engine.Command(), s.source)
	case onlyData:
		finding.Evidence = append(finding.Evidence, "each of these entries is a data source that is no longer declared")
	case addrs.IsLegacy(s.source):
		implied := addrs.ParseProvider(s.source.Type, pass.Engine.IsOpenTofu())
		finding.Advice += fmt.Sprintf(" If the provider is not %s, name its source in required_providers first.",
			implied.ForDisplay())
		finding.Fixes = []fix.Fix{s.rebind(implied)}
	default:
		finding.Advice = "To destroy the objects, run one apply on a machine where the provider can be installed. If " +
			"the provider has a new source, name that source in required_providers."
	}
	isDeclared := func(o *tfstate.Object) bool { return !o.Address.Data && pass.Config.Resource(o.Address) != nil }
	if !slices.ContainsFunc(s.objects, isDeclared) {
		pass.OfferForget(finding, s.objects, "The objects still exist, and Terraform no longer manages them.")
	}
}

func (s undeclaredSource) rebind(to addrs.Provider) fix.Fix {
	return fix.Fix{
		Kind: fix.KindRebind, Risk: fix.Review, Title: "Change the entries' provider to " + to.ForDisplay(),
		Steps: []fix.Step{fix.ReplaceProvider{From: s.source, To: to, Addresses: detect.InstancesOf(s.objects)}},
	}
}

func requiredAt(pass *detect.Pass, source addrs.Provider) addrs.Location {
	root := pass.Config.Root
	if required := root.Requirements[root.LocalName(addrs.ConfigOf(source))]; required.Source == source {
		return required.Location
	}
	return addrs.Location{}
}
