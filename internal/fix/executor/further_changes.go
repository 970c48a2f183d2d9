package executor

import (
	"context"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

// furtherChanges finds the changes that the next plan gains from fixes that promise to change nothing else. A
// change does not count if the plan gains it from the other fixes alone.
func (s *causeSearch) furtherChanges(ctx context.Context) []fault {
	jobs := jobsOf(s.tasks)
	others := lists.Where(jobs, func(j *Job) bool { return !j.Fix.ChangesNothingElse })
	if len(others) == len(jobs) || s.replacing || s.ofOtherEnv() {
		return nil
	}
	settled := lists.Set(lists.Map(jobs, func(j *Job) addrs.Address { return j.Fix.Settles.Address }))
	var faults []fault
	for _, change := range s.plan.Active() {
		in := func(o *trial) bool {
			return o.err == nil && gains(s.Snapshot.Plan, o.plan.Change(change.Address), settled[change.Address])
		}
		if in(s.trial) && !in(s.try(ctx, others)) {
			faults = append(faults, fault{changesMore(change), in, change})
		}
	}
	return faults
}

// gains reports whether a change is a create or an update that the earlier plan did not have. In an object that
// a fix edits, list items shift, so only an attribute that had no diff counts.
func gains(before *tfplan.Plan, change *tfplan.Change, isEdited bool) bool {
	if change == nil || change.Action.Destroys() || change.Importing || !isNewWork(before, change) {
		return false
	}
	earlier := before.Change(change.Address)
	if !isEdited || earlier == nil {
		return true
	}
	return slices.ContainsFunc(change.Diff(), func(d attr.Difference) bool {
		return len(d.Path) > 0 && !d.After.HasUnknown() &&
			attr.Loose.Match(earlier.Before().Get(d.Path[0]), earlier.After().Get(d.Path[0]))
	})
}

func changesMore(change *tfplan.Change) error {
	what := change.Address.String()
	if paths := changedPaths(change); change.Action == tfplan.Update && len(paths) > 0 {
		what += " (" + words.Few(paths, maxNamed) + ")"
	}
	return ErrChangesMore.About(change.Address.String(),
		"the next plan would then also %s %s; if you want that too, make the edit by hand", change.Action, what)
}
