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

// Verify compares the plans that follow a run with its proof. Next is the new
// plan of the round's own root; any other that was written to is planned here.
// A delete or a replacement that the preview did not show fails the jobs that
// answer for it. The error is that of the journal, which is told.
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
			t.planAndVerify(ctx, tasks)
		}
	}
	return r.closeEntries(ctx, p.Jobs)
}

func (t *target) planAndVerify(ctx context.Context, tasks []*task) {
	next, err := t.speculate(ctx, terraform.PlanRequest{})
	if err == nil && next.Failed() && !t.Snapshot.Plan.Failed() {
		err = errors.New(next.Diagnostics.Errors().String())
	}
	if err != nil {
		err = ErrBreaksPlan.About(string(t.name),
			"its fix ran, but the root %s cannot be planned now: %w", t.name, err)
		stopAll(jobsOf(tasks), err)
		return
	}
	t.verify(next, tasks)
}

func (t *target) verify(next *tfplan.Plan, tasks []*task) {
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

// inProofs reports whether a proof got as far as a change's object, and whether one destroyed it.
func (t *target) inProofs(change *tfplan.Change) (reached, destroyed bool) {
	for _, proof := range t.proofs {
		if !slices.Contains(proof.unclear, change.Address) {
			reached = reached || counterpart(proof.plan, change) != nil
			destroyed = destroyed || destroys(proof.plan, change)
		}
	}
	return reached, destroyed
}
