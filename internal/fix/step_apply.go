package fix

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"tfrepair/internal/progress"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
)

// Apply makes declared changes through a targeted, saved plan.
type Apply struct {
	Intents []Intent
	// Upstream lets creates and updates that the targets depend on ride along.
	// They are shown, and make the fix one to review. A delete never may.
	Upstream bool
	// DestroyFirst turns create_before_destroy off for this apply, for objects
	// whose fixed name is held by the one that they replace.
	DestroyFirst bool
	// RetryOn is the text of an error that trying again can cure.
	RetryOn string
}

// An Intent is one change that an Apply must make.
type Intent struct {
	Address addrs.Address
	// Actions are the acceptable ones. A plan with none of them is refused,
	// because a -replace that misses still exits 0.
	Actions []tfplan.Action
	Deposed string // the key, if the change is to a deposed object
	Force   bool   // pass -replace
}

// Commands implements Step.
func (s Apply) Commands(engine terraform.Engine) []string {
	request := s.request()
	commands := command(engine, slices.Concat([]string{"apply"}, flags("-target", request.Targets), flags("-replace", request.Replace))...)
	if s.DestroyFirst {
		commands[0] += "  # with create_before_destroy = false"
	}
	return commands
}

func (s Apply) request() terraform.PlanRequest {
	var request terraform.PlanRequest
	for _, intent := range s.Intents {
		if !slices.Contains(request.Targets, intent.Address) { // its deposed objects share an address
			request.Targets = append(request.Targets, intent.Address)
		}
		if intent.Force {
			request.Replace = append(request.Replace, intent.Address)
		}
	}
	return request
}

func (s Apply) effect() effect {
	lasting := "an apply changes the real objects"
	if len(s.request().Replace) > 0 {
		lasting = "a replaced object, such as a rotated token, cannot be brought back"
	}
	return effect{objects: s.request().Targets, state: true, remote: true, lasting: lasting}
}

func (s Apply) preview(ctx context.Context, x *Executor, job *Job) error {
	shadow, err := job.whatIf.shadow(x)
	if err != nil {
		return err
	}
	planned, err := s.plan(ctx, x, shadow)
	if err != nil {
		return err
	}
	request := s.request()
	request.Overlay = shadow
	if err := x.foreseeReplacement(ctx, job, request); err != nil {
		return err
	}
	job.plans(x, planned)
	// The plan above has shown what the edits before it lead to.
	job.whatIf = whatIf{}
	return nil
}

const (
	maxAttempts  = 4
	firstBackoff = 500 * time.Millisecond
)

func (s Apply) run(ctx context.Context, x *Executor, job *Job) error {
	for attempt, backoff := 1, firstBackoff; ; attempt, backoff = attempt+1, backoff*2 {
		err := x.applyAsPreviewed(ctx, job, func() (*guardedPlan, error) { return s.replan(ctx, x, job) })
		var failed *tfdiags.CommandError
		if s.RetryOn == "" || !errors.As(err, &failed) || len(failed.Diagnostics.Mentioning(s.RetryOn)) < len(failed.Diagnostics) {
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
		if s, err = s.remaining(ctx, x, job); err != nil {
			return err
		}
	}
}

// replan also asks the rule again, since a plan does not show all that a rule can
// see: a key that another writer has just set is still a plain create.
func (s Apply) replan(ctx context.Context, x *Executor, job *Job) (*guardedPlan, error) {
	planned, err := s.plan(ctx, x, terraform.Overlay{})
	if err != nil {
		return nil, err
	}
	return planned, x.Recheck(ctx, []*Job{job})[job]
}

// remaining returns the part of the step that a failed attempt did not get done.
func (s Apply) remaining(ctx context.Context, x *Executor, job *Job) (Apply, error) {
	job.guarded.version = "" // spent
	if err := x.refreshState(ctx); err != nil {
		return s, err
	}
	plan, err := x.speculate(ctx, s.request())
	if err != nil {
		return s, err
	}
	s.Intents = slices.DeleteFunc(slices.Clone(s.Intents), func(intent Intent) bool {
		change := plan.Change(intent.Address)
		return change != nil && change.Action.Idle()
	})
	if len(s.Intents) == 0 {
		return s, errors.New("another writer made the change in the meantime; run again")
	}
	return s, nil
}

func (s Apply) plan(ctx context.Context, x *Executor, shadow terraform.Overlay) (*guardedPlan, error) {
	request := s.request()
	request.Overlay = shadow
	plan, err := x.speculate(ctx, request)
	if err == nil && s.DestroyFirst && !plan.Failed() {
		plan, err = s.reorder(ctx, x, request, plan)
	}
	if err != nil {
		return nil, err
	}
	extra, err := guardApply(plan, s.Intents, s.Upstream)
	if err != nil {
		return nil, err
	}
	return x.guarded(plan, x.describeAll(plan.Changes), extra, len(shadow.Files) == 0), nil
}

// reorder plans again with create_before_destroy overridden. That plan is made
// in a shadow, where abspath(path.root) differs, so it is used only if it
// agrees with the real one in all but the order of its actions.
func (s Apply) reorder(ctx context.Context, x *Executor, request terraform.PlanRequest, plain *tfplan.Plan) (*tfplan.Plan, error) {
	request.Overlay = request.Overlay.Clone()
	for _, addr := range request.Targets {
		request.Overlay.SetLifecycle(x.Snapshot.Config, addr, "create_before_destroy = false")
	}
	plan, err := x.speculate(ctx, request)
	switch {
	case err != nil || plan.Failed():
		return plan, err
	case !sameChanges(x.describeAll(plain.Changes), x.describeAll(plan.Changes)):
		return nil, errors.New("the plan with create_before_destroy turned off differs in more than its order; give the object a new name instead")
	case slices.ContainsFunc(plan.Changes, func(c *tfplan.Change) bool { return c.CreateFirst && slices.Contains(request.Targets, c.Address) }):
		return nil, errors.New("create_before_destroy cannot be turned off for it; give the object a new name instead")
	}
	return plan, nil
}
