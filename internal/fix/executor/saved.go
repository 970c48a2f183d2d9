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
	changes       []Change
	reviewReasons []string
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
	k.job.raise(saved.reviewReasons...)
}

// applyAsPreviewed applies a previewed plan. That plan may no longer be valid, because earlier steps have
// written or a person has read the preview. In that case applyAsPreviewed plans again, and applies only if the
// new plan does nothing that was not shown.
func (k *task) applyAsPreviewed(ctx context.Context, replan func() (*savedPlan, error)) error {
	if k.target.canApply(k.saved) {
		return k.target.Engine.Apply(ctx, k.saved.plan, nil)
	}
	saved, err := replan()
	if err == nil {
		err = saved.doesOnly(k.saved.changes)
	}
	if err != nil {
		return untouchedError{err}
	}
	return k.target.Engine.Apply(ctx, saved.plan, nil)
}

// doesOnly refuses a plan that does something which was not shown.
func (p *savedPlan) doesOnly(shown []Change) error {
	bySubject := map[string][]Change{}
	for _, change := range shown {
		bySubject[change.Subject] = append(bySubject[change.Subject], change)
	}
	for _, change := range p.changes {
		if !slices.ContainsFunc(bySubject[change.Subject], change.same) {
			return ErrChanged.About(change.Subject,
				"%s has changed since the preview, so nothing was applied; run again", change.Subject)
		}
	}
	return nil
}
