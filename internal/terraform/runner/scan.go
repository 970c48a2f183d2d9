package runner

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"tfrepair/internal/backend"
	"tfrepair/internal/parallel"
	"tfrepair/internal/progress"
	"tfrepair/internal/refusal"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfdiags"
)

// ErrStateElsewhere is the StateErr of a saved plan that is checked away from its state.
const ErrStateElsewhere refusal.Reason = "the plan was made from a state, and there is none here"

// ScanOptions choose what a Scan reads.
type ScanOptions struct {
	// PlanFile is a saved plan, binary or JSON, to read instead of planning.
	PlanFile string
	// Logged holds the errors of the run that saved PlanFile, which the file lacks.
	Logged tfdiags.Diagnostics
	// Run is the ID of a remote run, or LatestRun, to read instead of planning.
	Run string
	// NoPlan stops at the configuration and the state.
	NoPlan bool
	// Reuse lets the plan skip the refresh of the objects that have not changed since an earlier scan.
	Reuse *terraform.EarlierRefresh
	// Early is called, while the plan is still running, with a snapshot whose
	// Plan is Missing.
	Early func(context.Context, *terraform.Snapshot) error
}

func (o ScanOptions) tell(ctx context.Context, early *terraform.Snapshot) error {
	if o.Early == nil {
		return nil
	}
	return o.Early(ctx, early)
}

// Scan reads the configuration, the state and a plan.
func (r *Root) Scan(ctx context.Context, opts ScanOptions) (*terraform.Snapshot, error) {
	loaded, err := r.Describe()
	if err != nil {
		return nil, err
	}
	if store, hosted := loaded.OpenBackend().(backend.Hosted); hosted {
		return r.scanHosted(ctx, loaded, store, opts)
	}
	if opts.Run != "" {
		return nil, fmt.Errorf("--run needs a cloud block or the remote backend, and this root is initialised for "+
			"the %s backend; run init if it has one", loaded.Backend.Type)
	}
	return r.scanLocally(ctx, loaded, opts)
}

// scanLocally has the engine read the state and make a plan, side by side.
func (r *Root) scanLocally(
	ctx context.Context, loaded *terraform.Snapshot, opts ScanOptions,
) (*terraform.Snapshot, error) {
	planner := r.Planner(loaded)
	if err := r.confirmWorkspace(ctx, planner.store()); err != nil {
		return nil, err
	}
	loaded.StateAbsent, loaded.LookErr = r.isAbsent(ctx, planner.store())
	var total atomic.Int64
	var early *terraform.Snapshot
	var reused bool
	saved := savedPlan{Plan: loaded.Plan}
	readState := func(ctx context.Context) error {
		state, err := r.pullFrom(ctx, planner.store(), nil, loaded.StateAbsent)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		early = loaded.WithState(state, err)
		total.Store(int64(len(early.State.Managed())))
		return opts.tell(ctx, early)
	}
	readPlan := func(ctx context.Context) (err error) {
		switch {
		case opts.PlanFile != "":
			progress.Say(ctx, progress.Phase, "Reading the plan")
			saved, err = r.readSavedPlan(ctx, opts.PlanFile)
		case !opts.NoPlan && loaded.StateAbsent:
			progress.Say(ctx, progress.Phase, "Planning")
			saved.Plan, err = planner.Speculate(ctx, terraform.PlanRequest{})
		case !opts.NoPlan:
			progress.Say(ctx, progress.Phase, "Planning")
			saved.Plan, err = r.planReusing(ctx, command{}, terraform.PlanRequest{Reuse: opts.Reuse})
			reused = saved.Plan != nil
			if !reused && err == nil {
				saved.Plan, err = r.diagnose(ctx, &total)
			}
		}
		return err
	}
	steps := []func(context.Context) error{readState, readPlan}
	if loaded.LookErr != nil {
		// Each would take the lock to create a missing state, and one would fail on it.
		steps = []func(context.Context) error{func(ctx context.Context) error {
			if err := readState(ctx); err != nil {
				return err
			}
			return readPlan(ctx)
		}}
	}
	if err := parallel.Do(ctx, steps...); err != nil {
		return nil, err
	}
	if reused && !bytes.Equal(early.State.Raw, opts.Reuse.State.Raw) {
		// Someone else has written the state, and so may have changed any object.
		opts.Reuse = nil
		if err := readPlan(ctx); err != nil {
			return nil, err
		}
	}
	if saved.Saved && saved.Failed() && len(opts.Logged) > 0 {
		saved.Diagnostics = opts.Logged
	}
	if saved.Saved && early.StateErr == nil {
		saved.Stale = saved.staleAgainst(early.State)
	}
	if saved.Stale && early.State.Serial == 0 && len(early.State.Objects) == 0 {
		saved.Stale, early = false, early.WithState(nil, ErrStateElsewhere)
	}
	return early.WithPlan(saved.Plan), nil
}

// Describe returns a snapshot of what can be read without running the engine.
func (r *Root) Describe() (*terraform.Snapshot, error) {
	s, err := terraform.Load(r.in(r.Workspace), r.Inputs)
	if err != nil {
		return nil, err
	}
	s.Targets, s.NoConfig = r.Targets, r.noConfig
	s.Platform, s.BackendConfig = cmp.Or(r.platform, s.Platform), r.BackendConfig
	for _, flag := range r.initFlags {
		if dir, ok := strings.CutPrefix(flag, "-plugin-dir="); ok {
			s.PluginDirs = append(s.PluginDirs, dir)
		}
	}
	isConst := func(v *tfconfig.Variable) bool { return v.Const }
	r.hasConst = slices.ContainsFunc(slices.Collect(maps.Values(s.Config.Root.Variables)), isConst)
	s.Destroying = slices.Contains(r.planFlags, "-destroy")
	s.Targeted = len(r.Targets) > 0 || slices.ContainsFunc(r.planFlags, func(flag string) bool {
		return strings.HasPrefix(flag, "-exclude") || strings.HasPrefix(flag, "-target")
	})
	r.varFlags, err = r.writeInputs(s.Config.Root)
	return s, err
}
