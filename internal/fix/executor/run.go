package executor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/lists"
	"tfrepair/internal/scratch"
	"tfrepair/internal/words"
)

// Run carries out the jobs that were not refused, and sets the outcome of each. A job that fails does not stop
// the others. Run returns an error only for a problem that stops all the jobs. A Preview can be run once.
func (p *Preview) Run(ctx context.Context) error {
	r, jobs := p.round, liveJobs(p.Jobs)
	if slices.ContainsFunc(p.Jobs, func(j *Job) bool { return j.Ran }) {
		return errors.New("the preview has already been run")
	}
	if len(jobs) == 0 {
		return nil
	}
	// No lock is waited for, so two rounds that want the same roots cannot deadlock.
	for _, t := range r.involved(jobs) {
		release, err := t.Journal.Lock()
		if err != nil {
			return err
		}
		defer release()
		if err := scratch.AwaitOrphans(ctx, t.Snapshot.Dir); err != nil {
			return err
		}
	}
	if err := r.run(ctx, jobs); err != nil {
		return r.Masker.MaskError(err)
	}
	_ = r.Own.Journal.Prune(time.Now()) // the next repair tries again
	return nil
}

// run runs the applies first, each on the files and the state that its preview saw. The other jobs then share
// their writes.
func (r *round) run(ctx context.Context, jobs []*Job) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	r.jobs = jobs
	for _, job := range jobs {
		job.Ran = true
	}
	r.checkLocksAndStates(ctx, jobs)
	if r.expired && r.undoes == nil {
		r.proveAgain(ctx, liveJobs(jobs))
	}
	r.recheck(ctx, jobs)
	applies := lists.Where(liveJobs(jobs), (*Job).applies)
	others := lists.Where(liveJobs(jobs), func(j *Job) bool { return !j.applies() })
	for _, together := range lists.Connected(applies, r.writeKeysOf) {
		if err := r.journalled(ctx, together, r.writeEach); err != nil {
			stopAll(lists.Where(jobs, func(j *Job) bool { return j.entry == nil }), err)
			return err
		}
	}
	if len(applies) > 0 {
		// An apply may have taken minutes.
		r.checkLocksAndStates(ctx, others)
		r.recheck(ctx, others)
	}
	return errors.Join(r.journalled(ctx, liveJobs(others), r.write), ctx.Err())
}

// checkLocksAndStates stops the jobs in each root whose state someone else has locked or written.
func (r *round) checkLocksAndStates(ctx context.Context, jobs []*Job) {
	for _, t := range r.targets {
		tasks := t.tasksOf(jobs)
		if len(tasks) == 0 {
			continue
		}
		needLock := lists.Where(jobsOf(tasks), func(j *Job) bool {
			return !slices.ContainsFunc(j.tasks, func(k *task) bool { return k.effect().unlocked })
		})
		if len(needLock) > 0 {
			if err := t.Engine.ProbeLock(ctx); err != nil {
				stopAll(needLock, fmt.Errorf("%w; tfrepair repairs nothing while another run may be active", err))
			}
		}
		if len(t.tasksOf(jobs)) == 0 {
			continue
		}
		if err := t.confirmState(ctx); err != nil {
			stopAll(jobsOf(tasks), err)
		}
	}
}

// recheck must follow the test of the lock: while another run holds the lock, that run may be creating an
// object, and the rules' results are unreliable.
func (r *round) recheck(ctx context.Context, jobs []*Job) {
	if r.undoes == nil && len(liveJobs(jobs)) > 0 {
		for job, err := range r.Recheck(ctx, liveJobs(jobs)) {
			job.stop(err)
		}
	}
}

// proveAgain repeats the proof, and stops a job if the new plan has a change to the job's objects that the
// preview did not show.
func (r *round) proveAgain(ctx context.Context, jobs []*Job) {
	previewed := map[*Job][]Change{}
	for _, job := range jobs {
		previewed[job] = job.NextPlanChanges
	}
	for _, t := range r.targets {
		t.pulled = false
	}
	if err := r.prove(ctx, jobs); err != nil {
		stopAll(jobs, err)
	}
	for _, k := range tasksOf(jobs) {
		k.stopIfChanged(previewed[k.job])
	}
}

func (k *task) stopIfChanged(previewed []Change) {
	own := words.Of(k.protects)
	for _, change := range k.job.NextPlanChanges {
		if slices.Contains(own, change.Subject) && !slices.ContainsFunc(previewed, change.same) {
			k.job.stop(ErrChanged.About(change.Subject,
				"%s has changed since the preview, so the fix was stopped; run again", change.Subject))
		}
	}
}

// writeKeysOf returns keys that group an apply with the applies of the same journal entry, and with the applies
// that may share its plan.
func (r *round) writeKeysOf(job *Job) []fix.Kind {
	if job.sharedApply() != nil {
		return []fix.Kind{r.entryKeyOf(job), job.Fix.Kind}
	}
	return []fix.Kind{r.entryKeyOf(job)}
}

func (r *round) writeEach(ctx context.Context, jobs []*Job) {
	for _, together := range lists.GroupBy(jobs, (*Job).sharedApply) {
		if together[0].sharedApply() != nil {
			r.write(ctx, together)
			continue
		}
		for _, job := range together {
			r.write(ctx, []*Job{job})
		}
	}
}

// write runs the jobs' steps. Each file is written once, and each state is pushed
// once. A job's commands keep their place before or after those two writes, and
// the imports, which end their fixes, share one apply.
func (r *round) write(ctx context.Context, jobs []*Job) {
	runCommands(ctx, lists.Where(tasksOf(jobs), (*task).precedesEdits))
	stopInvalidEdits(jobs)
	if r.undoes == nil && slices.ContainsFunc(r.jobs, (*Job).invalidatesProof) {
		r.proveAgain(ctx, liveJobs(jobs))
	}
	for _, t := range r.targets {
		for _, edits := range byFile(t.tasksOf(jobs)) {
			t.writeFile(ctx, liveTasks(edits))
		}
	}
	for _, edits := range inPushOrder(jobs) {
		edits[0].target.pushEdits(ctx, liveTasks(edits))
	}
	runCommands(ctx, lists.Where(tasksOf(jobs), func(k *task) bool { return !k.precedesEdits() && !is[importing](k) }))
	r.importAll(ctx, jobs)
	for _, t := range r.targets {
		t.proveLate(ctx, jobs)
	}
	for _, job := range slices.Backward(jobs) {
		if job.Err != nil && ctx.Err() == nil {
			r.rollBack(ctx, job)
		}
	}
}

func runCommands(ctx context.Context, tasks []*task) {
	for _, k := range tasks {
		switch step, ok := k.operation.(command); {
		case !ok || !k.job.live() || k.record.Status != journal.Pending:
		case k.shared != nil:
			k.shared.run(ctx)
		default:
			k.target.perform(ctx, []*task{k}, func() error { return step.run(ctx, k) })
		}
	}
}

// precedesEdits reports whether a step comes before the first of its job's edits,
// to a file or to the state.
func (k *task) precedesEdits() bool {
	return len(k.earlier()) < slices.IndexFunc(k.job.tasks, changesOverlay)
}

// invalidatesProof reports whether a job that the others may depend on has been stopped.
func (j *Job) invalidatesProof() bool {
	return !j.live() && (slices.ContainsFunc(j.tasks, changesOverlay) || len(importsOf(j.tasks).Objects) > 0)
}

func targetOf(k *task) *target { return k.target }

func liveTasks(tasks []*task) []*task {
	return lists.Where(tasks, func(k *task) bool { return k.job.live() })
}
