package tfplan

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfstate"
)

// Unchanged returns the plan that leaves every object of a refreshed state as it is, and found no drift.
// The plan has no Variables. movedFrom has the earlier address of each object that the plan moves.
// sensitiveOutputs names every output of the root module, and is true for the sensitive ones.
func Unchanged(
	refreshed *tfstate.State, movedFrom map[addrs.Address]addrs.Address, sensitiveOutputs map[string]bool,
) *Plan {
	plan := &Plan{
		changes: map[addrs.Address]*Change{}, drift: map[addrs.Address]*Change{},
		refreshed: map[addrs.Address]*lazyValue{},
	}
	for _, object := range refreshed.Current() {
		value := &lazyValue{sync.OnceValue(object.Values), object.Secrets}
		plan.refreshed[object.Address] = value
		if !object.Address.Data {
			change := &Change{
				Address: object.Address, Action: NoOp, Provider: object.ProviderSource.String(),
				MovedFrom: movedFrom[object.Address], before: value, after: value,
			}
			plan.Changes, plan.changes[change.Address] = append(plan.Changes, change), change
		}
	}
	// Within one module, a state and a plan have the same order.
	slices.SortStableFunc(plan.Changes, func(a, b *Change) int {
		return compareModules(a.Address.Module, b.Address.Module)
	})

	stored := sync.OnceValue(refreshed.Outputs)
	for _, name := range slices.Sorted(maps.Keys(sensitiveOutputs)) {
		value := func() attr.Value { return stored()[name].WithSensitive(attr.Bool(sensitiveOutputs[name])) }
		plan.Outputs = append(plan.Outputs, OutputChange{name, NoOp, value, value})
	}
	return plan
}

// compareModules gives the order of a plan: by depth, then by the name and the key of each call.
func compareModules(a, b addrs.Module) int {
	if a == b {
		return 0
	}
	callsA, callsB := a.Calls(), b.Calls()
	return cmp.Or(cmp.Compare(len(callsA), len(callsB)), slices.CompareFunc(callsA, callsB, compareCalls))
}

func compareCalls(a, b addrs.Call) int {
	if keyA, keyB := a.Key.Value(), b.Key.Value(); keyA.Kind() == attr.KindString {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(keyA.Text(), keyB.Text()))
	}
	return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(len(a.Key), len(b.Key)), cmp.Compare(a.Key, b.Key))
}
