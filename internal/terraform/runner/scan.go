package runner

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tfrepair/internal/backend"
	"tfrepair/internal/refusal"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfdiags"
)

// ErrStateElsewhere is the StateErr when a saved plan is checked in a directory that does not have the plan's
// state.
const ErrStateElsewhere refusal.Reason = "the plan was made from a state, but this directory has no state"

// ScanOptions choose what a Scan reads.
type ScanOptions struct {
	// PlanFile is a saved plan, binary or JSON, to read instead of planning.
	PlanFile string
	// Logged has the errors of the run that saved PlanFile, because a plan file contains no errors.
	Logged tfdiags.Diagnostics
	// Run is the ID of a remote run, or LatestRun, to read instead of planning.
	Run string
	// NoPlan reads only the configuration and the state.
	NoPlan bool
	// Reuse lets the plan skip the refresh of the objects that have not changed since an earlier scan.
	Reuse *terraform.EarlierRefresh
	// Recent, if set, may return a snapshot of this root that was made a moment ago. If its plan is that of a remote
	// run on the current state, the scan uses that plan and starts no run.
	Recent func() *terraform.Snapshot
	// Early is called, while the plan is still running, with a snapshot whose
	// Plan is Missing.
	Early func(context.Context, *terraform.Snapshot) error
}

func (o ScanOptions) reportEarly(ctx context.Context, early *terraform.Snapshot) error {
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
			"the %s backend; if the configuration has such a block, run init", loaded.Backend.Type)
	}
	return r.scanLocally(ctx, loaded, opts)
}

// Describe returns a snapshot of everything that can be read without running the engine.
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
