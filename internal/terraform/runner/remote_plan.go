package runner

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"tfrepair/internal/backend"
	"tfrepair/internal/disk"
	"tfrepair/internal/progress"
	"tfrepair/internal/service/hcpapi"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
	"tfrepair/internal/words"
)

// MaxRemoteRuns is the most runs that one search for objects to adopt, or the proof of one round, may start. A run
// takes minutes, and an organization can have only a few runs at a time.
const MaxRemoteRuns = 8

// speculateRemotely is speculate for a root whose runs are remote.
func (p *Planner) speculateRemotely(ctx context.Context, request terraform.PlanRequest) (*tfplan.Plan, error) {
	if p.snapshot.Plan.Saved {
		return nil, terraform.ErrNoMoreRuns.Errorf(
			"this needs a new run, and tfrepair starts none with --run or --plan")
	}
	request.Overlay = request.Overlay.Clone()
	moves, err := declareState(p.snapshot, &request.Overlay)
	if err != nil {
		return nil, err
	}
	if p.remoteRuns.Add(1) > MaxRemoteRuns {
		return nil, terraform.ErrNoMoreRuns.Errorf(
			"this would need more than %d remote runs; select fewer findings at a time, with --only or --target",
			MaxRemoteRuns)
	}
	w, err := p.store().(backend.Hosted).Open(ctx)
	if err != nil {
		return nil, err
	}
	plan, err := p.root.planRemotely(ctx, p.snapshot, w, request, nil)
	if err != nil {
		return nil, err
	}
	moves.hideIn(plan)
	return plan, nil
}

// planRemotely starts a speculative run, and returns its plan. If it stops waiting for the run, it cancels the
// run.
func (r *Root) planRemotely(
	ctx context.Context, s *terraform.Snapshot, w *hcpapi.Workspace, request terraform.PlanRequest, total *atomic.Int64,
) (*tfplan.Plan, error) {
	progress.Say(ctx, progress.Phase, "Uploading the configuration to "+w.String())
	speculation, err := r.speculation(s, w, request)
	if err != nil {
		return nil, err
	}
	started, err := w.Speculate(ctx, speculation)
	if err != nil {
		return nil, err
	}
	progress.Say(ctx, progress.Waiting, "started a speculative run: "+started.Link)
	events := newStream(ctx)
	events.total = total
	run, err := w.AwaitPlan(ctx, started.ID, events, showRun(ctx))
	if err == nil {
		return readRemotePlan(ctx, w, run, events, s.State)
	}
	if failure := w.Cancel(ctx, started.ID); failure != nil {
		progress.Say(ctx, progress.Waiting,
			fmt.Sprintf("%s; the run cannot be applied, and will end by itself", failure))
	} else {
		progress.Say(ctx, progress.Waiting, "cancelled "+started.ID)
	}
	return nil, err
}

func showRun(ctx context.Context) func(*hcpapi.Run) {
	return func(run *hcpapi.Run) { progress.Say(ctx, progress.Phase, run.ID+" is "+run.Stage()+": "+run.Link) }
}

// speculation converts a request, with the user's flags and variables, to the form that the API takes.
func (r *Root) speculation(
	s *terraform.Snapshot, w *hcpapi.Workspace, request terraform.PlanRequest,
) (run hcpapi.Speculation, err error) {
	if len(request.Env) > 0 {
		name, _, _ := strings.Cut(request.Env[0], "=")
		return run, fmt.Errorf("the plan needs %s in its environment, which a remote run cannot be given", name)
	}
	run = hcpapi.Speculation{
		Targets: words.Of(request.Targets), Replace: words.Of(request.Replace),
		RefreshOnly: request.RefreshOnly, NoRefresh: request.NoRefresh,
	}
	flags := request.Flags
	if len(request.Targets) == 0 {
		flags = slices.Concat(flags, flagEach("-target=", r.Targets), r.planFlags)
	}
	for _, flag := range flags {
		switch name, value, _ := strings.Cut(flag, "="); name {
		case "-target":
			run.Targets = append(run.Targets, value)
		case "-replace":
			run.Replace = append(run.Replace, value)
		case "-destroy":
			run.Destroy = true
		default:
			return run, fmt.Errorf("a remote run cannot be given %s", name)
		}
	}
	changed := map[string][]byte{}
	for file, content := range request.Overlay.Files {
		changed[disk.Resolve(s.Dir, file)] = content
	}
	if run.Variables, err = r.runVariables(s, changed); err != nil {
		return run, err
	}
	top, err := uploadedDir(s.Dir, w)
	if err != nil {
		return run, err
	}
	run.Archive, err = hcpapi.Pack(top, changed)
	if errors.Is(err, hcpapi.ErrNotUploaded) {
		err = fmt.Errorf("%w: %w", terraform.ErrOverlayHidden, err)
	}
	return run, err
}

