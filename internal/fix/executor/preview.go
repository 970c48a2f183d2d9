package executor

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/lists"
	"tfrepair/internal/progress"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/words"
)

// A Preview is what running some jobs would do.
type Preview struct {
	Jobs []*Job // refused ones too
	// Digest identifies the jobs that would run, all that they would do, and the
	// states that they would start from. It is the same in another checkout.
	Digest string
	Serial uint64
	LockID string // of the lock that would be released
	// Diffs has the diffs of the jobs that would run, joined into one for each file.
	Diffs []string
	// Undoes is the repair that the jobs reverse, if this is an undo.
	Undoes *journal.Entry

	round *round
}

// Prepare previews jobs, and changes nothing. A job that cannot or must not run gets a Refusal, and does not
// stop the other jobs.
func Prepare(ctx context.Context, env Env, jobs []*Job) (*Preview, error) {
	r := newRound(env)
	switch {
	case len(jobs) == 1:
		progress.Say(ctx, progress.Phase, "Previewing "+jobs[0].Finding)
	case len(jobs) > 1:
		progress.Say(ctx, progress.Phase, "Previewing "+words.Count(len(jobs), "fix"))
	}
	for _, job := range jobs {
		r.admit(ctx, job)
	}
	r.shareApplies(ctx, jobs)
	for _, job := range jobs {
		r.previewSteps(ctx, job)
	}
	stopInvalidEdits(jobs)
	refuseOverlaps(jobs)
	if err := r.prove(ctx, jobs); err != nil {
		return nil, err
	}
	preview := r.newPreview(jobs)
	preview.Diffs = r.diffFiles(ctx, liveJobs(jobs))
	return preview, nil
}

func (r *round) preview(ctx context.Context, job *Job) {
	r.admit(ctx, job)
	r.previewSteps(ctx, job)
}

// admit does the part of a preview that needs no plan.
func (r *round) admit(ctx context.Context, job *Job) {
	job.masker, job.Risk = r.Masker, min(job.Fix.Risk, fix.Destructive)
	if err := cmp.Or(ctx.Err(), job.Fix.Validate(), r.bind(ctx, job)); err != nil {
		job.stop(err)
	}
	if job.Fix.Objection != "" {
		job.stop(ErrReachesOthers.Errorf("%s", job.Fix.Objection))
	}
	for i, k := range job.tasks {
		job.Commands = append(job.Commands, r.Masker.MaskAll(k.commands())...)
		if err := k.target.Snapshot.CannotApply(); err != nil && fix.NeedsRun(job.Fix.Steps[i]) {
			job.stop(err)
		}
		if k.effect().state && k.target.Snapshot.Backend.Encrypted && !r.PlaintextBackup {
			job.stop(ErrNeedsPlaintext.Errorf(
				"the state is encrypted, and its backup would not be; pass --plaintext-backup to allow that"))
		}
	}
	for _, caveat := range job.Fix.Caveats {
		job.note(caveat)
	}
	// Until the files are merged, a run can start from the old files, and no lock can prevent that.
	if slices.ContainsFunc(job.tasks, (*task).writesStateOfVCS) {
		job.Fix.Afterwards = strings.TrimSpace(job.Fix.Afterwards + " The workspace's runs use the files in its " +
			"repository. If your files differ, merge them before the next run, which may " +
			"otherwise destroy or create objects.")
	}
}

func (k *task) writesStateOfVCS() bool {
	remote := k.target.Snapshot.Remote
	return k.effect().state && remote != nil && remote.RunsEndpoint != ""
}

// previewTasks previews the steps that have not been previewed yet, and stops at the first refusal.
func previewTasks(ctx context.Context, tasks []*task) {
	for _, k := range tasks {
		if !k.job.live() {
			return
		}
		err := ctx.Err()
		if err == nil && !k.previewed {
			k.previewed, err = true, k.preview(ctx, k)
		}
		if err != nil {
			k.job.stop(err)
		}
	}
}

func (r *round) previewSteps(ctx context.Context, job *Job) {
	previewTasks(ctx, job.tasks)
	if job.live() {
		r.findOtherEnvs(ctx, job)
		job.keepWithinLimit()
		job.Undo, job.Irreversible = r.undoCommands(r.recordOf(job, journal.Done), nil)
	}
}

// bind gives each of the job's steps its operation and its root.
func (r *round) bind(ctx context.Context, job *Job) error {
	for _, step := range job.Fix.Steps {
		op := operationOf(step)
		if op == nil {
			return fmt.Errorf("%w: %T is not a step", fix.ErrMalformed, step)
		}
		t, err := r.target(ctx, step.In())
		if err != nil {
			return err
		}
		job.tasks = append(job.tasks, &task{operation: op, job: job, target: t})
	}
	return nil
}

// refuseOverlaps refuses to edit an entry that an earlier step of the round changes. The journal has each entry
// only as it was before the round and after it, so undo could not restore the entry as it was between the two
// steps.
func refuseOverlaps(jobs []*Job) {
	type entry struct {
		*target
		addrs.Address
	}
	changedBy := map[entry]*Job{}
	for _, k := range slices.Concat(lists.Where(tasksOf(jobs), is[apply]), lists.Where(tasksOf(jobs), is[stateEdit])) {
		for _, addr := range k.effect().objects {
			switch other := changedBy[entry{k.target, addr}]; {
			case other != nil && other.live() && is[stateEdit](k):
				k.job.stop(ErrOverlaps.About(addr.String(),
					"the fix of %s changes %s too; run them one at a time", other.Finding, addr))
			case k.job.live():
				changedBy[entry{k.target, addr}] = k.job
			}
		}
	}
}

func (r *round) newPreview(jobs []*Job) *Preview {
	preview := &Preview{Jobs: jobs, Serial: r.Own.Snapshot.State.Serial, Undoes: r.undoes, round: r}
	hash := sha256.New()
	for _, t := range r.involved(jobs) {
		fmt.Fprintf(hash, "%q %q %q\n", t.Snapshot.Backend.ID, t.Snapshot.Workspace, t.version)
	}
	for _, job := range liveJobs(jobs) {
		fmt.Fprintf(hash, "%q %s %q %q %q\n", job.Finding, job.Risk, job.Fix.Signature(), job.Diffs, job.inputDigests)
		for _, change := range slices.Concat(job.Changes, job.NextPlanChanges) {
			fmt.Fprintf(hash, "%q %q %x\n", change.Subject, change.Action, change.digest)
		}
		preview.LockID = cmp.Or(job.ReleasesLock, preview.LockID)
	}
	preview.Digest = fmt.Sprintf("%x", hash.Sum(nil)[:12])
	return preview
}

// involved returns the round's own root, and the others that live jobs write to.
func (r *round) involved(jobs []*Job) []*target {
	return lists.Where(r.targets, func(t *target) bool { return t.name == fix.OwnRoot || len(t.tasksOf(jobs)) > 0 })
}

// Runnable returns the jobs that were not refused.
func (p *Preview) Runnable() []*Job {
	return lists.Where(p.Jobs, func(j *Job) bool { return j.Refusal == nil })
}

// Expire makes Run plan everything again and compare, instead of applying the previewed plan files. Terraform
// notices if the state has changed since a plan was saved. It does not notice if the remote objects changed
// while a person was reading the preview.
func (p *Preview) Expire() {
	p.round.expired = true
	for _, t := range p.round.targets {
		t.revision++
	}
}
