package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
)

// A whatIf is the part of a fix that can be tried out in a shadow, to see the
// plan that would come after it.
type whatIf struct {
	edits   []Edit
	forgets []addrs.Address
	moves   []hcledit.Block
	imports Import
	// protected objects must survive the next plan; replaced ones need not.
	protected, replaced []addrs.Address
	// blind is set once a step has changed a service, which no shadow can show.
	blind bool
}

func (w *whatIf) add(step Import) {
	w.imports = Import{append(w.imports.Objects, step.Objects...), step.Env}
	w.protected = append(w.protected, step.addresses()...)
}

// onlyImports reports whether the shadow differs from the root in nothing else.
func (w *whatIf) onlyImports() bool { return len(w.edits)+len(w.forgets)+len(w.moves) == 0 }

func (w *whatIf) shadow(x *Executor) (shadow terraform.Overlay, err error) {
	steps := make([]Step, len(w.edits))
	for i, edit := range w.edits {
		steps[i] = edit
	}
	shadow.Files = map[string][]byte{}
	for _, batch := range batches(steps) {
		edit := batch.step.(Edit) // merging edits gives an edit
		content, err := x.files.read(edit.File)
		if err != nil {
			return shadow, err
		}
		if shadow.Files[edit.File], err = edit.apply(content); err != nil {
			return shadow, err
		}
	}
	if len(w.forgets) > 0 {
		if shadow.State, err = x.state.Without(w.forgets...); err != nil {
			return shadow, err
		}
	}
	if len(w.moves) > 0 && !x.Snapshot.Engine.HasMovedBlocks() {
		return shadow, errors.New("previewing a move needs Terraform 1.1 or later")
	}
	return shadow, shadow.Declare(w.moves...)
}

// foresee plans what would follow the jobs, all at once, and stops each one that
// would fail or add a delete or a replacement. One job's fault can hide
// another's, so the rest are tried again without it. A fault that points at no
// job is found by halving.
func (x *Executor) foresee(ctx context.Context, jobs []*Job) error {
	jobs = slices.DeleteFunc(liveJobs(jobs), func(j *Job) bool { return j.whatIf.onlyImports() && len(j.whatIf.imports.Objects) == 0 })
	if len(jobs) == 0 {
		return nil
	}
	next, fault := x.planAfter(ctx, jobs)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if fault == nil {
		fault = x.judge(next.plan, jobs)
	}
	switch {
	case len(liveJobs(jobs)) < len(jobs):
		return x.foresee(ctx, jobs)
	case fault != nil && len(jobs) > 1:
		if err := errors.Join(x.foresee(ctx, jobs[:len(jobs)/2]), x.foresee(ctx, jobs[len(jobs)/2:])); err != nil {
			return err
		}
		if len(liveJobs(jobs)) < len(jobs) {
			return x.foresee(ctx, jobs)
		}
		x.stopAll(jobs, fmt.Errorf("together with the other fixes of this round, %w; run them one at a time", fault))
	case fault != nil:
		jobs[0].stop(x, fault)
	default:
		x.expose(next, jobs)
	}
	return nil
}

func (x *Executor) planAfter(ctx context.Context, jobs []*Job) (*savedPlan, error) {
	var all whatIf
	for _, job := range jobs {
		all.edits = append(all.edits, job.whatIf.edits...)
		all.forgets = append(all.forgets, job.whatIf.forgets...)
		all.moves = append(all.moves, job.whatIf.moves...)
		if len(job.whatIf.imports.Objects) > 0 {
			all.add(job.whatIf.imports)
		}
	}
	shadow, err := all.shadow(x)
	if err != nil {
		return nil, err
	}
	request := terraform.PlanRequest{Overlay: shadow, Env: all.imports.Env}
	if all.onlyImports() {
		// An import only makes unknown values known, so it can add a replacement
		// to nothing but its own object.
		request.Targets = all.imports.addresses()
	}
	plan, err := x.speculate(ctx, request, all.imports.Objects...)
	if err != nil {
		return nil, fmt.Errorf("it cannot be previewed: %w", err)
	}
	return new(x.saved(plan, all.onlyImports() && x.Snapshot.Engine.HasImportBlocks())), nil
}

