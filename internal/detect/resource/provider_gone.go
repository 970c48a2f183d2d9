package resource

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfstate"
	"tfrepair/internal/words"
)

// OpenTofu says "instance" when a key was removed from a provider's for_each.
var providerGone = regexp.MustCompile(`^Provider (configuration|instance) not present: ` +
	`To work with (.+?)(?: \([\w ]+\))* its original provider \w+ at `)

// orphanOf returns the address of the entry whose provider is missing according to a diagnostic, or the zero address.
func orphanOf(d tfdiags.Diagnostic) (addr addrs.Address) {
	if match := providerGone.FindStringSubmatch(d.Text()); match != nil {
		addr, _ = addrs.ParseAddress(match[2])
	}
	return addr
}

// withoutProvider returns a finding for each removed module that contained its provider block,
// and for each other resource that has lost its provider configuration.
func withoutProvider(ctx context.Context, pass *detect.Pass) []detect.Finding {
	// Removing one module can orphan thousands, so each error is parsed here and not by each finding.
	errs := map[addrs.Address]tfdiags.Diagnostics{}
	for _, d := range pass.Plan.Diagnostics.Errors() {
		errs[orphanOf(d)] = append(errs[orphanOf(d)], d)
	}
	lostKey := func(o *tfstate.Object) bool { return errs[o.Address][0].Mentions("Provider instance not present") }
	entries := lists.Where(pass.State.Objects, func(o *tfstate.Object) bool {
		// If the resource is still declared, the fault is in the configuration, which names a missing provider.
		return len(errs[o.Address]) > 0 && (pass.Config.Resource(o.Address) == nil || lostKey(o))
	})
	if len(entries) == 0 {
		return nil
	}
	for _, d := range pass.LoggedErrors() {
		errs[orphanOf(d)] = append(errs[orphanOf(d)], d)
	}
	moves := movesOf(ctx, pass, entries)
	var findings []detect.Finding
	for _, group := range lists.GroupBy(entries, func(o *tfstate.Object) string { return scopeOf(pass, o) }) {
		finding := describeOrphans(pass, group)
		var own tfdiags.Diagnostics
		for _, addr := range finding.Covers {
			own = append(own, errs[addr]...)
		}
		finding.Explains = detect.Explaining(own...)
		recreates := moves.describe(&finding, group)
		if slices.ContainsFunc(group, lostKey) {
			finding.Advice = "To destroy the objects, put the key back in the provider's for_each, apply, " +
				"and only then remove the key."
		} else if !detect.OnlyData(group) {
			finding.Fixes = providerFixes(pass, group, moves)
		}
		if !slices.ContainsFunc(group, func(o *tfstate.Object) bool { return moves.successors[o.Address].IsZero() }) {
			finding.Advice = "" // nothing is to be destroyed
		}
		if !recreates {
			pass.OfferForget(&finding, group, stillExist)
		}
		findings = append(findings, finding)
	}
	return findings
}

// removedModule returns the outermost module that is no longer called, if the
// entry's provider configuration was in it.
func removedModule(pass *detect.Pass, o *tfstate.Object) addrs.Module {
	var module addrs.Module
	for _, call := range o.Provider.Module.Calls() {
		module = module.Child(call.Name, "")
		if pass.Config.Module(module) == nil {
			return module
		}
	}
	return ""
}

func scopeOf(pass *detect.Pass, o *tfstate.Object) string {
	return cmp.Or(string(removedModule(pass, o)), o.Address.Resource().String())
}

func describeOrphans(pass *detect.Pass, group []*tfstate.Object) detect.Finding {
	finding := detect.Finding{
		Severity: detect.Error, Title: "Provider configuration gone", Group: "provider " + group[0].Provider.String(),
		Sides: detect.Sides{Config: "absent", State: "present", Live: "cannot be read"},
		Advice: "To destroy the objects with the settings that created them, put the provider block back, apply, and " +
			"only then remove the block.",
	}
	finding.Summary = fmt.Sprintf(
		"%s is in the state, but the provider configuration that manages it is gone, so every plan fails",
		about(&finding, group, scopeOf(pass, group[0])))
	if module := string(removedModule(pass, group[0])); module != "" {
		finding.Subject, finding.Scope, finding.Group, finding.Title = module,
			module, module, "Provider removed with its module"
		finding.Summary = fmt.Sprintf("%s was removed with its provider configuration, but the state still has %s of "+
			"it, so every plan fails", module, words.Count(len(finding.Covers), "instance"))
		finding.Advice = "To destroy the objects with the settings that created them, call a module of the same name " +
			"that contains only the provider block, apply, and only then remove the module."
	}
	for _, tied := range lists.GroupBy(group, func(o *tfstate.Object) string { return o.StoredProvider }) {
		finding.Evidence = append(finding.Evidence, fmt.Sprintf("the state records that the provider of %s is %s",
			words.Few(words.Of(detect.InstancesOf(tied)), detect.MaxListed), tied[0].StoredProvider))
	}
	return finding
}

// movesOf finds the entries that the configuration declares at another address.
func movesOf(ctx context.Context, pass *detect.Pass, entries []*tfstate.Object) succession {
	if detect.OnlyData(entries) {
		return succession{}
	}
	plan, unknown := planWithout(ctx, pass, entries)
	stored := lists.Map(entries, func(o *tfstate.Object) *candidate {
		return &candidate{o.Address, o.Address.Type, []attr.Value{o.Attributes()}}
	})
	ready, waiting := createsOf(pass, plan, stored)
	creates, waits := slices.Concat(ready, waiting), lists.Set(waiting)
	for _, create := range creates {
		create.kind = create.address.Type // the provider configuration always differs
	}
	named := map[addrs.Address]attr.Value{}
	for _, create := range byName(creates, stored) {
		named[create.address] = create.values[0]
	}
	moves := successionOf(entries, creates, func(entry *tfstate.Object, create *candidate, sameName bool) bool {
		if entry.Address.Type != create.address.Type {
			return false
		}
		if name, ok := named[create.address]; ok {
			return detect.Satisfies(entry.Attributes(), name)
		}
		return (sameName || !waits[create]) && detect.Satisfies(entry.Attributes(), create.values[0])
	})
	moves.addSameNames(pass, entries, true)
	moves.unknown = unknown
	return moves
}
