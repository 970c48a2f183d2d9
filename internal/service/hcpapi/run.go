package hcpapi

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	tfe "github.com/hashicorp/go-tfe"

	"tfrepair/internal/refusal"
)

// ErrNoRun means that the workspace has no such run.
const ErrNoRun refusal.Reason = "the run was not found"

// A Run is a remote run, as it was when it was read.
type Run struct {
	ID, Link string
	Status   string // as the API gives it, such as planned_and_finished
	Created  time.Time
	// Confirmable is set while it waits for someone to apply or discard it.
	Confirmable bool
	Destroys    bool
	Targets     []string
	Plan, Apply Phase

	planned time.Time // when its plan began to read the state
}

// A Phase is the plan or the apply of a run.
type Phase struct {
	Status     string
	id, logURL string
}

// Finished reports whether the phase has succeeded.
func (p Phase) Finished() bool { return p.Status == string(tfe.PlanFinished) }

// Errored reports whether the phase has failed.
func (p Phase) Errored() bool { return p.Status == string(tfe.PlanErrored) }

// Began reports whether the phase has a log.
func (p Phase) Began() bool {
	return p.Finished() || p.Errored() || p.Status == string(tfe.PlanRunning) || p.Status == string(tfe.PlanCanceled)
}

// Failed reports whether a phase or a check has failed, even one that may be overridden, or the apply was cancelled.
func (r *Run) Failed() bool {
	switch tfe.RunStatus(r.Status) {
	case tfe.RunErrored, tfe.RunPolicySoftFailed, tfe.RunPolicyOverride, tfe.RunPostPlanAwaitingDecision:
		return true
	case tfe.RunCanceled, "force_canceled":
		return r.Apply.Began()
	default:
		return false
	}
}

// planEnded reports whether there is no more of the plan to wait for.
func (r *Run) planEnded() bool {
	return slices.Contains([]string{"finished", "errored", "canceled", "unreachable"}, r.Plan.Status) ||
		slices.Contains([]string{"errored", "canceled", "force_canceled", "discarded"}, r.Status)
}

// Stage says in words where the run is.
func (r *Run) Stage() string { return strings.ReplaceAll(r.Status, "_", " ") }

func (w *Workspace) runOf(read *tfe.Run) *Run {
	run := &Run{
		ID: read.ID, Link: w.RunLink(read.ID), Status: string(read.Status), Created: read.CreatedAt,
		Confirmable: read.Actions != nil && read.Actions.IsConfirmable,
		Destroys:    read.IsDestroy, Targets: read.TargetAddrs, planned: read.CreatedAt,
	}
	if plan := read.Plan; plan != nil {
		run.Plan = Phase{string(plan.Status), plan.ID, plan.LogReadURL}
		if times := plan.StatusTimestamps; times != nil && !times.StartedAt.IsZero() {
			run.planned = times.StartedAt
		}
	}
	if apply := read.Apply; apply != nil {
		run.Apply = Phase{string(apply.Status), apply.ID, apply.LogReadURL}
	}
	return run
}

// Run reads one of the workspace's runs.
func (w *Workspace) Run(ctx context.Context, id string) (*Run, error) {
	read, err := w.client.api.Runs.ReadWithOptions(ctx, id, &tfe.RunReadOptions{
		Include: []tfe.RunIncludeOpt{tfe.RunPlan, tfe.RunApply},
	})
	switch {
	case errors.Is(err, tfe.ErrResourceNotFound), errors.Is(err, tfe.ErrInvalidRunID):
		return nil, ErrNoRun.About(id, "%s has no run %q that the token may see; its runs are at %s/runs",
			w, id, w.Link())
	case err != nil:
		return nil, w.client.failed("reading "+id, err)
	case read.Workspace == nil || read.Workspace.ID != w.ID:
		return nil, ErrNoRun.About(id, "%s is not a run of %s; choose its workspace with --workspace or --chdir", id, w)
	}
	return w.runOf(read), nil
}

// LatestRun reads the newest run that tfrepair did not start itself.
func (w *Workspace) LatestRun(ctx context.Context) (*Run, error) {
	// Without the filter the list leaves out speculative runs.
	all := url.Values{"filter[operation]": {"plan_and_apply,plan_only,save_plan,refresh_only,destroy,empty_apply"}}
	var id string
	err := eachPage(ctx, w.client, "workspaces/"+url.PathEscape(w.ID)+"/runs", nil, all, func(page []*tfe.Run) bool {
		if i := slices.IndexFunc(page, func(run *tfe.Run) bool { return run.Message != ownMessage }); i >= 0 {
			id = page[i].ID
		}
		return id == ""
	})
	switch {
	case err != nil:
		return nil, w.client.failed("listing the runs of "+w.String(), err)
	case id == "":
		return nil, ErrNoRun.Errorf("%s has no runs, except the runs that tfrepair started; leave out --run to "+
			"start a new run", w)
	}
	return w.Run(ctx, id)
}

// PlanJSON returns a run's plan. Only an admin gets all of it. Anyone else gets the
// redacted form that the CLI displays. It is nil if the run has left no plan.
func (w *Workspace) PlanJSON(ctx context.Context, run *Run) (document []byte, redacted bool, err error) {
	for _, form := range []string{"json-output", "json-output-redacted"} {
		var answer bytes.Buffer
		failure := w.client.get(ctx, "plans/"+url.PathEscape(run.Plan.id)+"/"+form, nil, &answer)
		if failure == nil && answer.Len() > 0 {
			return answer.Bytes(), form != "json-output", nil
		}
		if !errors.Is(failure, tfe.ErrResourceNotFound) {
			err = cmp.Or(err, failure)
		}
	}
	if run.Plan.Errored() {
		return nil, false, ctx.Err()
	}
	missing := fmt.Errorf("the service does not show the plan to this token; see %s", run.Link)
	return nil, false, w.client.failed("reading the plan of "+run.ID, cmp.Or(err, missing))
}
