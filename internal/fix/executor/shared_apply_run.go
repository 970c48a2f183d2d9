package executor

import (
	"context"
	"slices"

	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
)

// run applies the plan. If the plan is out of date, or has the changes of a stopped job, run plans again until
// it has a plan with only the remaining jobs.
func (s *sharedApply) run(ctx context.Context) {
	var shown []Change
	for _, k := range lists.Where(s.tasks, func(k *task) bool { return k.job.Refusal == nil }) {
		shown = append(shown, k.job.Changes...)
	}
	for live := liveTasks(s.tasks); len(live) > 0; live = liveTasks(s.tasks) {
		if len(live) == len(s.tasks) && s.canApply(s.saved) {
			s.perform(ctx, live, func() error { return s.apply(ctx) })
			return
		}
		s.replan(ctx, live, shown)
	}
}

// replan either makes a plan that can be applied, or stops at least one job.
func (s *sharedApply) replan(ctx context.Context, tasks []*task, shown []Change) {
	_, saved, err := s.joined(tasks).plan(ctx, s.target, terraform.Overlay{})
	if err == nil {
		err = saved.doesOnly(shown)
	}
	if err != nil {
		if concerned := s.concerned(tasks, saved, err); len(concerned) > 0 {
			tasks = concerned
		}
		stopAll(jobsOf(tasks), err)
		return
	}
	s.tasks, s.saved = tasks, saved
	s.round.recheck(ctx, jobsOf(tasks))
}

func (s *sharedApply) apply(ctx context.Context) error {
	err := s.Engine.Apply(ctx, s.saved.plan, nil)
	if err != nil {
		s.findMade(ctx)
	}
	return err
}

// findMade uses a new plan to find the tasks that a failed apply finished. Terraform continues with every
// object that does not depend on the one that failed.
func (s *sharedApply) findMade(ctx context.Context) {
	plan, err := s.speculate(ctx, s.joined(s.tasks).Request())
	if err != nil {
		return
	}
	pending := map[addrs.Address]bool{}
	for _, change := range plan.Active() {
		pending[change.Address] = true
	}
	for _, k := range s.tasks {
		s.made[k] = !slices.ContainsFunc(k.operation.(apply).Intents, func(intent fix.Intent) bool {
			return pending[intent.Address] || plan.Change(intent.Address) == nil
		})
	}
}
