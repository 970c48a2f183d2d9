package executor

import (
	"context"
	"slices"

	"tfrepair/internal/terraform/tfplan"
)

// A savedPlan is a plan file, which can be applied only to the state and the
// files that it was made from.
type savedPlan struct {
	plan *tfplan.Plan
	// applicable is unset for a plan of files or a state that are not the real ones.
	applicable bool
	revision   int // of the root, when the plan was made

	// For a plan that the guard has passed: what it does, and why it needs review.
	changes []Change
	doubts  []string
}

func (t *target) savedPlan(plan *tfplan.Plan, applicable bool) *savedPlan {
	return &savedPlan{plan: plan, applicable: applicable, revision: t.revision}
}

func (t *target) canApply(saved *savedPlan) bool {
	return saved != nil && saved.applicable && saved.revision == t.revision
}

// willApply shows a plan in the preview, and keeps it for the run.
func (k *task) willApply(saved *savedPlan) {
	k.saved = saved
	k.job.Changes = append(k.job.Changes, saved.changes...)
	k.job.raise(saved.doubts...)
}

// applyAsPreviewed applies a previewed plan. If that can no longer be
// applied, because earlier steps have written or the user took their time, it
// plans again, and goes on only if the new plan does nothing that was not shown.
func (t *target) applyAsPreviewed(ctx context.Context, previewed *savedPlan, replan func() (*savedPlan, error)) error {
	if t.canApply(previewed) {
		return t.Engine.Apply(ctx, previewed.plan, nil)
	}
	saved, err := replan()
	if err != nil {
		return untouchedError{err}
	}
	for _, change := range saved.changes {
		if !slices.ContainsFunc(previewed.changes, change.same) {
			return untouchedError{ErrChanged.About(change.Subject,
				"%s has changed since the preview, so nothing was applied; run again", change.Subject)}
		}
	}
	return t.Engine.Apply(ctx, saved.plan, nil)
}

func (k *task) applyAsPreviewed(ctx context.Context, replan func() (*savedPlan, error)) error {
	return k.target.applyAsPreviewed(ctx, k.saved, replan)
}
