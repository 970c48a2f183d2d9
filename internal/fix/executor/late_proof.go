package executor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"tfrepair/internal/terraform"
)

// Some roots can plan only with their stored state. A trial that needs a changed state is postponed until the
// state has been written. tfrepair holds the lock during that trial, and reverses the writes if the trial
// fails.

// postpone reports whether the trial has to wait for the write, and if so adds a note to its jobs.
func (tr *trial) postpone() bool {
	if !errors.Is(tr.err, terraform.ErrStateHidden) {
		return false
	}
	for _, job := range jobsOf(tr.tasks) {
		job.raise("No plan can show this change before the state is written. So tfrepair writes the state, and " +
			"plans while it holds the lock. If that plan fails or gains a delete or a replacement, " +
			"tfrepair reverses the change.")
	}
	tr.provesLate = true
	return true
}

// proveLate checks the steps in a root with a plan of the state that they have written. It cannot try fewer
// steps, so if one step is at fault, it reverses all of them.
func (t *target) proveLate(ctx context.Context, jobs []*Job) {
	tr := &trial{target: t, tasks: t.tasksOf(jobs)}
	if !t.provesLate || len(tr.tasks) == 0 {
		return
	}
	jobs = jobsOf(tr.tasks)
	release, err := t.Engine.KeepRunsOut(ctx)
	tr.err = err
	if err == nil {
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
	// An unproved state must not remain, even after an interruption.
	for _, job := range slices.Backward(jobs) {
		t.round.rollBack(context.WithoutCancel(ctx), job)
		if !job.Wrote() {
			job.Err = fmt.Errorf("%w; the change was reversed", job.Err)
		}
	}
}
