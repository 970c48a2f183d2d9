package executor

import (
	"context"
	"errors"
	"slices"

	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/refusal"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// A sharedApply is one saved plan that makes the applies of several jobs, so that
// their number does not decide how many processes a round starts.
type sharedApply struct {
	*target
	tasks []*task
	// steps holds each task's step as its fix gave it.
	steps map[*task]apply
	saved *savedPlan
	// made holds the tasks that an apply carried out although it failed.
	made map[*task]bool
}

// shareApplies previews together the jobs that can share a plan. Those that it
// leaves out are previewed alone, which tells each its own reason for a refusal.
func (r *round) shareApplies(ctx context.Context, jobs []*Job) {
	type key struct {
		*target
		fix.Kind
	}
	candidates := tasksOf(lists.Where(liveJobs(jobs), (*Job).mayShareApply))
	for _, tasks := range lists.GroupBy(candidates, func(k *task) key { return key{k.target, r.entryKeyOf(k.job)} }) {
		shared := &sharedApply{target: tasks[0].target, steps: map[*task]apply{}, made: map[*task]bool{}}
		for _, k := range tasks {
			shared.steps[k] = k.operation.(apply)
		}
		shared.preview(ctx, tasks)
	}
}

// mayShareApply picks the jobs that are one plain apply. They need review already,
// so nothing that the plan shows can take one of them past its limit.
func (j *Job) mayShareApply() bool {
	step, ok := j.tasks[0].operation.(apply)
	return ok && j.Risk == fix.Review && j.Limit >= fix.Review && len(step.Request().Replace) == 0 &&
		!step.Upstream && !step.DestroyFirst && !step.ReplacesNothing && step.RetryOn == "" &&
		step.Override.Argument == ""
}

func (j *Job) sharedApply() *sharedApply { return j.tasks[0].shared }

func (k *task) wasApplied() bool { return k.shared != nil && k.shared.made[k] }

// joined returns one step with the intents of all the tasks.
func (s *sharedApply) joined(tasks []*task) (all apply) {
	for _, k := range tasks {
		all.Intents = append(all.Intents, s.steps[k].Intents...)
	}
	return all
}

func (s *sharedApply) preview(ctx context.Context, tasks []*task) {
	for len(tasks) > 1 && ctx.Err() == nil {
		joined := s.joined(tasks)
		widened, saved, err := joined.plan(ctx, s.target, terraform.Overlay{})
		if err == nil {
			s.tasks, s.saved = tasks, saved
			s.handOut(widened.Intents[len(joined.Intents):])
			return
		}
		rest := s.unconcerned(tasks, saved, err)
		if len(rest) == len(tasks) {
			return
		}
		tasks = rest
	}
}

// unconcerned drops the tasks that a refusal is about, and those that depend on what it is about.
func (s *sharedApply) unconcerned(tasks []*task, saved *savedPlan, err error) []*task {
	var blamed []addrs.Address
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		if addr, err := addrs.ParseAddress(refused.Subject); err == nil {
			blamed = append(blamed, addr)
		}
	}
	if saved != nil {
		for _, d := range saved.plan.Diagnostics.Errors() {
			blamed = append(blamed, d.Address)
		}
	}
	follows := s.Snapshot.DependsOn(blamed)
	causes := func(addrs.Address) bool { return false }
	if errors.Is(err, ErrCancelsReplace) {
		causes = s.Snapshot.Prerequisites(blamed)
	}
	return lists.Where(tasks, func(k *task) bool {
		return !slices.ContainsFunc(s.steps[k].Intents, func(intent fix.Intent) bool {
			return slices.Contains(blamed, intent.Address) || follows(intent.Address) || causes(intent.Address)
		})
	})
}

