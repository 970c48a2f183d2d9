package executor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"tfrepair/internal/terraform"
)

// Some roots can plan only with their stored state. A trial that needs another is put off until
// the state has been written. Runs are kept out meanwhile, and if it fails, its writes are taken back.

// putOff reports whether the trial has to wait for the write, and tells its jobs.
func (tr *trial) putOff() bool {
	if !errors.Is(tr.err, terraform.ErrStateHidden) {
		return false
	}
	for _, job := range jobsOf(tr.tasks) {
		job.raise("No plan can show this change before the state is written. So tfrepair writes it, and plans " +
			"while it holds the lock. If that plan fails or gains a delete or a replacement, the change is taken back.")
	}
	tr.provesLate = true
	return true
}

// proveLate judges the steps in a root by a plan of what they have written. It has no way to
// try fewer of them, so a fault of one takes back all.
func (t *target) proveLate(ctx context.Context, jobs []*Job) {
	tr := &trial{target: t, tasks: t.tasksOf(jobs)}
	if !t.provesLate || len(tr.tasks) == 0 {
		return
	}
	jobs = jobsOf(tr.tasks)
	release, err := t.Engine.KeepRunsOut(ctx)
	if tr.err = err; err == nil {
		tr.plan, tr.err = t.speculate(ctx, terraform.PlanRequest{})
		release()
	}
	switch faults := tr.faults(); {
	case tr.err != nil:
		stopAll(jobs, fmt.Errorf("the change could not be proved: %w", tr.err))
	case tr.stopUnmetClaims():
		stopAll(jobs, errors.New("another fix of this round has failed its proof; run them one at a time"))
	case len(faults) > 0:
		stopAll(jobs, faults[0].err)
	default:
		showNextPlans(jobs, []*trial{tr})
		tr.accept()
		return
	}
	// Not even an interruption may leave a state that nothing has proved.
	for _, job := range slices.Backward(jobs) {
		t.round.rollBack(context.WithoutCancel(ctx), job)
		if !job.Wrote() {
			job.Err = fmt.Errorf("%w; the change was taken back", job.Err)
		}
	}
}
