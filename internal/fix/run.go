package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"tfrepair/internal/fix/journal"
	"tfrepair/internal/scratch"
	"tfrepair/internal/words"
)

// ErrStateChanged means that someone else wrote the state after the diagnosis.
var ErrStateChanged = errors.New("the state has changed since the preview, so the fix was stopped; run again")

// Run carries out the jobs that were not refused, and sets the outcome of each.
// One that fails does not stop the others. The error is for what stops them all.
// A Preview can be run once.
func (p *Preview) Run(ctx context.Context) error {
	x, jobs := p.executor, liveJobs(p.Jobs)
	if slices.ContainsFunc(jobs, func(j *Job) bool { return j.Ran }) {
		return errors.New("the preview has already been run")
	}
	if len(jobs) == 0 {
		return nil
	}
	release, err := x.Journal.Lock()
	if err != nil {
		return err
	}
	defer release()
	if err := scratch.AwaitOrphans(ctx, x.Snapshot.Dir); err != nil {
		return err
	}
	for _, unit := range units(jobs) {
		if err := x.repair(ctx, unit); err != nil {
			return x.Masker.MaskError(err)
		}
	}
	_ = x.Journal.Prune(time.Now()) // the next repair tries again
	return nil
}

// repair runs one unit under one journal entry.
func (x *Executor) repair(ctx context.Context, unit []*Job) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	for _, job := range unit {
		job.Ran = true
	}
	x.checkPreconditions(ctx, unit)
	if unit = liveJobs(unit); len(unit) == 0 {
		return ctx.Err()
	}
	if err := x.openEntry(unit); err != nil {
		x.stopAll(unit, err)
		return err
	}
	x.runSteps(ctx, unit)
	return errors.Join(ctx.Err(), x.closeEntry(ctx, unit))
}

// checkPreconditions stops the jobs that may no longer run. The order matters:
// while anyone holds the lock an object may be in mid-creation, and what the
// rules then see means nothing.
func (x *Executor) checkPreconditions(ctx context.Context, unit []*Job) {
	if !unit[0].has(func(e effect) bool { return e.unlocked }) {
		if err := x.writer.ProbeLock(ctx); err != nil {
			x.stopAll(unit, fmt.Errorf("%w; nothing is repaired while another run may be at work", err))
			return
		}
	}
	if err := x.confirmState(ctx); err != nil {
		x.stopAll(unit, err)
		return
	}
	if x.undoes != nil {
		return
	}
	if x.expired {
		x.foreseeAgain(ctx, unit)
	}
	for job, err := range x.Recheck(ctx, liveJobs(unit)) {
		job.stop(x, err)
	}
}

func (x *Executor) stopAll(jobs []*Job, cause error) {
	for _, job := range jobs {
		job.stop(x, cause)
	}
}

// confirmState checks that nobody else has written the state.
func (x *Executor) confirmState(ctx context.Context) error {
	state, err := x.writer.PullState(ctx)
	switch {
	case err != nil && x.Snapshot.StateErr != nil && len(x.state.Raw) == 0 && ctx.Err() == nil:
		// It is as unreadable as it was, and that is what is being repaired.
	case err != nil:
		return fmt.Errorf("reading the state again: %w", err)
	case state.Version() != x.version:
		return ErrStateChanged
	}
	x.pulled = true
	return nil
}

// refreshState reads the state after a write of our own.
func (x *Executor) refreshState(ctx context.Context) error {
	state, err := x.writer.PullState(context.WithoutCancel(ctx))
	if err != nil {
		return fmt.Errorf("reading the state back: %w", err)
	}
	x.state, x.version, x.pulled = state, state.Version(), true
	return nil
}

// runSteps runs each job up to its last step, and then the last steps, merged.
func (x *Executor) runSteps(ctx context.Context, unit []*Job) {
	var waiting []*Job
	for _, job := range unit {
		for i, step := range job.Fix.Steps {
			if _, ok := step.(mergeable); ok && i == len(job.Fix.Steps)-1 {
				waiting = append(waiting, job)
			} else if x.perform(ctx, step, []task{{job, i}}); !job.live() {
				break
			}
		}
	}
	x.confirmImports(ctx, waiting)
	waiting = liveJobs(waiting)
	last := make([]Step, len(waiting))
	for i, job := range waiting {
		last[i] = job.last()
	}
	for _, batch := range batches(last) {
		tasks := make([]task, len(batch.members))
		for i, member := range batch.members {
			tasks[i] = task{waiting[member], len(waiting[member].Fix.Steps) - 1}
		}
		x.perform(ctx, batch.step, tasks)
	}
	for _, job := range slices.Backward(unit) {
		if job.Err != nil && ctx.Err() == nil {
			x.rollBack(ctx, job)
		}
	}
}

// confirmImports forecasts the imports again, now that the steps before them
// have run, unless the preview's forecast still stands.
func (x *Executor) confirmImports(ctx context.Context, jobs []*Job) {
	jobs = slices.DeleteFunc(liveJobs(jobs), func(j *Job) bool { return len(j.Fix.Imports()) == 0 })
	if !slices.ContainsFunc(jobs, func(j *Job) bool {
		return j.forecast == nil || j.forecast != jobs[0].forecast || !x.isCurrent(*j.forecast)
	}) {
		return
	}
	for _, job := range jobs {
		job.whatIf = whatIf{}
		job.whatIf.add(Import{job.Fix.Imports(), job.last().(Import).Env})
	}
	x.foreseeAgain(ctx, jobs)
}

// foreseeAgain repeats a forecast, and stops each job for whose own objects it
// exposes something that the preview did not.
func (x *Executor) foreseeAgain(ctx context.Context, jobs []*Job) {
	previewed := map[*Job][]Change{}
	for _, job := range jobs {
		if job.forecast != nil {
			previewed[job] = job.Exposed
		}
	}
	x.pulled = false
	if err := x.foresee(ctx, jobs); err != nil {
		x.stopAll(liveJobs(jobs), err)
	}
	for job, exposed := range previewed {
		own := words.Of(job.whatIf.protected)
		for _, change := range job.Exposed {
			if job.live() && slices.Contains(own, change.Subject) && !slices.ContainsFunc(exposed, change.same) {
				job.stop(x, fmt.Errorf("%s has changed since the preview, so the fix was stopped; run again", change.Subject))
			}
		}
	}
}

// rollBack reverses the finished steps of a job that failed, so that it has
// changed nothing. It does not if the failed step may have taken effect, or
// past a step that has no inverse: tainting a mount again after its config was
// written would have the next apply destroy it.
func (x *Executor) rollBack(ctx context.Context, job *Job) {
	if x.undoes != nil || slices.ContainsFunc(job.record.Steps, func(s *journal.Step) bool { return s.Status == journal.Started }) {
		return
	}
	for _, record := range reversible(job.record) {
		if x.confirmState(ctx) != nil {
			return // someone else is at work, and undo can be asked for later
		}
		if current, err := x.digests(record.After); err != nil || !sameDigests(current, record.After) {
			return
		}
		if err := x.execute(ctx, x.stepOf(x.entry, record.Inverse), job); err != nil {
			job.Err = fmt.Errorf("%w; its earlier steps could not be reversed: %w", job.Err, x.Masker.MaskError(err))
			return
		}
		record.Status = journal.Undone
	}
}
