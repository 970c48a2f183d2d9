package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"tfrepair/internal/progress"
	"tfrepair/internal/service/hcpapi"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/runlog"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// LatestRun is the value of ScanOptions.Run that means the newest run that tfrepair did not start.
const LatestRun = "latest"

// scanRemotely reads the state, and then the plan of a remote run.
func (r *Root) scanRemotely(
	ctx context.Context, loaded *terraform.Snapshot, w *hcpapi.Workspace, opts ScanOptions,
) (*terraform.Snapshot, error) {
	// Pull even if the token may not read the state, because only the engine can detect that init is needed.
	state, err := r.pull(ctx, nil, false)
	if _, unread := w.HasState(ctx); unread != nil && !needsInit(err) {
		state, err = nil, unread
	}
	early := loaded.WithState(state, err)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case needsInit(err):
		return withInitFailure(ctx, early, err, opts)
	case opts.Run != "":
		return diagnoseRun(ctx, early, w, opts)
	}
	if !early.Config.Complete() {
		// A remote run would install a module that is missing here, but the rules could not read that module.
		if _, err := r.read(ctx, command{args: r.withStaticVars("providers", "-no-color")}); needsInit(err) {
			return withInitFailure(ctx, early, err, opts)
		}
	}
	if err := opts.reportEarly(ctx, early); err != nil {
		return nil, err
	}
	if opts.Recent != nil {
		if s := opts.Recent(); s != nil && s.Plan.Remote && s.State.Version() == early.State.Version() {
			return early.WithPlan(s.Plan), nil
		}
	}
	var total atomic.Int64
	total.Store(int64(len(early.State.Managed())))
	plan, err := r.planRemotely(ctx, early, w, terraform.PlanRequest{}, &total)
	if err != nil {
		return nil, err
	}
	return early.WithPlan(plan), nil
}

// withInitFailure gives a snapshot the failed plan that the user would get, when the engine asks for init.
func withInitFailure(
	ctx context.Context, early *terraform.Snapshot, initErr error, opts ScanOptions,
) (*terraform.Snapshot, error) {
	plan := &tfplan.Plan{Missing: true}
	if failed, ok := errors.AsType[*tfdiags.CommandError](initErr); ok {
		plan.Diagnostics = failed.Diagnostics
	}
	return early.WithPlan(plan), opts.reportEarly(ctx, early)
}

// diagnoseRun reads an existing run. It does not start a run.
func diagnoseRun(
	ctx context.Context, early *terraform.Snapshot, w *hcpapi.Workspace, opts ScanOptions,
) (*terraform.Snapshot, error) {
	run, err := findRun(ctx, w, opts.Run)
	if err != nil {
		return nil, err
	}
	progress.Say(ctx, progress.Waiting, fmt.Sprintf("reading the run of %s (%s): %s",
		run.Created.UTC().Format("2006-01-02 15:04 UTC"), run.Stage(), run.Link))
	if !run.Plan.Began() {
		return nil, noPlan(run)
	}
	var output bytes.Buffer
	if run, err = w.AwaitPlan(ctx, run.ID, &output, showRun(ctx)); err != nil {
		return nil, err
	}
	events := newStream(ctx)
	_, _ = events.Write(output.Bytes())
	// The state may have changed since the run, so it cannot supply the redacted values.
	plan, err := readRemotePlan(ctx, w, run, events, &tfstate.State{})
	if err != nil {
		return nil, err
	}
	output.WriteString("\n")
	if err := w.CopyLog(ctx, run.Apply, &output); err != nil {
		return nil, err
	}
	log, err := runlog.Read(&output)
	if err != nil {
		return nil, fmt.Errorf("reading the log of %s: %w", run.ID, err)
	}
	plan.Saved = true
	if early.StateErr == nil {
		if plan.Stale, err = w.WrittenSince(ctx, run); err != nil {
			return nil, err
		}
	}
	remote, snapshot := *early.Remote, *early
	remote.Run = &terraform.Run{
		ID: run.ID, Link: run.Link, Stage: run.Stage(), Log: log,
		Failed: run.Failed(), ApplyFailed: run.Failed() && run.Apply.Began() && !run.Apply.Finished(),
	}
	snapshot.Remote, snapshot.Destroying = &remote, run.Destroys
	snapshot.Targets, snapshot.Targeted = run.Targets, len(run.Targets) > 0
	return snapshot.WithPlan(plan), opts.reportEarly(ctx, &snapshot)
}

func findRun(ctx context.Context, w *hcpapi.Workspace, id string) (*hcpapi.Run, error) {
	if id == LatestRun {
		return w.LatestRun(ctx)
	}
	return w.Run(ctx, id)
}
