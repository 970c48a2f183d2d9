package executor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfplan"
)

// An otherEnv is another workspace or root that uses an edited file. No step writes to that environment, so the
// edits must not add any change to its plan.
type otherEnv struct {
	fix.Environment
	// target is nil if the environment cannot be planned, and unplanned then says why.
	target    *target
	unplanned error
	edits     []*task
	reached   map[*task]bool
}

var errNoRootBlock = errors.New("no root block describes how to plan it")

// findOtherEnvs names, in a job's preview, the environments that use the files which the job edits.
func (r *round) findOtherEnvs(ctx context.Context, job *Job) {
	if r.ServedBy == nil || r.undoes != nil {
		return
	}
	for _, k := range lists.Where(job.tasks, func(k *task) bool { return is[edit](k) && k.In() == fix.OwnRoot }) {
		file := k.effect().file
		for _, environment := range r.ServedBy(ctx, file) {
			switch env := r.otherEnv(ctx, environment); {
			case env.target == nil:
				job.note(fmt.Sprintf("%s is also used by %s, which was not planned: %s.",
					file, env.Name, env.unplanned))
			case !env.target.isCopyOf(k.target):
				job.note(fmt.Sprintf("%s is also used by %s, which was planned with the edit.", file, env.Name))
				if !env.reached[k] { // a job whose shared apply has changed is previewed again
					env.edits, env.reached[k] = append(env.edits, k), true
				}
			}
		}
	}
}

// otherEnv returns an environment with its current plan, which is made on the first call.
func (r *round) otherEnv(ctx context.Context, environment fix.Environment) *otherEnv {
	if i := slices.IndexFunc(r.otherEnvs, func(env *otherEnv) bool { return env.Environment == environment }); i >= 0 {
		return r.otherEnvs[i]
	}
	env := &otherEnv{Environment: environment, unplanned: errNoRootBlock, reached: map[*task]bool{}}
	r.otherEnvs = append(r.otherEnvs, env)
	if environment.Root == fix.OwnRoot {
		return env
	}
	switch root, err := r.Neighbour(ctx, environment.Root); {
	case err != nil:
		env.unplanned = err
	case root.Snapshot.Plan.Missing:
		env.unplanned = fmt.Errorf("its plan fails: %s", root.Snapshot.Plan.Diagnostics.Errors())
	default:
		env.target = r.targetFor(environment.Root, root)
	}
	return env
}

// isCopyOf reports whether two targets have the same state. A root block may describe the same environment that
// is being repaired.
func (t *target) isCopyOf(other *target) bool {
	a, b := t.Snapshot, other.Snapshot
	return a.Dir == b.Dir && a.Workspace == b.Workspace && a.Backend.ID == b.Backend.ID
}

// otherEnvTrials returns a trial of the live edits in each environment that uses their files.
func (r *round) otherEnvTrials(jobs []*Job) []*trial {
	var trials []*trial
	live := lists.Set(liveJobs(jobs))
	for _, env := range r.otherEnvs {
		if edits := lists.Where(env.edits, func(k *task) bool { return live[k.job] }); len(edits) > 0 {
			trials = append(trials, &trial{target: env.target, tasks: edits})
		}
	}
	return trials
}

// ofOtherEnv reports whether the trial's steps belong to another root.
func (tr *trial) ofOtherEnv() bool { return len(tr.tasks) > 0 && tr.tasks[0].target != tr.target }

// newWork lists the changes of a plan that the root's current plan does not have.
func (t *target) newWork(plan *tfplan.Plan) []*tfplan.Change {
	return lists.Where(plan.Changes, func(change *tfplan.Change) bool { return isNewWork(t.Snapshot.Plan, change) })
}

func isNewWork(before *tfplan.Plan, change *tfplan.Change) bool {
	earlier := before.Change(change.Address)
	switch {
	case change.Address.Data, change.Action.Idle() && !change.Importing:
		return false
	case earlier == nil && change.Deposed == "":
		return !before.Failed()
	case change.Action.Destroys():
		return !destroys(before, change)
	case earlier == nil:
		return false
	case change.Importing && !earlier.Importing:
		return true
	}
	return slices.ContainsFunc(change.Diff(), func(d attr.Difference) bool {
		was := earlier.After().Get(d.Path...)
		return !was.HasUnknown() && !bytes.Equal(was.Reveal(), d.After.Reveal())
	})
}

func (t *target) reachesOthers(change *tfplan.Change) error {
	action := destruction(change)
	if change.Importing {
		action = "import " + nameOf(change)
	}
	return ErrReachesOthers.About(change.Address.String(),
		"the next plan of the root %s would then %s; make the edit by hand, "+
			"with a variable or a count that differs between the environments", t.name, action)
}

// verifyOtherEnvs plans again each environment that uses a file which the round has edited.
func (r *round) verifyOtherEnvs(ctx context.Context) {
	for _, env := range r.otherEnvs {
		edits := lists.Where(env.edits, func(k *task) bool { return k.job.Wrote() })
		if len(edits) == 0 {
			continue
		}
		if next := env.target.planAgain(ctx, edits); next != nil {
			for _, change := range env.target.newWork(next) {
				stopAll(jobsOf(edits), fmt.Errorf("its fix ran, but %w", env.target.reachesOthers(change)))
			}
		}
	}
}
