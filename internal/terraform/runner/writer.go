package runner

import (
	"context"
	"slices"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// A Writer runs the commands that write or lock the state. Each command finishes even if tfrepair is killed: see
// write.
type Writer struct {
	root     *Root
	snapshot *terraform.Snapshot
}

// NewWriter returns the Writer of a scanned root. Only the executor may call it.
func NewWriter(planner *Planner) *Writer { return &Writer{planner.root, planner.snapshot} }

// PullState reads the state as it is stored now.
func (w *Writer) PullState(ctx context.Context) (*tfstate.State, error) { return w.root.PullState(ctx) }

// Apply applies a saved plan. It runs in the real root, even if the plan was made in a mirror. Terraform refuses
// the plan if the state was written after the plan was made.
func (w *Writer) Apply(ctx context.Context, plan *tfplan.Plan, env terraform.Env) error {
	if err := w.snapshot.CannotApply(); err != nil {
		return err
	}
	plan, err := w.applicable(ctx, plan)
	if err != nil {
		return err
	}
	args := slices.Concat(w.locking("apply"), []string{"-json", "-input=false"}, parallelismFlag(w.root.Parallelism))
	for _, variable := range w.snapshot.Config.Root.Variables {
		// A plan file does not contain ephemeral values, so they are passed again.
		if variable.Ephemeral && !w.root.Engine.IsOpenTofu() {
			args = append(args, w.root.varFlags...)
			break
		}
	}
	return w.write(ctx, command{args: append(args, plan.File), env: env})
}

// Import imports one object into the state, without a plan.
func (w *Writer) Import(ctx context.Context, addr addrs.Address, id string, env terraform.Env) error {
	if err := w.snapshot.CannotApply(); err != nil {
		return err
	}
	return w.write(ctx, command{args: w.root.importArgs(addr, id, w.lockTimeoutFlag()), env: env})
}

func (r *Root) importArgs(addr addrs.Address, id, lockFlag string) []string {
	flags := []string{"import", "-no-color", "-input=false", lockFlag}
	return slices.Concat(flags, r.varFlags, []string{addr.String(), id})
}

// Push replaces the state. Terraform refuses a state with a different lineage, or with a serial that is not
// higher.
func (w *Writer) Push(ctx context.Context, state *tfstate.State) error {
	// The state goes through standard input, so that a state that OpenTofu encrypts is never on disk unencrypted.
	err := w.write(ctx, command{args: append(w.locking("state", "push"), "-"), stdin: state.Raw})
	return w.releaseAfterRefusal(ctx, err)
}

func (w *Writer) locking(subcommand ...string) []string {
	return append(w.root.withStaticVars(subcommand...), "-no-color", "-lock=true", w.lockTimeoutFlag())
}

func (w *Writer) lockTimeoutFlag() string { return "-lock-timeout=" + w.root.LockTimeout.String() }
