package tfhistory

import (
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfstate"
)

// A Change is an entry that differs between two versions. Before is nil if the entry was added, and After is nil if it
// was removed.
type Change struct {
	Address       addrs.Address
	Before, After *tfstate.Object
}

// Compare lists the managed instances in which two states differ, by address.
func Compare(before, after *tfstate.State) []Change {
	var changes []Change
	for _, addr := range addressesOf(before, after) {
		if c := (Change{addr, before.Object(addr), after.Object(addr)}); !addr.Data && !Same(c.Before, c.After) {
			changes = append(changes, c)
		}
	}
	return changes
}

func addressesOf(a, b *tfstate.State) []addrs.Address {
	all := tfstate.Addresses(slices.Concat(a.Objects, b.Objects))
	slices.SortFunc(all, addrs.Address.Compare)
	return slices.Compact(all)
}

// Same reports whether two entries have the same content, or are both absent.
func Same(a, b *tfstate.Object) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Digest() == b.Digest()
}

// Diff lists the attributes that differ, if the entry exists in both versions.
func (c Change) Diff() []attr.Difference {
	if c.Before == nil || c.After == nil {
		return nil
	}
	return attr.Diff(c.Before.Attributes(), c.After.Attributes())
}

// Reconcile compares two states, instance by instance, with their common base. It returns the addresses that only
// theirs has changed, and the addresses that both have changed differently. With an empty base, an entry that only one
// side has counts as new, and any other difference is a conflict.
func Reconcile(base, ours, theirs *tfstate.State) (take, conflicts []addrs.Address) {
	for _, c := range Compare(ours, theirs) {
		switch shared := base.Object(c.Address); {
		case Same(shared, c.After):
		case Same(shared, c.Before):
			take = append(take, c.Address)
		default:
			conflicts = append(conflicts, c.Address)
		}
	}
	return take, conflicts
}

// ReconcileOutputs names the outputs that theirs has changed or added, and that ours has not changed from the base.
func ReconcileOutputs(base, ours, theirs *tfstate.State) (take []string) {
	shared, own := base.OutputDigests(), ours.OutputDigests()
	for name, digest := range theirs.OutputDigests() {
		if own[name] == shared[name] && digest != own[name] {
			take = append(take, name)
		}
	}
	slices.Sort(take)
	return take
}
