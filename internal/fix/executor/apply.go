package executor

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/progress"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
)

type apply struct{ fix.Apply }

func (s apply) effect() effect {
	request := s.Request()
	irreversible := "an apply changes the real objects"
	if len(request.Replace) > 0 {
		irreversible = "a replaced object, such as a rotated token, cannot be restored"
	}
	return effect{objects: request.Targets, state: true, remote: true, irreversible: irreversible}
}

func (s apply) preview(ctx context.Context, k *task) error {
	overlay, err := k.target.overlay(ctx, k.earlier())
	if err != nil {
		return err
	}
	widened, saved, err := s.plan(ctx, k.target, overlay)
	if err != nil {
		return err
	}
	k.replaceApply(widened)
	k.willApply(saved)
	return nil
}

// replaceApply replaces the task's apply with one that has other intents. An apply is the last step of its fix, so
// only the job's last commands change.
func (k *task) replaceApply(step apply) {
	earlier := k.job.Commands[:len(k.job.Commands)-len(k.commands())]
	k.operation, k.mayDestroy = step, step.Request().Replace
	k.job.Commands = slices.Concat(earlier, k.job.masker.MaskAll(k.commands()))
}

const (
	maxAttempts  = 4
	firstBackoff = 500 * time.Millisecond
)

func (s apply) run(ctx context.Context, k *task) error {
	for attempt, backoff := 1, firstBackoff; ; attempt, backoff = attempt+1, backoff*2 {
		err := k.applyAsPreviewed(ctx, func() (*savedPlan, error) { return s.replan(ctx, k) })
		if !s.mayRetry(err) {
			return err
		}
		if attempt == maxAttempts {
			return fmt.Errorf("gave up after %d attempts: %w", attempt, err)
		}
		progress.Say(ctx, progress.Output, fmt.Sprintf("Attempt %d of %d failed; trying again", attempt, maxAttempts))
		select {
		case <-ctx.Done():
			return err
		case <-time.After(backoff + rand.N(backoff)):
		}
		s, err = s.remaining(ctx, k.target)
		if err != nil {
			return err
		}
	}
}

func (s apply) mayRetry(err error) bool {
	failed, ok := errors.AsType[*tfdiags.CommandError](err)
	return ok && s.RetryOn != "" && len(failed.Diagnostics.Mentioning(s.RetryOn)) == len(failed.Diagnostics)
}

// replan also runs the rule again, since a plan does not show everything that a rule can see. For example, the
// plan still shows a plain create for a key that another writer has just set.
func (s apply) replan(ctx context.Context, k *task) (*savedPlan, error) {
	_, saved, err := s.plan(ctx, k.target, terraform.Overlay{})
	if err != nil {
		return nil, err
	}
	return saved, k.target.round.Recheck(ctx, []*Job{k.job})[k.job]
}

// remaining returns the part of the step that a failed attempt did not finish.
func (s apply) remaining(ctx context.Context, t *target) (apply, error) {
	if err := t.readBack(ctx); err != nil {
		return s, err
	}
	t.pulled = false // another attempt is about to write
	plan, err := t.speculate(ctx, s.Request())
	if err != nil {
		return s, err
	}
	s.Intents = lists.Where(s.Intents, func(intent fix.Intent) bool {
		change := plan.Change(intent.Address)
		return change == nil || !change.Action.Idle()
	})
	if len(s.Intents) == 0 {
		return s, ErrChanged.Errorf("another writer made the change in the meantime; run again")
	}
	return s, nil
}

// plan returns the step, extended by the replacements that it triggers, and its plan, which the guard has
// checked.
func (s apply) plan(ctx context.Context, t *target, overlay terraform.Overlay) (apply, *savedPlan, error) {
	applicable := len(overlay.Files) == 0
	if s.Override.Argument != "" {
		overlay = overlay.Clone()
		overlay.Override(t.Snapshot.Config, s.Intents[0].Address, s.Override.String())
	}
	widened, plan, err := s.withTriggered(ctx, t, overlay)
	if err == nil {
		err = s.changesOnlyOverridden(plan)
	}
	if err == nil && s.DestroyFirst && !plan.Failed() {
		request := widened.Request()
		request.Overlay = overlay
		plan, err = destroyFirst(ctx, t, request, plan)
	}
	if err != nil {
		return s, nil, err
	}
	saved := t.savedPlan(plan, applicable)
	saved.changes = t.round.describeAll(plan.Changes)
	saved.reviewReasons, err = guardApply(plan, widened.Intents, s.Upstream)
	saved.reviewReasons = append(saved.reviewReasons, reasonsForTriggered(widened.Intents[len(s.Intents):])...)
	t.addActionsAndProvisioners(saved)
	return widened, saved, err
}

// changesOnlyOverridden refuses a plan with an override if the plan also changes another argument. That can
// happen because the plan is made in another directory, where abspath(path.root) differs.
func (s apply) changesOnlyOverridden(plan *tfplan.Plan) error {
	addr := s.Intents[0].Address
	change := plan.Change(addr)
	if s.Override.Argument == "" || change == nil {
		return nil
	}
	for _, d := range change.Diff() {
		if d.Path[0] != s.Override.Argument && !d.After.HasUnknown() {
			return ErrUndeclared.About(addr.String(), "the apply would also change %s of %s", d.Path, addr)
		}
	}
	return nil
}

// destroyFirst plans again with create_before_destroy overridden. That plan is made in another directory, where
// abspath(path.root) differs, so it is used only if the order of its actions is the only difference from the
// real plan.
func destroyFirst(
	ctx context.Context, t *target, request terraform.PlanRequest, plain *tfplan.Plan,
) (*tfplan.Plan, error) {
	request.Overlay = request.Overlay.Clone()
	for _, addr := range request.Targets {
		request.Overlay.SetLifecycle(t.Snapshot.Config, addr, "create_before_destroy = false")
	}
	createsFirst := func(c *tfplan.Change) bool { return c.CreateFirst && slices.Contains(request.Targets, c.Address) }
	plan, err := t.speculate(ctx, request)
	switch {
	case err != nil || plan.Failed():
		return plan, err
	case !slices.EqualFunc(t.round.describeAll(plain.Changes), t.round.describeAll(plan.Changes), Change.same):
		return nil, ErrUndeclared.Errorf(
			"turning off create_before_destroy changes more than the order of the plan's actions; " +
				"give the object a new name instead")
	case slices.ContainsFunc(plan.Changes, createsFirst):
		return nil, ErrIneffective.Errorf(
			"create_before_destroy cannot be turned off for this resource; give the object a new name instead")
	}
	return plan, nil
}