// judge stops the jobs that the plan shows to be at fault, and returns any fault
// that it cannot lay on one of them.
func (x *Executor) judge(plan *tfplan.Plan, jobs []*Job) error {
	if x.stopFailedImports(plan, jobs) {
		return nil
	}
	before := x.Snapshot.Plan
	if plan.Failed() && !before.Failed() || plan.Missing && !before.Missing {
		return fmt.Errorf("the next plan would then fail: %s", plan.Diagnostics.Errors())
	}
	var replaced []addrs.Address
	for _, job := range jobs {
		replaced = append(replaced, job.whatIf.replaced...)
		if i := slices.IndexFunc(job.Fix.Needs, func(a addrs.Address) bool { return creates(plan, a) }); i >= 0 {
			job.stop(x, fmt.Errorf("it takes values from %s, which must be adopted first or with it", job.Fix.Needs[i]))
			continue
		}
		for _, addr := range job.whatIf.protected {
			if change := plan.Change(addr); change == nil {
				job.stop(x, fmt.Errorf("the next plan does not get as far as %s: %s", addr, plan.Diagnostics.Errors()))
			} else if change.Action.Destroys() {
				job.stop(x, addsDestroy(change))
			}
		}
	}
	for _, change := range plan.Changes {
		// What a failed plan did not reach is left to expose: it may have been
		// pending all along.
		reached := counterpart(before, change) != nil || !before.Failed()
		if change.Action.Destroys() && !change.Address.Data && reached && !destroys(before, change) && !slices.Contains(replaced, change.Address) {
			return addsDestroy(change)
		}
	}
	return nil
}

// stopFailedImports judges by the plan's list of imports. An object is missing
// from it if its own import failed or if one that it depends on did, so where
// Terraform names the first kind, the second get another try.
func (x *Executor) stopFailedImports(plan *tfplan.Plan, jobs []*Job) (stopped bool) {
	errs := plan.Diagnostics.Errors()
	unnamed := map[*Job]addrs.Address{}
	for _, job := range jobs {
		for _, addr := range job.whatIf.imports.addresses() {
			if change := plan.Change(addr); change != nil && change.Importing {
				continue
			}
			own := errs.Where(func(d tfdiags.Diagnostic) bool {
				return d.Address == addr || d.Mentions(`"`+addr.String()+`"`, fmt.Sprintf("%q", addr))
			})
			if unnamed[job] = addr; len(own) > 0 {
				job.stop(x, fmt.Errorf("%s cannot be imported: %s", addr, own[0].Text()))
				stopped = true
			}
		}
	}
	if stopped || len(unnamed) == len(jobs) && len(jobs) > 1 {
		// With every import missing, as when a provider crashes, halving finds the culprit.
		return stopped
	}
	for job, addr := range unnamed {
		job.stop(x, fmt.Errorf("%s cannot be imported: %s", addr, errs))
	}
	return len(unnamed) > 0
}

// expose tells each job what the next plan will want that the present one does not.
func (x *Executor) expose(next *savedPlan, jobs []*Job) {
	owners := map[addrs.Address]*Job{}
	for _, job := range jobs {
		job.forecast, job.Exposed = next, nil
		for _, addr := range slices.Concat(job.whatIf.protected, job.whatIf.forgets, job.whatIf.replaced) {
			owners[addr] = job
		}
	}
	for _, change := range next.plan.Active() {
		earlier := counterpart(x.Snapshot.Plan, change)
		if earlier != nil && earlier.Action == change.Action {
			continue
		}
		concerned := jobs
		if owner := owners[change.Address]; owner != nil {
			concerned = []*Job{owner}
		}
		described := x.describeChange(change)
		for _, job := range concerned {
			job.Exposed = append(job.Exposed, described)
			if earlier == nil && change.Action.Destroys() {
				job.raise(fmt.Sprintf("The next plan will %s %s, which the failing plan does not reach.", change.Action, change.Address))
			}
		}
	}
}
