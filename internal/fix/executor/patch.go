package executor

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

type patch struct{ fix.Patch }

func (s patch) effect() effect { return onEntries(s.Address) }

// onEntries is the effect of a step whose change an object's digest may not show.
func onEntries(addresses ...addrs.Address) effect {
	e := onState(journal.Reinstate, addresses...)
	e.exact = true
	return e
}

func (s patch) preview(_ context.Context, k *task) error {
	var differences []attr.Difference
	for _, object := range k.target.state.Instance(s.Address) {
		for _, c := range s.Corrections {
			if c.Deposed == object.Deposed {
				differences = append(differences, differenceOf(object, c))
			}
		}
	}
	k.job.Changes = append(k.job.Changes, k.target.round.describe(s.Address.String(), "patch", differences))
	k.check = s.checkPlan
	return nil
}

func differenceOf(object *tfstate.Object, c tfstate.Correction) attr.Difference {
	d := attr.Difference{Path: c.Path, Before: object.Field(c.Path), After: c.Value}
	if d.Before.IsSensitive() || d.After.IsSensitive() {
		d.Before, d.After = d.Before.AsSensitive(), d.After.AsSensitive()
	}
	return d
}

func (s patch) edit(_ *target, state *tfstate.Editor) error {
	return state.Patch(s.Address, s.Corrections...)
}

// checkPlan refuses a patch if the plan still fails on the patched entry, or if a new value forces a
// replacement. Any other replacement was already pending, and the preview shows it.
func (s patch) checkPlan(plan *tfplan.Plan) error {
	if err := stillFails(plan, s.Address); err != nil {
		return err
	}
	change := plan.ChangeOfStored(s.Address) // a moved block may give it another address
	switch {
	case change == nil && plan.Failed():
		return notReached(plan, s.Address)
	case change == nil || change.Action != tfplan.Replace:
		return nil
	}
	for _, c := range s.Corrections {
		if c.Path[0] == tfstate.FieldAttributes && slices.ContainsFunc(change.ReplacePaths, c.Path[1:].Overlaps) {
			return addsDestroy(change)
		}
	}
	return nil
}

// stillFails refuses a step if the plan has an error about one of its entries. If the plan fails both before
// and after the step, such an error is the only sign that the step did not work.
func stillFails(plan *tfplan.Plan, addresses ...addrs.Address) error {
	for _, d := range plan.Diagnostics.Errors() {
		// The errors about a cycle and about a missing type have no address.
		named := lists.Set(strings.Fields(strings.ReplaceAll(d.Summary, ", ", " ")))
		for _, addr := range addresses {
			if d.Address == addr || named[addr.String()] {
				return ErrIneffective.About(addr.String(), "the next plan would still fail on %s: %s", addr, d.Text())
			}
		}
	}
	return nil
}

func notReached(plan *tfplan.Plan, addr addrs.Address) error {
	return ErrBreaksPlan.About(addr.String(), "the next plan does not reach %s: %s",
		addr, cmp.Or(plan.Diagnostics.Errors().String(), "the address is outside the targets"))
}
