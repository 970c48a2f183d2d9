package fix

import (
	"context"
	"fmt"
	"slices"

	"tfrepair/internal/terraform"
)

// foreseeReplacement plans what a forced replacement means for the resources
// that hold its values, and refuses it if the next plan would replace one. A
// plan of everything would not do: it fails on the providers that the new,
// unknown values configure.
func (x *Executor) foreseeReplacement(ctx context.Context, job *Job, request terraform.PlanRequest) error {
	holders := x.holdersOf(request.Replace)
	if len(holders) == 0 {
		return nil
	}
	request.Targets = slices.Concat(request.Targets, holders)
	plan, err := x.speculate(ctx, request)
	if err != nil {
		return err
	}
	for _, holder := range holders {
		switch change := plan.Change(holder); {
		case change == nil:
			job.raise(fmt.Sprintf("It cannot be told beforehand what the new values mean for %s.", holder))
		case change.Action.Destroys() && !destroys(x.Snapshot.Plan, change):
			return addsDestroy(change)
		case !change.Action.Idle():
			job.Exposed = append(job.Exposed, x.describeChange(change))
		}
	}
	return nil
}

// holdersOf lists the stored resources whose arguments are made from the given
// instances, directly or by way of others. Those that only reach them through a
// provider configuration hold nothing.
func (x *Executor) holdersOf(sources []terraform.Address) []terraform.Address {
	var holders []terraform.Address
	reached := setOf(sources)
	for len(sources) > 0 {
		blocks := map[string]bool{}
		for _, source := range sources {
			blocks[source.Block().String()] = true
		}
		sources = nil
		for _, object := range x.Snapshot.State.Objects {
			addr := object.Address
			// The state records no dependencies for a data source.
			if reached[addr] || !addr.Data && !slices.ContainsFunc(object.Dependencies, func(block string) bool { return blocks[block] }) {
				continue
			}
			if slices.ContainsFunc(x.Snapshot.Configured(addr).Flows, func(flow terraform.Flow) bool { return reached[flow.From] }) {
				reached[addr], sources = true, append(sources, addr)
			}
		}
		holders = append(holders, sources...)
	}
	return slices.DeleteFunc(holders, func(addr terraform.Address) bool { return addr.Data })
}
