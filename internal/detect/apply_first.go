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

// This file serves the rules whose plan fails for want of a value that only an apply
// gives, be that a token or anything else.

var (
	// unconfigured matches what a provider says that was given no address or no credential.
	unconfigured = regexp.MustCompile(`(?i)\bclient\b|no vault token|dial (tcp|unix)|connection refused|` +
		`cluster unreachable|no configuration has been provided|unsupported protocol scheme|no host in request|` +
		`invalid path`)
	// undecodable matches the errors that a provider gives about a stored entry, before it calls anything.
	undecodable = regexp.MustCompile(`(?i)previously saved state|upgrade ?resource ?(state|identity)|` +
		`newer provider version|identity change`)
)

// SoundsUnconfigured reports whether an error's own words say that a provider lacks an address or a login.
func SoundsUnconfigured(d tfdiags.Diagnostic) bool {
	return d.IsCrash() || RefusesLogin(d) || unconfigured.MatchString(d.Text())
}

// FailsUnconfigured reports whether an error of a provider with an unknown setting may be that setting's doing.
//
// Such a provider can fail in any way where it has to call its service. Planning a
// new resource seldom takes a call, and has faults of its own.
func (p *Pass) FailsUnconfigured(d tfdiags.Diagnostic) bool {
	if len(d.Values.Reveal()) > 0 || undecodable.MatchString(d.Text()) {
		return false // an expression or an entry is at fault
	}
	isNew := !d.Address.IsZero() && !d.Address.Data && p.State.Object(d.Address) == nil
	return !isNew || SoundsUnconfigured(d)
}

// PlanInPlaceOfMissing plans just the targets, where the engine is too old to save a failed
// plan. The result has that plan's diagnostics. It is nil if it is not needed, or does not work.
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

// RidingAlong lists the other changes of a plan that an apply of the targets would make
// too, since they depend on them. The fix's preview has the last word.
func (p *Pass) RidingAlong(plan *tfplan.Plan, targets ...addrs.Address) []*tfplan.Change {
	type key struct{ *tfplan.Plan }
	precedes := p.Prerequisites(targets)
	return lists.Where(Memo(p, key{plan}, plan.Active), func(change *tfplan.Change) bool {
		if change.Deposed != "" && slices.Contains(targets, change.Address) {
			return true
		}
		return !change.Address.Data && precedes(change.Address)
	})
}

// AsPlanned is the intent to make a change just as the plan has it.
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

// cosmetic matches the settings that have no part in reaching a service.
var cosmetic = regexp.MustCompile(`(^|_)(tags|labels|annotations|features|retries|user_agent)$`)

func reachesService(need eval.Need) bool { return !cosmetic.MatchString(need.Argument.String()) }

// AwaitedSettings lists what a provider must wait for before it knows how to reach its service.
func (p *Pass) AwaitedSettings(provider addrs.ProviderConfig) []eval.Need {
	return lists.Where(p.AwaitedByProvider(provider), reachesService)
}

// UnmadeSettings lists the settings that come from an object which the plan has yet to create. Such
// a value may be known, as the name of a file or a server is, and still lead nowhere.
func (p *Pass) UnmadeSettings(provider addrs.ProviderConfig) []eval.Need {
	flows := p.Provider(provider).Flows
	var unmade []eval.Need
	for _, input := range lists.Where(p.ProviderInputs(provider), reachesService) {
		// The inputs say which attribute is taken, and the flows of which instance.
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
