package detect

import (
	"context"
	"regexp"
	"slices"

	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

// This file serves the rules for plans that fail because they need a value that is known only
// after apply, such as a token.

var (
	// unconfigured matches the errors of a provider that was given no address or no credential.
	unconfigured = regexp.MustCompile(`(?i)\bclient\b|no vault token|dial (tcp|unix)|connection refused|` +
		`cluster unreachable|no configuration has been provided|unsupported protocol scheme|no host in request|` +
		`invalid path`)
	// undecodable matches a provider's errors about a state entry. They occur before the provider calls its service.
	undecodable = regexp.MustCompile(`(?i)previously saved state|upgrade ?resource ?(state|identity)|` +
		`newer provider version|identity change`)
)

// SoundsUnconfigured reports whether an error's text says that a provider lacks an address or a login.
func SoundsUnconfigured(d tfdiags.Diagnostic) bool {
	return d.IsCrash() || RefusesLogin(d) || unconfigured.MatchString(d.Text())
}

// FailsUnconfigured reports whether a provider's unknown setting may have caused an error.
//
// Such a provider can fail with any message when it calls its service. Planning a new resource
// seldom needs a call, so an error about a new resource usually has another cause.
func (p *Pass) FailsUnconfigured(d tfdiags.Diagnostic) bool {
	if len(d.Values.Reveal()) > 0 || undecodable.MatchString(d.Text()) {
		return false // the fault is in an expression or a state entry
	}
	isNew := !d.Address.IsZero() && !d.Address.Data && p.State.Object(d.Address) == nil
	return !isNew || SoundsUnconfigured(d)
}

// PlanInPlaceOfMissing plans only the targets, for an engine that is too old to save a failed plan. The result has
// the diagnostics of the failed plan. It is nil if the failed plan was saved, or if the targeted plan fails too.
func (p *Pass) PlanInPlaceOfMissing(ctx context.Context, targets []addrs.Address) *tfplan.Plan {
	if !p.Plan.Missing || len(targets) == 0 {
		return nil
	}
	plan, err := p.Speculate(ctx, terraform.PlanRequest{Targets: targets})
	if err != nil || plan.Missing || plan.Failed() {
		return nil
	}
	plan.Diagnostics = p.Plan.Diagnostics
	return plan
}

// AlsoApplied lists the other planned changes that an apply of the targets would also make, because the
// targets depend on them. This is an estimate: the fix's preview shows the exact set.
func (p *Pass) AlsoApplied(plan *tfplan.Plan, targets ...addrs.Address) []*tfplan.Change {
	type key struct{ *tfplan.Plan }
	precedes := p.Prerequisites(targets)
	return lists.Where(Memo(p, key{plan}, plan.Active), func(change *tfplan.Change) bool {
		if change.Deposed != "" && slices.Contains(targets, change.Address) {
			return true
		}
		return !change.Address.Data && precedes(change.Address)
	})
}

// AsPlanned returns the intent to apply a change exactly as planned.
func AsPlanned(change *tfplan.Change) fix.Intent {
	return fix.Intent{Address: change.Address, Actions: []tfplan.Action{change.Action}}
}

// PlannedFor says what the plan does to an object and why, as in "the plan would replace ADDRESS because of name".
func PlannedFor(change *tfplan.Change) string {
	planned, paths := "the plan would "+string(change.Action)+" "+change.Address.String(), words.Of(change.ReplacePaths)
	switch {
	case change.Deposed != "":
		return "the plan would delete a deposed object of " + change.Address.String()
	case change.Reason == "replace_because_tainted":
		return planned + " because it is tainted"
	case change.Reason == "replace_by_triggers":
		return planned + " because of replace_triggered_by"
	case change.Action == tfplan.Update:
		for _, difference := range change.Diff() {
			if !difference.After.HasUnknown() && !slices.Contains(paths, difference.Path.String()) {
				paths = append(paths, difference.Path.String())
			}
		}
	}
	if len(paths) == 0 {
		return planned
	}
	return planned + " because of " + words.Few(paths, 3)
}

// cosmetic matches the provider settings that are not needed to reach a service.
var cosmetic = regexp.MustCompile(`(^|_)(tags|labels|annotations|features|retries|user_agent)$`)

func reachesService(need eval.Need) bool { return !cosmetic.MatchString(need.Argument.String()) }

// AwaitedSettings lists the settings that a provider needs to reach its service, and that are known only after apply.
func (p *Pass) AwaitedSettings(provider addrs.ProviderConfig) []eval.Need {
	return lists.Where(p.AwaitedByProvider(provider), reachesService)
}

// UnmadeSettings lists the provider settings that come from an object that the plan has not created yet. Such a value
// may be known, such as the name of a file or a server, although the file or the server does not exist yet.
func (p *Pass) UnmadeSettings(provider addrs.ProviderConfig) []eval.Need {
	flows := p.Provider(provider).Flows
	var unmade []eval.Need
	for _, input := range lists.Where(p.ProviderInputs(provider), reachesService) {
		// The input names the attribute that is used, and the flow names the instance.
		for _, flow := range flows {
			change := p.Plan.Change(flow.From)
			if change != nil && change.Action == tfplan.Create && flow.From.Block() == input.From.Block() &&
				flow.Attribute == input.Attribute && flow.Argument.Overlaps(input.Argument) {
				input.From = flow.From
				unmade = append(unmade, input)
			}
		}
	}
	return unmade
}
