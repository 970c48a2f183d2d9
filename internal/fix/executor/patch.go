package executor

import (
	"context"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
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
	k.mends = []addrs.Address{s.Address}
	if s.Keep {
		k.protects = k.mends
	}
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

// unmended refuses a step that leaves the plan stuck on one of its entries. A plan
// that fails before and after shows nothing else against such a step.
func (k *task) unmended(plan *tfplan.Plan) error {
	errs := plan.Diagnostics.Errors()
	if len(errs) == 0 {
		return nil
	}
	for _, addr := range k.mends {
		if own := errs.Where(func(d tfdiags.Diagnostic) bool { return blames(d, addr) }); len(own) > 0 {
			return ErrIneffective.About(addr.String(), "the next plan would still fail on %s: %s", addr, own[0].Text())
		}
		if plan.Change(addr) == nil {
			return notReached(plan, addr)
		}
	}
	return nil
}

// blames looks in the summary too, since the error about a cycle has no address.
func blames(d tfdiags.Diagnostic, addr addrs.Address) bool {
	return d.Address == addr || slices.Contains(strings.Fields(strings.ReplaceAll(d.Summary, ", ", " ")), addr.String())
}

func notReached(plan *tfplan.Plan, addr addrs.Address) error {
	return ErrBreaksPlan.About(addr.String(),
		"the next plan does not get as far as %s: %s", addr, plan.Diagnostics.Errors())
}
