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

// A culpritSearch finds the jobs behind a trial's faults by trying fewer of them.
// Its plans are shared among the faults.
type culpritSearch struct {
	*trial
	tried     map[string]*trial
	unchanged *trial // of no steps
}

// predates deals with a fault that a copy of the root has even with no fix in it,
// as when a resource uses abspath(path.root). No job is then the culprit.
func (s *culpritSearch) predates(ctx context.Context, f fault) bool {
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

// find returns a least set of jobs that still has the fault, and their trial.
//
// The shortest run of jobs that has it ends in a culprit. That one is kept, and
// the search goes on among the jobs before it, until the kept ones are enough.
// Each culprit costs a number of plans that grows with the logarithm of the jobs.
func (s *culpritSearch) find(ctx context.Context, f fault) ([]*Job, *trial) {
	suspects := jobsOf(s.tasks)
	var culprits []*Job
	for len(suspects) > 0 {
		// All of them together are known to have it, so that is not tried again.
		last := sort.Search(len(suspects)-1, func(i int) bool {
			return f.in(s.try(ctx, slices.Concat(suspects[:i+1], culprits)))
		})
		suspects, culprits = suspects[:last], slices.Insert(culprits, 0, suspects[last])
		if len(suspects) > 0 && f.in(s.try(ctx, culprits)) {
			break
		}
	}
	return culprits, s.try(ctx, culprits)
}

func (s *culpritSearch) try(ctx context.Context, jobs []*Job) *trial {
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
