package executor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// Verify compares the plans that follow a run with its proof. Next is the new plan of the round's own root;
// Verify plans every other root that the round wrote to. A delete or a replacement that the preview did not
// show fails the jobs that are responsible for it. Verify records the outcomes in the journal, and returns only
// the journal's error.
func (p *Preview) Verify(ctx context.Context, next *tfplan.Plan) error {
	r := p.round
	for _, t := range r.targets {
		var tasks []*task
		for _, job := range lists.Where(p.Jobs, (*Job).Wrote) {
			tasks = append(tasks, lists.Where(job.tasks, func(k *task) bool { return k.target == t })...)
		}
		switch {
		case len(tasks) == 0:
		case t.name == fix.OwnRoot:
			t.verify(next, tasks)
		default:
			if next := t.planAgain(ctx, tasks); next != nil {
				t.verify(next, tasks)
			}
		}
	}
	r.verifyOtherEnvs(ctx)
	return r.closeEntries(ctx, p.Jobs)
}

// planAgain plans a root after the tasks have run. If it cannot, it fails their jobs and returns nil.
func (t *target) planAgain(ctx context.Context, tasks []*task) *tfplan.Plan {
	next, err := t.speculate(ctx, terraform.PlanRequest{})
	if err == nil && next.Failed() && !t.Snapshot.Plan.Failed() {
		err = errors.New(next.Diagnostics.Errors().String())
	}
	if err != nil {
		stopAll(jobsOf(tasks), ErrBreaksPlan.About(string(t.name),
			"its fix ran, but the root %s cannot be planned now: %w", t.name, err))
		return nil
	}
	return next
}

func (t *target) verify(next *tfplan.Plan, tasks []*task) {
	t.verifyTriggers(next, lists.Where(tasks, is[apply]))
	if t.name == fix.OwnRoot {
		t.correctNextPlans(next, jobsOf(tasks))
		defer t.verifySettled(next, jobsOf(tasks)) // a new destroy is more serious, so it is reported first
	}
	protected := map[addrs.Address]bool{}
	for _, k := range tasks {
		if k.job.live() {
			maps.Copy(protected, lists.Set(k.protects))
		}
	}
	undeclared := lists.Set(t.undeclaredDestroys(next, tasks))
	concerned := ownersOf(tasks, func(*task) bool { return true })
	for _, change := range next.Changes {
		if !change.Action.Destroys() || change.Deposed != "" {
			continue
		}
		reached, shown := t.inProofs(change)
		gained := undeclared[change] || reached && !destroys(t.Snapshot.Plan, change)
		if gained && !shown || protected[change.Address] {
			err := ErrAddsDestroy.About(change.Address.String(),
				"its fix ran, but the plan would now %s, which the preview did not show; do not apply that plan",
				destruction(change))
			for _, job := range concerned(change.Address) {
				if job.Err != nil && !errors.Is(job.Err, ErrAddsDestroy) {
					job.Err = fmt.Errorf("%w; %w", job.Err, job.masker.MaskError(err))
				}
				job.stop(err)
			}
		}
	}
}

// correctNextPlans replaces a previewed change with the real change, if another fix of the round has altered
// it. No proof can show a write to a server before it is made.
func (t *target) correctNextPlans(next *tfplan.Plan, jobs []*Job) {
	for _, job := range jobs {
		for i, shown := range job.NextPlanChanges {
			addr, _ := addrs.ParseAddress(shown.Subject) // fails for a deposed object, which is always deleted
			if change := next.Change(addr); change != nil && !change.Action.Idle() &&
				string(change.Action) != shown.Action {
				job.NextPlanChanges[i] = t.round.describeChange(change)
			}
		}
	}
}

// verifyTriggers fails the applies if a triggered replacement is no longer in the plan, although no apply made
// it and the preview did not show that it would be cancelled.
func (t *target) verifyTriggers(next *tfplan.Plan, applies []*task) {
	for _, change := range t.Snapshot.Plan.Changes {
		if change.Reason != "replace_by_triggers" || !cancels(next, change) {
			continue
		}
		before, now := t.Snapshot.State.Object(change.Address), t.state.Object(change.Address)
		wasShown := slices.ContainsFunc(t.proofs, func(proof *trial) bool { return cancels(proof.plan, change) })
		wasMade := slices.ContainsFunc(applies, func(k *task) bool {
			return k.operation.(apply).intends(change.Address)
		})
		if before != nil && now != nil && before.Digest() == now.Digest() && !wasShown && !wasMade {
			stopAll(jobsOf(applies), ErrCancelsReplace.About(change.Address.String(),
				"its fix ran, but it has cancelled the replace_triggered_by of %s; to make that replacement, run `%s`",
				change.Address, fix.Shell(t.Snapshot.Engine.Command(), "apply", "-replace="+change.Address.String())))
		}
	}
}

// inProofs reports whether any proof reached a change's object, and whether any proof destroyed it.
func (t *target) inProofs(change *tfplan.Change) (reached, destroyed bool) {
	for _, proof := range t.proofs {
		if !slices.Contains(proof.unclear, change.Address) {
			reached = reached || counterpart(proof.plan, change) != nil
			destroyed = destroyed || destroys(proof.plan, change)
		}
	}
	return reached, destroyed
}
