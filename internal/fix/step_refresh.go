package fix

import (
	"context"
	"slices"

	"tfrepair/internal/fix/journal"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
)

// Refresh saves what the targets look like now. It writes only to the state.
type Refresh struct {
	Targets []addrs.Address
	// Computed names the attributes that may change unremarked. A change to any
	// other, or to another object, makes the fix one to review.
	Computed []string
}

// Commands implements Step.
func (s Refresh) Commands(engine terraform.Engine) []string {
	return command(engine, slices.Concat([]string{"apply", "-refresh-only"}, flags("-target", s.Targets))...)
}

func (s Refresh) effect() effect { return onState(journal.Reinstate, s.Targets...) }

func (s Refresh) preview(ctx context.Context, x *Executor, job *Job) error {
	planned, err := s.plan(ctx, x)
	if err == nil {
		job.plans(x, planned)
	}
	return err
}

func (s Refresh) run(ctx context.Context, x *Executor, job *Job) error {
	return x.applyAsPreviewed(ctx, job, func() (*guardedPlan, error) { return s.plan(ctx, x) })
}

func (s Refresh) plan(ctx context.Context, x *Executor) (*guardedPlan, error) {
	plan, err := x.speculate(ctx, terraform.PlanRequest{Targets: s.Targets, RefreshOnly: true})
	if err != nil {
		return nil, err
	}
	extra, err := guardRefresh(plan, s.Targets, s.Computed)
	if err != nil {
		return nil, err
	}
	var changes []Change
	for _, drift := range plan.Drift {
		if diff := drift.Diff(); len(diff) > 0 {
			changes = append(changes, x.describe(drift.Address.String(), "refresh", diff))
		}
	}
	return x.guarded(plan, append(changes, x.describeAll(plan.Changes)...), extra, true), nil
}
