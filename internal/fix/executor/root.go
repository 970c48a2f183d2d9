package executor

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/parallel"
	"tfrepair/internal/service/kubeapi"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// An Engine plans in one root and writes its state. Local returns the real Engine.
type Engine interface {
	// SpeculateImports makes a plan, as if the objects had been imported. It changes nothing.
	SpeculateImports(context.Context, terraform.PlanRequest, []terraform.Import) (*tfplan.Plan, error)
	// PriorState returns the state in such a plan: refreshed, and with what it imports.
	PriorState(*tfplan.Plan) (*tfstate.State, error)
	PullState(context.Context) (*tfstate.State, error)
	// ProbeLock fails if someone holds the state's lock.
	ProbeLock(context.Context) error
	// LockProviders fetches a provider's package and returns its hashes. It changes nothing.
	LockProviders(context.Context, terraform.LockRequest) ([]string, error)

	// Push must refuse a state whose serial is not higher than the stored serial.
	Push(context.Context, *tfstate.State) error
	Apply(context.Context, *tfplan.Plan, terraform.Env) error
	Import(ctx context.Context, addr addrs.Address, id string, env terraform.Env) error
	Unlock(ctx context.Context, id string) error
	Init(context.Context) error
	// KeepRunsOut holds the lock, for a plan that proves a state which is already written.
	KeepRunsOut(context.Context) (release func(), err error)
}

// Local returns the Engine that runs Terraform on this machine.
func Local(planner *runner.Planner) Engine {
	return struct {
		*runner.Planner
		*runner.Writer
	}{planner, runner.NewWriter(planner)}
}

// A Root is a root module that steps may write to.
type Root struct {
	// Snapshot is the diagnosis that the fixes were made from.
	Snapshot *terraform.Snapshot
	Engine   Engine
	Journal  *journal.Journal
	Vault    func(context.Context, addrs.ProviderConfig) (*vaultapi.Client, error)
	Kube     func(context.Context, addrs.ProviderConfig) (*kubeapi.Cluster, error)
}

// A target is a Root together with the round's data about that root.
type target struct {
	Root
	name  fix.Root
	round *round
	files projectFiles

	// state is the expected state: as it was diagnosed, or as the round's last step left it.
	state   *tfstate.State
	version string
	pulled  bool // nothing has happened since state was read
	// revision rises whenever a plan that was made earlier can no longer be applied.
	revision int

	// provesLate is set if the proof has to wait until the state is written.
	provesLate bool

	proofs   []*trial // the trials that passed
	imported map[addrs.Address]bool
	backups  map[string]*tfstate.State // by path, since many steps of an undo share one
	triggers map[*tfconfig.Module][]trigger
}

// newTarget adds a root that steps write to.
func (r *round) newTarget(name fix.Root, root Root) *target {
	t := r.targetFor(name, root)
	r.targets = append(r.targets, t)
	return t
}

func (r *round) targetFor(name fix.Root, root Root) *target {
	state := root.Snapshot.State
	return &target{
		Root: root, name: name, round: r, files: filesOf(root.Snapshot.Root),
		state: state, version: state.Version(),
		imported: map[addrs.Address]bool{}, backups: map[string]*tfstate.State{},
		triggers: map[*tfconfig.Module][]trigger{},
	}
}

// target returns the root that a step names, and opens the root on the first call.
func (r *round) target(ctx context.Context, name fix.Root) (*target, error) {
	if i := slices.IndexFunc(r.targets, func(t *target) bool { return t.name == name }); i >= 0 {
		return r.targets[i], nil
	}
	if r.Other == nil {
		return nil, ErrUnknownRoot.About(string(name),
			"the fix writes to the root %s, which is not part of this run", name)
	}
	root, err := r.Other(ctx, name)
	if err != nil {
		return nil, ErrUnknownRoot.About(string(name),
			"the fix writes to the root %s, which cannot be read: %w", name, err)
	}
	return r.newTarget(name, root), nil
}

// confirmState checks that nobody else has written the state.
func (t *target) confirmState(ctx context.Context) error {
	state, err := t.Engine.PullState(ctx)
	switch {
	case err != nil && t.Snapshot.StateErr != nil && len(t.state.Raw) == 0 && ctx.Err() == nil:
		// The state was already unreadable at the diagnosis, and the round is repairing that.
	case err != nil:
		return fmt.Errorf("reading the state again: %w", err)
	case state.Version() != t.version:
		return ErrStateChanged.Errorf("the state has changed since the preview, so the fix was stopped; run again")
	default:
		// The version leaves out outputs, and a push must not restore older outputs.
		t.state = state
	}
	t.pulled = true
	return nil
}

// readBack reads the state after the round has written it.
func (t *target) readBack(ctx context.Context) error {
	t.revision++
	ctx, cancel := parallel.WithGrace(ctx, runner.WriteGrace)
	defer cancel()
	state, err := t.Engine.PullState(ctx)
	if err != nil {
		return fmt.Errorf("reading the state back: %w", err)
	}
	t.state, t.version, t.pulled = state, state.Version(), true
	return nil
}

// digests returns the present digests of the same objects and files.
func (t *target) digests(of journal.Digests) (journal.Digests, error) {
	now := stateDigests(t.state, of)
	now.Files = maps.Clone(of.Files)
	for file := range of.Files {
		if _, seen := t.files.seen[file]; !seen {
			if _, err := t.files.read(file); err != nil {
				return now, err
			}
		}
		now.Files[file] = t.files.seen[file]
	}
	return now, nil
}

func stateDigests(state *tfstate.State, of journal.Digests) journal.Digests {
	digests := journal.Digests{Objects: maps.Clone(of.Objects), Entries: maps.Clone(of.Entries)}
	for addr := range digests.Objects {
		digests.Objects[addr] = ""
		if object := state.Object(addr); object != nil {
			digests.Objects[addr] = object.Digest()
		}
	}
	for addr := range digests.Entries {
		digests.Entries[addr] = state.EntryDigest(addr)
	}
	return digests
}

func sameDigests(a, b journal.Digests) bool {
	return maps.Equal(a.Objects, b.Objects) && maps.Equal(a.Files, b.Files) && maps.Equal(a.Entries, b.Entries)
}

// speculate makes a plan. If Terraform demands more targets because of pending moves, speculate adds them. The
// guard then checks the changes that those targets add.
func (t *target) speculate(
	ctx context.Context, request terraform.PlanRequest, imports ...terraform.Import,
) (*tfplan.Plan, error) {
	plan, err := t.Engine.SpeculateImports(ctx, request, imports)
	if err != nil {
		return nil, err
	}
	targeted := len(request.Targets)+len(t.Snapshot.Targets) > 0 // OpenTofu takes no -target beside -exclude
	if demands := plan.Diagnostics.ExcludedByTargeting(); len(demands) > 0 && targeted {
		request.Flags = slices.Clone(request.Flags)
		for _, address := range demands {
			request.Flags = append(request.Flags, "-target="+address)
		}
		plan, err = t.Engine.SpeculateImports(ctx, request, imports)
		if err != nil {
			return nil, err
		}
	}
	t.round.Masker.Learn(plan.Secrets)
	return plan, nil
}
