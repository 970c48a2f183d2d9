package executor

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// A trial is the steps in one root that one speculative plan tries together.
//
// A round has one trial in each root, with two exceptions that no single plan can express. Imports that need
// different environments are tried in separate plans. And the plan of a forced replacement, which includes all
// the other jobs, targets only the resources that use the replaced values, since a provider that uses those
// values would have no credentials. A job is never split, since a forget without its import would show harm
// that the whole job does not do.
type trial struct {
	*target
	tasks []*task
	// replacing is set for the trial of forced replacements.
	replacing bool

	plan *tfplan.Plan
	err  error // why there is no plan
	// applicable is set if the plan was made from the real files and state.
	applicable bool
	// unclear lists the objects that any copy of the root would replace, with or without the steps.
	unclear []addrs.Address
}

// trials splits the live jobs' steps in this root.
func (t *target) trials(jobs []*Job) []*trial {
	var common, replacing, importing []*Job
	for _, job := range liveJobs(jobs) {
		switch own := t.tasksOf([]*Job{job}); {
		case len(forcedBy(own)) > 0:
			replacing = append(replacing, job)
			// A replacement that is only triggered invalidates no credentials, so the job's edits are tried in
			// full.
			if step, ok := job.Fix.Steps[len(job.tasks)-1].(fix.Apply); ok && len(step.Request().Replace) == 0 &&
				slices.ContainsFunc(own, changesOverlay) {
				common = append(common, job)
			}
		case len(importsOf(own).Objects) > 0:
			importing = append(importing, job)
		default:
			common = append(common, job)
		}
	}
	with := func(more []*Job) *trial {
		return &trial{target: t, tasks: t.tasksOf(lists.Distinct(slices.Concat(common, more)))}
	}
	environment := func(j *Job) string { return fmt.Sprintf("%q", importsOf(t.tasksOf([]*Job{j})).Env) }
	trials := lists.Map(lists.GroupBy(importing, environment), with)
	if len(trials) == 0 && slices.ContainsFunc(t.tasksOf(common), changesOverlay) {
		trials = append(trials, with(nil))
	}
	plain := lists.Where(importing, func(j *Job) bool { return len(importsOf(t.tasksOf([]*Job{j})).Env) == 0 })
	if last := with(slices.Concat(plain, replacing)); len(last.consumers()) > 0 {
		last.replacing = true
		trials = append(trials, last)
	}
	return trials
}

func changesOverlay(k *task) bool { return is[fileEdit](k) || is[stateEdit](k) || k.state != nil }

func forcedBy(tasks []*task) []addrs.Address {
	var forced []addrs.Address
	for _, k := range tasks {
		if step, ok := k.operation.(apply); ok {
			forced = append(forced, step.Request().Replace...)
		}
	}
	return forced
}

func importsOf(tasks []*task) (all fix.Import) {
	for _, k := range tasks {
		if len(k.imports.Objects) > 0 {
			all.Objects, all.Env = append(all.Objects, k.imports.Objects...), k.imports.Env
		}
	}
	return all
}

// consumers lists the resources that use values of the objects that the steps force to be replaced.
func (tr *trial) consumers() []addrs.Address {
	if forced := forcedBy(tr.tasks); len(forced) > 0 {
		return tr.Snapshot.Consumers(forced)
	}
	return nil
}

// run makes the trial's plan.
func (tr *trial) run(ctx context.Context) {
	imports := importsOf(tr.tasks)
	request := terraform.PlanRequest{Env: imports.Env, Reuse: tr.earlierRefresh()}
	request.Install = slices.ContainsFunc(tr.tasks, func(k *task) bool { return k.installs })
	request.Overlay, tr.err = tr.overlay(ctx, tr.tasks)
	if tr.err != nil {
		return
	}
	switch {
	case tr.replacing:
		request.Replace = forcedBy(tr.tasks)
		request.Targets = slices.Concat(request.Replace, tr.consumers(), imports.Addresses())
	case len(tr.tasks) == 0:
		request.Overlay.Append("tfrepair_unchanged.tf", "\n")
	case !slices.ContainsFunc(tr.tasks, changesOverlay):
		// An import only makes unknown values known, so the only replacement that it can add is that of the
		// imported object.
		request.Targets = imports.Addresses()
		tr.applicable = tr.Snapshot.Engine.HasImportBlocks()
	}
	tr.plan, tr.err = tr.speculate(ctx, request, imports.Objects...)
}

// overlay returns the root as the steps that have not run yet would leave it.
func (t *target) overlay(ctx context.Context, tasks []*task) (overlay terraform.Overlay, err error) {
	overlay.Files = map[string][]byte{}
	for _, edits := range byFile(tasks) {
		file := edits[0].effect().file
		content, err := edits[0].target.files.read(file)
		if err != nil {
			return overlay, err
		}
		if edits[0].target != t {
			file = edits[0].target.Snapshot.Original(file)
		}
		overlay.Files[file], err = rewriteAll(ctx, content, edits)
		if err != nil {
			return overlay, err
		}
	}
	for _, k := range tasks {
		overlay.State = cmp.Or(k.state, overlay.State)
	}
	if edits := lists.Where(tasks, is[stateEdit]); len(edits) > 0 {
		overlay.State, err = t.editedState(edits)
	}
	return overlay, err
}
