package executor

import (
	"context"
	"fmt"
	"slices"

	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
)

// prove plans what would follow the round, and refuses each job that would make that plan fail, or add a delete
// or a replacement to it. One job's fault can hide another's, so the other jobs are tried again without the
// refused job, until all remaining jobs pass.
func (r *round) prove(ctx context.Context, jobs []*Job) error {
	for {
		if !r.hasBegun() {
			r.reshareApplies(ctx, jobs)
		}
		live := liveJobs(jobs)
		stopInvalidEdits(live)
		var trials []*trial
		for _, t := range r.targets {
			trials, t.provesLate = append(trials, t.trials(live)...), false
		}
		trials = append(trials, r.otherEnvTrials(live)...)
		var judged []*trial
		for _, tr := range trials {
			if len(liveJobs(live)) < len(live) {
				break
			}
			tr.run(ctx)
			if !tr.postpone() {
				tr.judge(ctx)
				judged = append(judged, tr)
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if len(liveJobs(live)) < len(live) {
			continue
		}
		showNextPlans(live, judged)
		for _, job := range live {
			job.keepWithinLimit()
		}
		if len(liveJobs(live)) == len(live) {
			for _, tr := range judged {
				tr.accept()
			}
			return nil
		}
	}
}

// accept keeps a plan that has passed. The imports may apply that plan, and Verify compares it with the plan
// after the round.
func (tr *trial) accept() {
	tr.proofs = append(tr.proofs, tr)
	saved := tr.savedPlan(tr.plan, tr.applicable)
	for _, k := range tr.tasks {
		if len(k.imports.Objects) > 0 && !tr.replacing {
			k.saved = saved
		}
	}
}

// judge stops the jobs that the trial shows to be at fault.
func (tr *trial) judge(ctx context.Context) {
	if ctx.Err() != nil || tr.stopUnmetClaims() {
		return
	}
	search := &causeSearch{trial: tr, tried: map[string]*trial{}}
	faults := tr.faults()
	if len(faults) == 0 {
		faults = search.furtherChanges(ctx)
	}
	for _, f := range faults {
		if search.happensWithoutFixes(ctx, f) {
			continue
		}
		causes, alone := search.find(ctx, f)
		switch {
		case ctx.Err() != nil:
			return
		case len(causes) > 1:
			stopAll(causes,
				fmt.Errorf("together with the other fixes of this round, %w; run them one at a time", f.err))
		case !alone.stopUnmetClaims(): // an unmet claim gives a better reason for a failed import
			stopAll(causes, f.err)
		}
	}
}

// A fault is a problem in a trial's plan whose cause is not known yet.
type fault struct {
	err error
	// in reports whether a trial of fewer jobs has the same fault.
	in func(*trial) bool
	// change is the planned change, if the fault is one.
	change *tfplan.Change
}

func (tr *trial) faults() []fault {
	switch {
	case tr.err != nil:
		err := fmt.Errorf("the fix cannot be previewed: %w", tr.err)
		return []fault{{err: err, in: func(o *trial) bool { return o.err != nil }}}
	case tr.breaksPlan():
		err := ErrBreaksPlan.Errorf("%s would then fail: %s", tr.nextPlanName(), tr.plan.Diagnostics.Errors())
		return []fault{{err: err, in: (*trial).breaksPlan}}
	case tr.ofOtherEnv():
		return lists.Map(tr.newWork(tr.plan), func(change *tfplan.Change) fault {
			in := func(o *trial) bool {
				return o.err == nil && slices.ContainsFunc(o.newWork(o.plan), func(c *tfplan.Change) bool {
					return c.Address == change.Address
				})
			}
			return fault{tr.reachesOthers(change), in, change}
		})
	}
	return lists.Map(tr.undeclaredDestroys(tr.plan, tr.tasks, tr.consumers()...), func(change *tfplan.Change) fault {
		in := func(o *trial) bool { return o.err == nil && destroys(o.plan, change) }
		return fault{addsDestroy(change), in, change}
	})
}

// breaksPlan reports whether the trial's plan fails although the current plan does not.
func (tr *trial) breaksPlan() bool {
	if tr.err != nil || tr.replacing || slices.ContainsFunc(tr.tasks, func(k *task) bool { return k.mayFail }) {
		return false
	}
	before := tr.Snapshot.Plan
	return tr.plan.Failed() && !before.Failed() || tr.plan.Missing && !before.Missing
}

// stopUnmetClaims stops the jobs whose claims about their objects do not match the plan, and reports whether
// there were any.
func (tr *trial) stopUnmetClaims() bool {
	if tr.err != nil || tr.replacing || tr.ofOtherEnv() {
		return false
	}
	jobs := liveJobs(jobsOf(tr.tasks))
	tr.stopFailedImports()
	if len(liveJobs(jobs)) == len(jobs) && !tr.breaksPlan() {
		for _, k := range tr.tasks {
			if err := k.unmetClaim(tr.plan); err != nil {
				k.job.stop(err)
			}
		}
	}
	return len(liveJobs(jobs)) < len(jobs)
}

func (k *task) unmetClaim(plan *tfplan.Plan) error {
	for _, addr := range k.job.Fix.Needs {
		if change := plan.Change(addr); k.In() == fix.OwnRoot && change != nil && change.Action == tfplan.Create {
			return ErrNeedsOther.About(addr.String(),
				"the resource uses values from %s, which must be adopted first or in the same round", addr)
		}
	}
	if err := k.unsettled(plan); err != nil {
		return err
	}
	for _, addr := range k.protects {
		change := plan.ChangeOfStored(addr)
		if change == nil {
			return notReached(plan, addr)
		}
		if change.Action.Destroys() {
			return addsDestroy(change)
		}
	}
	if k.check != nil {
		return k.check(plan)
	}
	return nil
}

// stopFailedImports judges by the plan's list of imports. An import is missing if it failed or its dependency
// did. The imports that Terraform's errors name are stopped, and the others are tried again.
func (tr *trial) stopFailedImports() {
	errs := tr.plan.Diagnostics.Errors()
	importers := lists.Where(tr.tasks, func(k *task) bool { return len(k.imports.Objects) > 0 })
	missing, named := map[*Job]addrs.Address{}, false
	for _, k := range importers {
		for _, addr := range k.imports.Addresses() {
			if change := tr.plan.Change(addr); change != nil && change.Importing {
				continue
			}
			missing[k.job] = addr
			own := errs.Where(func(d tfdiags.Diagnostic) bool {
				return d.Address == addr || d.Mentions(`"`+addr.String()+`"`, fmt.Sprintf("%q", addr))
			})
			if len(own) > 0 {
				k.job.stop(ErrImportFails.About(addr.String(), "%s cannot be imported: %s", addr, own[0].Text()))
				named = true
			}
		}
	}
	// If every import is missing, as when a provider crashes, a causeSearch must find the job that is at fault.
	if named || len(missing) == len(importers) && len(jobsOf(tr.tasks)) > 1 {
		return
	}
	for job, addr := range missing {
		job.stop(ErrImportFails.About(addr.String(), "%s cannot be imported: %s", addr, errs))
	}
}
