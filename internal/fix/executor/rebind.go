package executor

import (
	"context"
	"fmt"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
	"tfrepair/internal/words"
)

type replaceProvider struct{ fix.ReplaceProvider }

func (s replaceProvider) effect() effect { return onEntries(s.Addresses...) }

// preview lets the next plan fail for other reasons. Init cannot run before this step, so nothing else could be
// repaired first.
func (s replaceProvider) preview(_ context.Context, k *task) error {
	k.rebinds(s.Addresses, s.From.String(), s.To.String())
	k.installs, k.mayFail = true, k.target.Snapshot.Plan.Failed()
	if !addrs.IsLegacy(s.From) {
		// A fork may be unable to read what the other provider wrote.
		k.check = func(plan *tfplan.Plan) error { return stillFails(plan, s.Addresses...) }
	}
	return nil
}

func (s replaceProvider) edit(_ *target, state *tfstate.Editor) error {
	return state.Rebind(s.Addresses, func(stored string) string { return addrs.WithSource(stored, s.To) })
}

func (k *task) rebinds(addresses []addrs.Address, from, to string) {
	difference := attr.Difference{Path: attr.Path{"provider"}, Before: attr.String(from), After: attr.String(to)}
	k.job.Changes = append(k.job.Changes,
		k.target.round.describe(words.Few(words.Of(addresses), 3), "rebind", []attr.Difference{difference}))
}

type rebind struct{ fix.Rebind }

func (s rebind) effect() effect { return onEntries(s.Addresses...) }

func (s rebind) preview(_ context.Context, k *task) error {
	objects := k.target.state.Instance(s.Addresses[0])
	if len(objects) == 0 {
		return fmt.Errorf("%s %w", s.Addresses[0], tfstate.ErrAbsent)
	}
	k.rebinds(s.Addresses, objects[0].Provider.String(), s.To.String())
	k.mayDestroy = s.Addresses
	k.check = func(plan *tfplan.Plan) error { return s.findsAll(k, plan) }
	return nil
}

// findsAll refuses a provider configuration that may point at another server. If the provider does not find an
// object, the next apply removes the object from the state, although it still exists.
func (s rebind) findsAll(k *task, plan *tfplan.Plan) error {
	if err := stillFails(plan, s.Addresses...); err != nil {
		return err
	}
	var differing []string
	moved := map[addrs.Address]bool{}
	for _, change := range plan.Changes {
		moved[change.MovedFrom] = true
	}
	for _, addr := range s.Addresses {
		switch drift := plan.Drifted(addr); {
		case addr.Data || moved[addr] || k.target.state.Object(addr) == nil:
		case drift != nil && drift.Action == tfplan.Delete:
			return ErrWouldLose.About(addr.String(),
				"the provider %s does not find %s, so it may point at another server or account", s.To, addr)
		case plan.Change(addr) == nil:
			return notReached(plan, addr)
		case drift != nil && slices.ContainsFunc(drift.Diff(), altersStoredValue):
			differing = append(differing, addr.String())
		}
	}
	// Some providers read an object that is not there as an empty one.
	if len(differing) > 0 {
		k.job.Risk = fix.Destructive
		k.job.note(fmt.Sprintf("The provider %s reads values for %s that differ from the state. The provider may "+
			"point at another server or account, and the next apply would destroy the objects that it finds there.",
			s.To, words.Few(differing, maxNamed)))
	}
	return nil
}

// findsRehomed does for a moved block what findsAll does for a rebind. The next apply would
// make a second object where the new provider points, and nothing would manage the first.
func findsRehomed(k *task, plan *tfplan.Plan, addresses []addrs.Address) error {
	var emptied []string
	for _, addr := range addresses {
		if change := plan.Change(addr); change != nil && change.Action == tfplan.Create {
			return ErrWouldLose.About(addr.String(),
				"the provider of %s does not find the object, so it may point at another server or account; "+
					"correct its settings or, to destroy the old object, put its provider block back for one apply",
				addr)
		}
		if drift := plan.Drifted(addr); drift != nil && slices.ContainsFunc(drift.Diff(), emptiesText) {
			emptied = append(emptied, addr.String())
		}
	}
	if len(emptied) > 0 {
		k.job.Risk = fix.Destructive
		k.job.note(fmt.Sprintf("The new provider reads %s as empty. The provider may point at another server or "+
			"account, and nothing would then manage the object on the old server.", words.Few(emptied, maxNamed)))
	}
	return nil
}

// emptiesText is narrower than altersStoredValue, so that ordinary drift does not stop a move.
func emptiesText(d attr.Difference) bool {
	return len(d.Path) == 1 && d.Before.Kind() == attr.KindString && !d.Before.IsEmpty() && d.After.IsEmpty()
}

func altersStoredValue(d attr.Difference) bool { return !d.Before.IsZero() }

func (s rebind) edit(_ *target, state *tfstate.Editor) error {
	return state.Rebind(s.Addresses, func(string) string { return s.To.Stored(s.Source) })
}
