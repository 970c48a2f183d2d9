package fix

import (
	"fmt"
	"slices"
)

// A batch is a step that stands for the steps at some indexes of a list.
type batch struct {
	step    Step
	members []int
}

// batches merges the steps that can be, and keeps the order of first appearance.
func batches(steps []Step) []batch {
	var all []batch
next:
	for i, step := range steps {
		for j, earlier := range all {
			if first, ok := earlier.step.(mergeable); ok {
				if both, ok := first.merge(step); ok {
					all[j] = batch{both, append(earlier.members, i)}
					continue next
				}
			}
		}
		all = append(all, batch{step, []int{i}})
	}
	return all
}

// units groups jobs into repairs, each with one backup and one journal entry:
// the jobs of one kind, except that all that end in an import go together.
func units(jobs []*Job) [][]*Job {
	var keys []string
	var all [][]*Job
	for _, job := range jobs {
		key := string(job.Fix.Kind)
		if step, ok := job.last().(Import); ok {
			key = fmt.Sprintf("import with %q", step.Env)
		}
		i := slices.Index(keys, key)
		if i < 0 {
			i, keys, all = len(keys), append(keys, key), append(all, nil)
		}
		all[i] = append(all[i], job)
	}
	return all
}

func (j *Job) last() Step { return j.Fix.Steps[len(j.Fix.Steps)-1] }

func (j *Job) has(test func(effect) bool) bool {
	return slices.ContainsFunc(j.Fix.Steps, func(s Step) bool { return test(s.effect()) })
}

func writesState(e effect) bool { return e.state }