// uploadedDir returns the directory to upload: the one in which the workspace's working directory is the root
// module.
func uploadedDir(root string, w *hcpapi.Workspace) (string, error) {
	within := filepath.Clean(strings.Trim(w.WorkingDirectory, "/"))
	if within == "." {
		return root, nil
	}
	if top, found := strings.CutSuffix(root, string(filepath.Separator)+within); found {
		return filepath.Clean(top + string(filepath.Separator)), nil
	}
	return "", fmt.Errorf("%s plans in the directory %s of its repository, but this directory is %s; "+
		"run tfrepair in the workspace's directory", w, w.WorkingDirectory, root)
}

// runVariables returns the variable values that the CLI would send with a run. It removes the files of -var-file
// from changed, because a run gets their values and does not read the files.
func (r *Root) runVariables(s *terraform.Snapshot, changed map[string][]byte) (map[string]string, error) {
	if s.Backend.Type != "cloud" && len(s.Inputs) > 0 {
		return nil, errors.New("the remote backend sends no variables with a run; leave out --var and --var-file, " +
			"and set the variables in the workspace or in an .auto.tfvars file")
	}
	inputs := slices.Clone(s.Inputs)
	for _, file := range slices.Sorted(maps.Keys(changed)) {
		for i, input := range s.Inputs {
			if input.File == "" || changed[file] == nil || !disk.SameFile(disk.Resolve(s.Dir, input.File), file) {
				continue
			}
			edited, err := r.scratch.WriteFile(filepath.Base(file), changed[file])
			if err != nil {
				return nil, err
			}
			inputs[i].File = edited
			delete(changed, file)
		}
	}
	given, err := eval.ReadVariables(s.Dir, inputs, s.Env.Lookup, s.Config.Root)
	values := map[string]string{}
	for name := range s.Config.Root.Variables {
		switch assignment := given[name]; {
		case !s.Sends(assignment):
		case assignment.Value.HasUnknown():
			return nil, fmt.Errorf("the value that is given for var.%s is not a constant", name)
		default:
			values[name] = string(hclwrite.TokensForValue(assignment.Value.Cty()).Bytes())
		}
	}
	return values, err
}

// readRemotePlan returns the plan of a run whose log has been written to events.
func readRemotePlan(
	ctx context.Context, w *hcpapi.Workspace, run *hcpapi.Run, events *stream, stored *tfstate.State,
) (*tfplan.Plan, error) {
	if !run.Plan.Finished() && !run.Plan.Errored() {
		return nil, noPlan(run)
	}
	document, redacted, err := w.PlanJSON(ctx, run)
	if err != nil {
		return nil, err
	}
	var plan *tfplan.Plan
	if redacted {
		plan, err = tfplan.ParseRedacted(document, stored)
	} else {
		plan, err = tfplan.Parse(document)
	}
	switch {
	case err != nil && run.Plan.Errored():
		// A failed run may leave no plan, or an empty one. Its log still has the errors.
		plan = &tfplan.Plan{Missing: true}
	case err != nil:
		return nil, fmt.Errorf("reading the plan of %s: %w", run.ID, err)
	}
	plan.Remote = true
	events.flush()
	text := events.text.String()
	// A workspace without structured output logs plain text. Init logs plain text in every workspace.
	plan.Diagnostics = slices.Concat(events.diagnostics, diagnosticsIn(text))
	switch {
	case run.Plan.Finished():
		plan.Diagnostics = plan.Diagnostics.Warnings()
	case !plan.Failed():
		plan.Diagnostics = append(plan.Diagnostics, tfdiags.Diagnostic{
			Summary: "The remote plan failed", Detail: abridged(text) + "\n\nSee " + run.Link,
		})
	}
	if run.Plan.Errored() {
		plan.Crash = panicIn(text)
	}
	return plan, nil
}

func noPlan(run *hcpapi.Run) error {
	return fmt.Errorf("%s has no plan to diagnose: its status is %q; see %s", run.ID, run.Stage(), run.Link)
}
