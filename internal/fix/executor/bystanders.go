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

// A bystander is another environment that an edited file serves. No step writes to
// it, and so the edits must leave its plan with nothing new to do.
type bystander struct {
	fix.Environment
	// target is nil if it cannot be planned, and unplanned then says why.
	target    *target
	unplanned error
	edits     []*task
	reached   map[*task]bool
}

var errNoRootBlock = errors.New("no root block says how")

// findBystanders names, in a job's preview, the environments that its edits reach.
func (r *round) findBystanders(ctx context.Context, job *Job) {
	if r.ServedBy == nil || r.undoes != nil {
		return
	}
	for _, k := range lists.Where(job.tasks, func(k *task) bool { return is[edit](k) && k.In() == fix.OwnRoot }) {
		file := k.effect().file
		for _, environment := range r.ServedBy(ctx, file) {
			switch b := r.bystander(ctx, environment); {
			case b.target == nil:
				job.note(fmt.Sprintf("%s also serves %s, which was not planned: %s.", file, b.Name, b.unplanned))
			case !b.target.isCopyOf(k.target):
				job.note(fmt.Sprintf("%s also serves %s, which was planned with the edit.", file, b.Name))
				if !b.reached[k] { // a job whose shared apply has changed is previewed again
					b.edits, b.reached[k] = append(b.edits, k), true
				}
			}
		}
	}
}

// bystander plans an environment as it is, the first time that it is asked for.
func (r *round) bystander(ctx context.Context, environment fix.Environment) *bystander {
	if i := slices.IndexFunc(r.bystanders, func(b *bystander) bool { return b.Environment == environment }); i >= 0 {
		return r.bystanders[i]
	}
	b := &bystander{Environment: environment, unplanned: errNoRootBlock, reached: map[*task]bool{}}
	r.bystanders = append(r.bystanders, b)
	if environment.Root == fix.OwnRoot {
		return b
	}
	switch root, err := r.Neighbour(ctx, environment.Root); {
	case err != nil:
		b.unplanned = err
	case root.Snapshot.Plan.Missing:
		b.unplanned = fmt.Errorf("its plan fails: %s", root.Snapshot.Plan.Diagnostics.Errors())
	default:
		b.target = r.targetFor(environment.Root, root)
	}
	return b
}

// isCopyOf reports whether two targets are one state. A root block may describe the
// very environment that is being repaired.
func (t *target) isCopyOf(other *target) bool {
	a, b := t.Snapshot, other.Snapshot
	return a.Dir == b.Dir && a.Workspace == b.Workspace && a.Backend.ID == b.Backend.ID
}

// bystanderTrials returns a trial of the live edits in each environment that they reach.
func (r *round) bystanderTrials(jobs []*Job) []*trial {
	var trials []*trial
	live := lists.Set(liveJobs(jobs))
	for _, b := range r.bystanders {
		if edits := lists.Where(b.edits, func(k *task) bool { return live[k.job] }); len(edits) > 0 {
			trials = append(trials, &trial{target: b.target, tasks: edits})
		}
	}
	return trials
}

// ofBystander reports whether the trial's steps are another root's.
func (tr *trial) ofBystander() bool { return len(tr.tasks) > 0 && tr.tasks[0].target != tr.target }

// newWork lists what a plan would do that the root's present one would not.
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
			"with a variable or a count that tells the environments apart", t.name, action)
}

// verifyBystanders plans each environment that a written edit reaches once more.
func (r *round) verifyBystanders(ctx context.Context) {
	for _, b := range r.bystanders {
		edits := lists.Where(b.edits, func(k *task) bool { return k.job.Wrote() })
		if len(edits) == 0 {
			continue
		}
		if next := b.target.planAgain(ctx, edits); next != nil {
			for _, change := range b.target.newWork(next) {
				stopAll(jobsOf(edits), fmt.Errorf("its fix ran, but %w", b.target.reachesOthers(change)))
			}
		}
	}
}
