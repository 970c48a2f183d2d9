package executor

import (
	"context"
	"fmt"
	"slices"
	"sort"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfplan"
)

// A causeSearch finds the jobs that cause a trial's faults, by planning with fewer jobs. The searches for all
// the faults share their plans.
type causeSearch struct {
	*trial
	tried     map[string]*trial
	unchanged *trial // a trial with no steps
}

// happensWithoutFixes reports whether a copy of the root has the fault even with no fix, as when a resource
// uses abspath(path.root). If so, it also handles the fault, since no search can find a job that causes it.
func (s *causeSearch) happensWithoutFixes(ctx context.Context, f fault) bool {
	if s.replacing || !slices.ContainsFunc(s.tasks, changesOverlay) {
		return false
	}
	if s.unchanged == nil {
		s.unchanged = &trial{target: s.target}
		s.unchanged.run(ctx)
	}
	switch {
	case !f.in(s.unchanged):
		return false
	case f.change == nil:
		stopAll(jobsOf(lists.Where(s.tasks, changesOverlay)),
			fmt.Errorf("a temporary copy of the root cannot be planned even without the fix: %w", f.err))
	case slices.Equal(changedPaths(f.change), changedPaths(counterpart(s.unchanged.plan, f.change))):
		s.unclear = append(s.unclear, f.change.Address)
	default:
		stopAll(jobsOf(lists.Where(s.tasks, changesOverlay)), f.err)
	}
	return true
}

func changedPaths(change *tfplan.Change) []string {
	return lists.Map(change.Diff(), func(d attr.Difference) string { return d.Path.String() })
}

// find returns a minimal set of jobs that still has the fault, and their trial.
//
// The last job of the shortest prefix that has the fault is one cause. The search keeps that job and continues
// among the jobs before it, until the kept jobs alone have the fault. The number of plans for each cause grows
// with the logarithm of the number of jobs.
func (s *causeSearch) find(ctx context.Context, f fault) ([]*Job, *trial) {
	suspects := jobsOf(s.tasks)
	var causes []*Job
	for len(suspects) > 0 {
		// All the suspects together are known to have the fault, so that combination is not planned again.
		last := sort.Search(len(suspects)-1, func(i int) bool {
			return f.in(s.try(ctx, slices.Concat(suspects[:i+1], causes)))
		})
		suspects, causes = suspects[:last], slices.Insert(causes, 0, suspects[last])
		if len(suspects) > 0 && f.in(s.try(ctx, causes)) {
			break
		}
	}
	return causes, s.try(ctx, causes)
}

func (s *causeSearch) try(ctx context.Context, jobs []*Job) *trial {
	chosen := lists.Set(jobs)
	tasks := lists.Where(s.tasks, func(k *task) bool { return chosen[k.job] })
	if len(tasks) == len(s.tasks) {
		return s.trial
	}
	key := fmt.Sprint(lists.Map(s.tasks, func(k *task) bool { return chosen[k.job] }))
	if s.tried[key] == nil {
		fewer := &trial{target: s.target, tasks: tasks, replacing: s.replacing && len(forcedBy(tasks)) > 0}
		if fewer.replacing || slices.ContainsFunc(tasks, changesOverlay) || len(importsOf(tasks).Objects) > 0 {
			fewer.run(ctx)
		} else {
			fewer.plan = s.Snapshot.Plan
		}
		s.tried[key] = fewer
	}
	return s.tried[key]
}
