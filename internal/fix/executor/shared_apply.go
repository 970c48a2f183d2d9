package executor

import (
	"context"
	"errors"
	"slices"

	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/refusal"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// A sharedApply is one saved plan that makes the applies of several jobs, so that a round does not start more
// processes for more jobs.
type sharedApply struct {
	*target
	// tasks are the steps whose changes are in the plan.
	tasks []*task
	saved *savedPlan
	// alone holds each task as it was before it got its part of the plan.
	alone map[*task]unshared
	// made holds the tasks whose changes were made although the apply failed.
	made map[*task]bool
}

// An unshared is an apply as its fix gave it, with the changes and notes that its job had before the plan was
// shared.
type unshared struct {
	step    apply
	changes []Change
	notes   []string
}

// shareApplies previews together the jobs that can share a plan. The other jobs are previewed separately, so
// that each refused job gets its own reason.
func (r *round) shareApplies(ctx context.Context, jobs []*Job) {
	type key struct {
		*target
		fix.Kind
	}
	candidates := lists.Where(liveJobs(jobs), (*Job).mayShareApply)
	for _, job := range candidates {
		previewTasks(ctx, job.lastTask().earlier())
	}
	applies := lists.Map(liveJobs(candidates), (*Job).lastTask)
	for _, tasks := range lists.GroupBy(applies, func(k *task) key { return key{k.target, k.job.Fix.Kind} }) {
		shared := &sharedApply{target: tasks[0].target, alone: map[*task]unshared{}, made: map[*task]bool{}}
		for _, k := range tasks {
			shared.alone[k] = unshared{k.operation.(apply), slices.Clip(k.job.Changes), slices.Clip(k.job.Notes)}
		}
		shared.preview(ctx, tasks)
	}
}

// reshareApplies previews again the applies that shared a plan with a job that has been refused since. The
// refused job may have been the only one to show a change that the other jobs also make.
func (r *round) reshareApplies(ctx context.Context, jobs []*Job) {
	for _, together := range lists.GroupBy(liveJobs(jobs), (*Job).sharedApply) {
		s := together[0].sharedApply()
		if s == nil || len(together) == len(s.tasks) {
			continue
		}
		live := liveTasks(s.tasks)
		for _, k := range live {
			before := s.alone[k]
			k.shared, k.previewed, k.job.Changes, k.job.Notes = nil, false, before.changes, before.notes
			k.replaceApply(before.step)
		}
		s.preview(ctx, live)
		for _, job := range together {
			r.previewSteps(ctx, job)
		}
	}
}

// mayShareApply picks the jobs that end in a plain apply. They need review already, so nothing that the plan
// shows can raise their risk above their limit.
func (j *Job) mayShareApply() bool {
	step, ok := j.lastTask().operation.(apply)
	return ok && j.Risk >= fix.Review && j.Limit >= j.Risk && len(step.Request().Replace) == 0 &&
		!step.Upstream && !step.DestroyFirst && !step.ReplacesNothing && step.RetryOn == "" &&
		step.Override.Argument == ""
}

func (j *Job) lastTask() *task { return j.tasks[len(j.tasks)-1] }

func (j *Job) sharedApply() *sharedApply { return j.lastTask().shared }

func (k *task) wasApplied() bool { return k.shared != nil && k.shared.made[k] }

// joined returns one step with the intents of all the tasks.
func (s *sharedApply) joined(tasks []*task) (all apply) {
	for _, k := range tasks {
		all.Intents = append(all.Intents, s.alone[k].step.Intents...)
	}
	return all
}

func (s *sharedApply) preview(ctx context.Context, tasks []*task) {
	for len(tasks) > 1 && ctx.Err() == nil {
		overlay, err := s.overlay(ctx, tasksOf(jobsOf(tasks)))
		if err != nil {
			return // the proof finds the edits that do not fit together
		}
		joined := s.joined(tasks)
		widened, saved, err := joined.plan(ctx, s.target, overlay)
		if err == nil {
			s.tasks, s.saved = tasks, saved
			s.distribute(widened.Intents[len(joined.Intents):])
			return
		}
		concerned := lists.Set(s.concerned(tasks, saved, err))
		if len(concerned) == 0 {
			return
		}
		tasks = lists.Where(tasks, func(k *task) bool { return !concerned[k] })
	}
}

// concerned picks the tasks that a refusal is about, and the tasks that depend on the refused object or trigger
// its replacement.
func (s *sharedApply) concerned(tasks []*task, saved *savedPlan, err error) []*task {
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
	isBlamed, follows := lists.Set(blamed), s.Snapshot.DependsOn(blamed)
	targeting := func(k *task, is func(addrs.Address) bool) bool {
		return slices.ContainsFunc(s.alone[k].step.Request().Targets, is)
	}
	concerned := lists.Where(tasks, func(k *task) bool {
		return targeting(k, func(addr addrs.Address) bool { return isBlamed[addr] || follows(addr) }) ||
			len(blamed) > 0 && s.fires(k, s.Snapshot.Plan, blamed[0])
	})
	if len(concerned) == 0 && errors.Is(err, ErrCancelsReplace) { // one trigger has fired another
		causes := s.Snapshot.Prerequisites(blamed)
		return lists.Where(tasks, func(k *task) bool { return targeting(k, causes) })
	}
	return concerned
}

// distribute shows each job its part of the plan. A triggered replacement goes to a job that fires it, and a
// change that belongs to no job, such as a pending move, goes to the first job.
func (s *sharedApply) distribute(triggered []fix.Intent) {
	owners, parts := map[addrs.Address]*task{}, map[*task]*tfplan.Plan{}
	for _, k := range s.tasks {
		k.shared, k.previewed, parts[k] = s, true, &tfplan.Plan{}
		for _, intent := range s.alone[k].step.Intents {
			owners[intent.Address] = k
		}
	}
	for _, intent := range triggered {
		fires := func(k *task) bool { return s.fires(k, s.saved.plan, intent.Address) }
		k := s.tasks[max(0, slices.IndexFunc(s.tasks, fires))]
		step := k.operation.(apply)
		step.Intents = append(slices.Clip(step.Intents), intent)
		k.replaceApply(step)
		k.job.raise(reasonsForTriggered([]fix.Intent{intent})...)
		owners[intent.Address] = k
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
		s.addActionsAndProvisioners(part)
		k.job.Changes = append(k.job.Changes, part.changes...)
		k.job.raise(slices.Concat(pendingMoves(part.plan), part.reviewReasons)...)
	}
}

// fires reports whether a task's planned changes may trigger the replacement of an instance.
func (s *sharedApply) fires(k *task, plan *tfplan.Plan, instance addrs.Address) bool {
	own := &tfplan.Plan{}
	for _, intent := range k.operation.(apply).Intents {
		if change := plan.Change(intent.Address); change != nil && intent.Address != instance {
			own.Changes = append(own.Changes, change)
		}
	}
	return slices.ContainsFunc(s.mayBeTriggered(own), func(addr addrs.Address) bool { return names(addr, instance) })
}
