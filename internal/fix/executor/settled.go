package executor

import (
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

// unsettled refuses an edit if the proof still has the diff that the edit should remove. For an apply, no plan
// can show that in advance.
func (k *task) unsettled(plan *tfplan.Plan) error {
	diff := k.job.Fix.Settles
	if k.job.applies() || k.In() != fix.OwnRoot {
		return nil
	}
	if what := remainsOf(diff, plan); what != "" {
		return ErrDiffReturns.About(diff.Address.String(), "the next plan would still %s", what)
	}
	return nil
}

// remainsOf describes the part of a diff that a plan still has, or returns "".
func remainsOf(diff fix.Diff, plan *tfplan.Plan) string {
	change := plan.Change(diff.Address)
	switch {
	case change == nil || change.Action.Idle():
		return ""
	case change.Action == tfplan.Create:
		return "create " + diff.Address.String()
	}
	paths := lists.Where(diff.Paths, func(path attr.Path) bool {
		before, after := change.Before().Get(path...), change.After().Get(path...)
		return !(attr.AllowEmpty | attr.AllowZero | attr.AllowUnknown).Match(after, before)
	})
	if len(paths) == 0 {
		return ""
	}
	return "change " + words.Few(words.Of(paths), maxNamed) + " of " + diff.Address.String()
}

// verifySettled fails each job whose diff is back in the plan that follows the round, at the same object or at
// another object.
func (t *target) verifySettled(next *tfplan.Plan, jobs []*Job) {
	jobs = lists.Where(liveJobs(jobs), func(j *Job) bool { return !j.Fix.Settles.Address.IsZero() })
	for _, job := range jobs {
		diff := job.Fix.Settles
		if what := remainsOf(diff, next); what != "" {
			job.stop(ErrDiffReturns.About(diff.Address.String(),
				"its fix ran, but the next plan would %s again, so no apply removes this diff", what))
		}
	}
	for _, outside := range next.Drift {
		before, now := t.Snapshot.Plan.Change(outside.Address), next.Change(outside.Address)
		if before == nil || now == nil || !before.Action.Idle() || now.Action.Idle() {
			continue
		}
		for _, job := range t.likelyCauses(outside, lists.Where(jobs, (*Job).applies)) {
			job.stop(ErrDiffReturns.About(outside.Address.String(),
				"its fix ran, but it has moved the diff to %s: the two resources set the same thing, "+
					"and each apply undoes the previous apply", outside.Address))
		}
	}
}

// likelyCauses returns the jobs that may have made an object drift during the round. Either the job's object or
// the drifted object depends on the other, or the drifted object contains the ID or the name of the job's
// object.
func (t *target) likelyCauses(outside *tfplan.Change, jobs []*Job) []*Job {
	other := []addrs.Address{outside.Address}
	follows, precedes := t.Snapshot.DependsOn(other), t.Snapshot.Prerequisites(other)
	held := lists.Set(outside.Before().Strings())
	return lists.Where(jobs, func(job *Job) bool {
		addr := job.Fix.Settles.Address
		change := t.Snapshot.Plan.Change(addr)
		isNamed := func(key string) bool {
			name := strings.TrimSpace(change.Before().Get(key).Text())
			return name != "" && held[name]
		}
		return follows(addr) || precedes(addr) || change != nil && slices.ContainsFunc([]string{"id", "name"}, isNamed)
	})
}
