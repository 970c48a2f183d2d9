package runner

import (
	"cmp"
	"context"
	"slices"

	"tfrepair/internal/parallel"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// planReusing makes a whole plan that refreshes only the objects which may have changed since
// request.Reuse. It returns nil if the caller must refresh everything. That is also so if one of
// its plans fails, since old values may be the cause, and the true error needs a true plan.
func (r *Root) planReusing(ctx context.Context, c command, request terraform.PlanRequest) (*tfplan.Plan, error) {
	// The user's own plan flags, such as -replace, are not given to a targeted plan.
	if request.Reuse == nil || !request.IsPlain() || len(r.planFlags) > 0 {
		return nil, nil
	}
	rereads := request.Reuse.Rereads(cmp.Or(request.Overlay.State, request.Reuse.State))
	if rereads == nil {
		return nil, nil
	}
	parts := tfplan.Parts{Earlier: request.Reuse.Scan.Plan}
	planWhole := func(ctx context.Context) (err error) {
		parts.Whole, err = r.speculate(ctx, c, terraform.PlanRequest{NoRefresh: true})
		return err
	}
	planTargets := func(ctx context.Context) (err error) {
		if len(parts.Targets) > 0 {
			parts.Targeted, err = r.speculate(ctx, c, terraform.PlanRequest{Targets: parts.Targets})
		}
		return err
	}

	var worthwhile bool
	if parts.Targets, worthwhile = rereads.Targets(); !worthwhile {
		return nil, nil
	}
	if err := parallel.Do(ctx, planWhole, planTargets); err != nil || !passed(parts.Whole) {
		return nil, err
	}
	rereads.AddChanged(parts.Whole)
	// Each plan can show that more objects are outdated. The set only grows, so this ends.
	for {
		if parts.Targeted != nil {
			rereads.AddTargeted(parts.Targeted)
		}
		var targets []addrs.Address
		switch targets, worthwhile = rereads.Targets(); {
		case !worthwhile:
			return nil, nil
		case !slices.Equal(targets, parts.Targets):
			parts.Targets = targets
		case parts.Targeted != nil && !passed(parts.Targeted), rereads.MissesDrift(parts):
			return nil, nil
		default:
			return parts.Combine(), nil
		}
		if err := planTargets(ctx); err != nil {
			return nil, err
		}
	}
}

func passed(plan *tfplan.Plan) bool { return !plan.Missing && !plan.Failed() }
