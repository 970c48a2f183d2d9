// Package unknown finds the plans that cannot be made until some of their changes are applied.
//
// Terraform needs some values while it plans: a count, the keys of a for_each, a provider's settings,
// the schema of a manifest. If such a value comes from a pending change, Terraform blames the place
// that uses the value. The rule traces the value from there to the change.
package unknown

import (
	"context"
	"maps"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
)

// Rules returns the family.
func Rules() []detect.Rule {
	return detect.FamilyUnknown.Of(detect.Rule{
		ID: "value-unknown", Title: "Not known until apply", Severity: detect.Error, Kinds: []fix.Kind{fix.KindApply},
		// The fix must not create an object that another rule would move, import or restore.
		Stage: detect.Late, ProviderConfirms: true, Run: run,
		Doc: "A `count`, a `for_each`, a provider's setting or a manifest needs something " +
			"that is not applied yet.\n\n" +
			"The finding traces the value through modules, locals and data sources to the fewest resources that must " +
			"be applied first, and says how to prevent the problem in future. It is a warning if the plan passes " +
			"only because the provider asked another server. Such a plan would create again the objects that the " +
			"provider did not find there.\n\n" +
			"`apply` makes the planned changes to those resources and to their dependencies. All other changes stay " +
			"pending. If the next plan needs more resources, `--fix` continues, one stage at a time. The fix is not " +
			"offered if it would delete or replace anything, or while another finding is about one of those resources.",
	})
}

func run(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
	disputed := pass.Disputed
	pass = pass.Again() // the other rules of the stage must not see what is changed below
	if plan := pass.PlanInPlaceOfMissing(ctx, suspects(pass)); plan != nil {
		pass.Snapshot = pass.WithPlan(plan)
	}
	waits := slices.Concat(expressionWaits(pass), providerWaits(pass), manifestWaits(pass))
	// One wait may seem to need a create, when the object exists and the provider of another wait cannot read it.
	unreliable := map[addrs.Address]bool{}
	for _, w := range waits {
		maps.Copy(unreliable, lists.Set(w.unreliable))
	}
	pass.Disputed = func(addr addrs.Address) bool { return unreliable[addr] || disputed(addr) }
	return lists.Map(stagesOf(pass, waits), stage.finding), ctx.Err()
}

// suspects lists, for a failed plan that left no file, the resources that the failing places refer to.
func suspects(pass *detect.Pass) []addrs.Address {
	if !pass.Plan.Missing {
		return nil
	}
	var inputs []eval.Need
	for _, d := range pass.Plan.Diagnostics.Errors() {
		if needsKnownValue(d) {
			inputs = append(inputs, pass.InputsOf(pass.ExpressionsAt(d.Location))...)
		} else if detect.SoundsUnconfigured(d) {
			inputs = append(inputs, pass.ProviderInputs(pass.Blamed(d))...)
		}
	}
	return resourcesOf(inputs)
}

func resourcesOf(needs []eval.Need) []addrs.Address {
	all := lists.Map(needs, func(need eval.Need) addrs.Address { return need.From })
	slices.SortFunc(all, addrs.Address.Compare)
	return slices.DeleteFunc(slices.Compact(all), addrs.Address.IsZero)
}
