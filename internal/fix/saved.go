package fix

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfplan"
)

// A savedPlan is a plan file, which can be applied only to the state and the
// files that it was made from.
type savedPlan struct {
	plan    *tfplan.Plan
	version string // of that state; "" if the plan was only ever a what-if
}

// A guardedPlan is one that the guard has passed.
type guardedPlan struct {
	savedPlan
	changes []Change
	extra   []string
}

func (x *Executor) guarded(plan *tfplan.Plan, changes []Change, extra []string, applicable bool) *guardedPlan {
	return &guardedPlan{x.saved(plan, applicable), changes, extra}
}

func (x *Executor) saved(plan *tfplan.Plan, applicable bool) savedPlan {
	if !applicable {
		return savedPlan{plan: plan}
	}
	return savedPlan{plan, x.version}
}

func (x *Executor) isCurrent(saved savedPlan) bool {
	return saved.version != "" && saved.version == x.version
}

func (j *Job) plans(x *Executor, planned *guardedPlan) {
	j.guarded, j.Changes = planned, append(j.Changes, planned.changes...)
	j.raise(x.Masker.MaskAll(planned.extra)...)
}

// applyAsPreviewed applies the job's previewed plan. If that can no longer be
// applied, because earlier steps have written or the user took their time, it
// plans again, and goes on only if the new plan does nothing that was not shown.
func (x *Executor) applyAsPreviewed(ctx context.Context, job *Job, replan func() (*guardedPlan, error)) error {
	planned := job.guarded
	if !x.isCurrent(planned.savedPlan) {
		var err error
		if planned, err = replan(); err != nil {
			return untouched{err}
		}
		for _, change := range planned.changes {
			if !slices.ContainsFunc(job.guarded.changes, change.same) {
				return untouched{fmt.Errorf("%s has changed since the preview, so nothing was applied; run again", change.Subject)}
			}
		}
	}
	return x.writer.Apply(ctx, planned.plan, nil)
}

// untouched marks the failure of a step that is known to have changed nothing.
type untouched struct{ error }

func (u untouched) Unwrap() error { return u.error }

var suggestedTarget = regexp.MustCompile(`(?m)^\s*-target=(".*")$`)

// speculate makes a targeted plan, widened by whatever Terraform demands for the
// sake of pending moves. The guard judges what that brings in.
func (x *Executor) speculate(ctx context.Context, request terraform.PlanRequest, imports ...terraform.Import) (*tfplan.Plan, error) {
	plan, err := x.Planner.SpeculateImports(ctx, request, imports)
	if err != nil {
		return nil, err
	}
	if demands := plan.Diagnostics.Errors().Mentioning("Moved resource instances excluded by targeting"); len(demands) > 0 {
		request.Flags = slices.Clone(request.Flags)
		for _, match := range suggestedTarget.FindAllStringSubmatch(demands[0].Detail, -1) {
			if target, err := strconv.Unquote(match[1]); err == nil {
				request.Flags = append(request.Flags, "-target="+target)
			}
		}
		if plan, err = x.Planner.SpeculateImports(ctx, request, imports); err != nil {
			return nil, err
		}
	}
	x.Masker.Learn(plan.Secrets)
	return plan, nil
}
