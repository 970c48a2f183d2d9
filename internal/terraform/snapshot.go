package terraform

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"tfrepair/internal/parallel"
	"tfrepair/internal/progress"
)

// A Snapshot is a root module at one moment. It is safe for concurrent use.
type Snapshot struct {
	Dir       string // absolute
	DataDir   string // .terraform, or TF_DATA_DIR
	Workspace string
	Engine    Engine
	Backend   Backend
	Config    *Config
	// State is never nil. If StateErr is set it is empty, and says nothing
	// about what is stored.
	State    *State
	StateErr error
	// Plan is never nil.
	Plan *Plan
	// Targeted is set if the user limited the plan; what it lacks may still be
	// declared. Destroying is set for a plan made with -destroy.
	Targeted, Destroying bool

	root      *Root // nil in a recorded snapshot
	env       Env
	values    variableValues
	evaluator *evaluator
}

// ScanOptions choose what a Scan reads.
type ScanOptions struct {
	// PlanFile is a saved plan, binary or JSON, to read instead of planning.
	PlanFile string
	// Logged holds the errors of the run that saved PlanFile, which the file lacks.
	Logged Diagnostics
	// NoPlan stops at the configuration and the state.
	NoPlan bool
	// Early is called, while the plan is still running, with a snapshot whose
	// Plan is Missing.
	Early func(context.Context, *Snapshot) error
}

// Scan reads the configuration, and then the state and a plan side by side.
func (r *Root) Scan(ctx context.Context, opts ScanOptions) (*Snapshot, error) {
	early, err := r.describe()
	if err != nil {
		return nil, err
	}
	if err := r.confirmWorkspace(ctx); err != nil {
		return nil, err
	}
	var total atomic.Int64
	saved := savedPlan{Plan: early.Plan}
	readState := func(ctx context.Context) error {
		if state, err := r.PullState(ctx); err == nil {
			early.State = state
			total.Store(int64(state.managed()))
		} else if early.StateErr = err; ctx.Err() != nil {
			return ctx.Err()
		}
		if opts.Early == nil {
			return nil
		}
		return opts.Early(ctx, early)
	}
	readPlan := func(ctx context.Context) (err error) {
		switch {
		case opts.PlanFile != "":
			progress.Say(ctx, progress.Phase, "Reading the plan")
			saved, err = r.readSavedPlan(ctx, opts.PlanFile)
		case !opts.NoPlan:
			progress.Say(ctx, progress.Phase, "Planning")
			if saved.Plan, err = r.plan(ctx, command{}, PlanRequest{}, &total); err == nil && ranRemotely(early.Backend, saved.Plan) {
				err = ErrRemoteRuns
			}
		}
		return err
	}
	if err := parallel.Do(ctx, readState, readPlan); err != nil {
		return nil, err
	}
	if saved.Saved && saved.Failed() && len(opts.Logged) > 0 {
		saved.Diagnostics = opts.Logged
	}
	if saved.Saved && early.StateErr == nil {
		saved.Stale = saved.staleAgainst(early.State)
	}
	return early.withPlan(saved.Plan), nil
}

// describe returns a snapshot of what can be read without running the engine.
func (r *Root) describe() (*Snapshot, error) {
	s, err := newSnapshot(r.Options, r.dataDir, r.Engine)
	if err != nil {
		return nil, err
	}
	s.root, s.Destroying = r, slices.Contains(r.planFlags, "-destroy")
	s.Targeted = len(r.Targets) > 0 || slices.ContainsFunc(r.planFlags, func(flag string) bool {
		return strings.HasPrefix(flag, "-exclude") || strings.HasPrefix(flag, "-target")
	})
	r.varFlags, err = r.writeInputs(s.Config.Root)
	return s, err
}

func newSnapshot(opts Options, dataDir string, engine Engine) (s *Snapshot, err error) {
	s = &Snapshot{
		Dir: opts.Dir, DataDir: dataDir, Workspace: opts.Workspace, Engine: engine, env: opts.Env,
		Backend: readBackend(opts.Dir, dataDir, opts.Workspace), Config: LoadConfig(opts.Dir, dataDir, engine), State: &State{},
	}
	s.Backend.Encrypted = engine.IsOpenTofu() && (s.Config.Root.encrypted || opts.Env.Get("TF_ENCRYPTION") != "")
	if s.values, err = readVariables(opts, s.Config.Root); err != nil {
		return nil, err
	}
	return s.withPlan(&Plan{Missing: true}), nil
}

func (s *Snapshot) withPlan(plan *Plan) *Snapshot {
	next := *s
	next.Plan, next.evaluator = plan, newEvaluator(&next)
	if plan.Saved {
		next.Destroying = next.looksLikeDestroy()
	}
	return &next
}

// looksLikeDestroy recognises -destroy in a saved plan, whose JSON does not
// record its mode: only then is a declared resource deleted for no reason.
func (s *Snapshot) looksLikeDestroy() bool {
	return slices.ContainsFunc(s.Plan.Changes, func(c *Change) bool {
		return c.Action == Delete && c.Deposed == "" && c.Reason == "" && !c.Address.Data && s.Config.Resource(c.Address) != nil
	})
}

func (s *State) managed() (count int) {
	for _, object := range s.Objects {
		if !object.Address.Data {
			count++
		}
	}
	return count
}

// Getenv reads the environment that the providers run in. PWD is the root.
func (s *Snapshot) Getenv(name string) string { return s.env.Get(name) }
