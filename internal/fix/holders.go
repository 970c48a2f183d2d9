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
	holders := x.Snapshot.Consumers(request.Replace)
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