// handOut shows each job its part of the plan. A triggered replacement goes to a job
// that fires it, and what is nobody's own, such as a pending move, goes to the first.
func (s *sharedApply) handOut(triggered []fix.Intent) {
	owners, parts := map[addrs.Address]*task{}, map[*task]*tfplan.Plan{}
	for _, k := range s.tasks {
		k.shared, parts[k] = s, &tfplan.Plan{}
		for _, intent := range s.steps[k].Intents {
			owners[intent.Address] = k
		}
	}
	for _, intent := range triggered {
		k := s.tasks[max(0, slices.IndexFunc(s.tasks, func(k *task) bool { return s.fires(k, intent.Address) }))]
		step := k.operation.(apply)
		step.Intents = append(slices.Clip(step.Intents), intent)
		k.operation, k.mayDestroy, owners[intent.Address] = step, step.Request().Replace, k
		k.job.Commands = k.job.masker.MaskAll(k.commands())
		k.job.raise(carriedDoubts([]fix.Intent{intent})...)
	}
	partOf := func(addr addrs.Address) *tfplan.Plan {
		if owner := owners[addr]; owner != nil {
			return parts[owner]
		}
		return parts[s.tasks[0]]
	}
	for _, change := range s.saved.plan.Changes {
		part := partOf(change.Address)
		part.Changes = append(part.Changes, change)
	}
	for _, invocation := range s.saved.plan.Invocations {
		part := partOf(invocation.Trigger)
		part.Invocations = append(part.Invocations, invocation)
	}
	for _, k := range s.tasks {
		part := &savedPlan{plan: parts[k], changes: s.round.describeAll(parts[k].Changes)}
		s.addRuns(part)
		k.job.Changes = append(k.job.Changes, part.changes...)
		k.job.raise(slices.Concat(pendingMoves(part.plan), part.doubts)...)
	}
}

// fires reports whether a task's changes may trigger the replacement of an instance.
func (s *sharedApply) fires(k *task, instance addrs.Address) bool {
	own := &tfplan.Plan{}
	for _, intent := range s.steps[k].Intents {
		if change := s.saved.plan.Change(intent.Address); change != nil {
			own.Changes = append(own.Changes, change)
		}
	}
	return slices.ContainsFunc(s.mayBeTriggered(own), func(addr addrs.Address) bool { return names(addr, instance) })
}

func (s *sharedApply) run(ctx context.Context) {
	live := liveTasks(s.tasks)
	if len(live) < len(s.tasks) {
		s.saved.applicable = false // it holds the changes of a job that has been stopped
		// What only a refused job showed, such as a replacement that another job triggers too, was not approved.
		s.saved.changes = nil
		for _, k := range s.tasks {
			if k.job.Refusal == nil {
				s.saved.changes = append(s.saved.changes, k.job.Changes...)
			}
		}
	}
	s.perform(ctx, live, func() error {
		err := s.applyAsPreviewed(ctx, s.saved, func() (*savedPlan, error) { return s.replan(ctx, live) })
		if err != nil && !changedNothing(err) {
			s.findMade(ctx, live)
		}
		return err
	})
}

func (s *sharedApply) replan(ctx context.Context, tasks []*task) (*savedPlan, error) {
	_, saved, err := s.joined(tasks).plan(ctx, s.target, terraform.Overlay{})
	if err != nil {
		return nil, err
	}
	objections := s.round.Recheck(ctx, jobsOf(tasks))
	for _, k := range tasks {
		if err := objections[k.job]; err != nil {
			return nil, err
		}
	}
	return saved, nil
}

// findMade asks a new plan which tasks a failed apply got done. Terraform goes on
// with every object that does not depend on the one that failed.
func (s *sharedApply) findMade(ctx context.Context, tasks []*task) {
	plan, err := s.speculate(ctx, s.joined(tasks).Request())
	if err != nil {
		return
	}
	pending := map[addrs.Address]bool{}
	for _, change := range plan.Active() {
		pending[change.Address] = true
	}
	for _, k := range tasks {
		s.made[k] = !slices.ContainsFunc(k.operation.(apply).Intents, func(intent fix.Intent) bool {
			return pending[intent.Address] || plan.Change(intent.Address) == nil
		})
	}
}
