package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"tfrepair/internal/backend"
	"tfrepair/internal/progress"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// A Writer runs the commands that write or lock. Each runs to its end whatever
// happens to tfrepair: see write.
type Writer struct {
	root     *Root
	snapshot *terraform.Snapshot
}

// NewWriter returns the Writer of a scanned root. Only the executor may call it.
func NewWriter(planner *Planner) *Writer { return &Writer{planner.root, planner.snapshot} }

// PullState reads the state as it is stored now.
func (w *Writer) PullState(ctx context.Context) (*tfstate.State, error) { return w.root.PullState(ctx) }

// Apply carries out a saved plan. It runs in the real root, wherever the plan
// was made, and Terraform refuses it if the state was written since.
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
		// A plan file does not hold ephemeral values, so they are given again.
		if variable.Ephemeral && !w.root.Engine.IsOpenTofu() {
			args = append(args, w.root.varFlags...)
			break
		}
	}
	return w.write(ctx, command{args: append(args, plan.File), env: env})
}

// Import takes one object into state without a plan.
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

// Push replaces the state. Terraform refuses another lineage, or a serial that
// is not the higher one.
func (w *Writer) Push(ctx context.Context, state *tfstate.State) error {
	// Standard input keeps a state that OpenTofu encrypts from touching the disk in clear.
	err := w.write(ctx, command{args: append(w.locking("state", "push"), "-"), stdin: state.Raw})
	return w.releaseAfterRefusal(ctx, err)
}

// Unlock releases the lock with the given ID.
func (w *Writer) Unlock(ctx context.Context, id string) error {
	return w.write(ctx, command{args: append(w.root.withStaticVars("force-unlock", "-no-color", "-force"), "--", id)})
}

// ErrLocked means that someone else holds the state's lock.
var ErrLocked = errors.New("the state is locked")

// A LockedError is ErrLocked, with what is known of the lock's holder.
type LockedError struct{ backend.Lock }

func (e LockedError) Unwrap() error { return ErrLocked }

func (e LockedError) Error() string {
	text := ErrLocked.Error()
	if e.Who != "" {
		text += " by " + e.Who
	}
	if !e.Created.IsZero() {
		text += " since " + e.Created.UTC().Format("2006-01-02 15:04:05 UTC")
	}
	if e.ID != "" {
		text += " (lock ID " + e.ID + ")"
	}
	return text
}

// ProbeLock takes the lock and gives it back, and returns a LockedError if it is held.
func (w *Writer) ProbeLock(ctx context.Context) error {
	store := w.snapshot.OpenBackend()
	if _, hosted := store.(backend.Hosted); hosted {
		// The service names the holder, and a fix that only edits a file needs no right to lock.
		held, err := awaitLock(ctx, store, w.root.LockTimeout)
		if held != nil {
			return LockedError{*held}
		}
		return err
	}
	if absent, _ := w.root.isAbsent(ctx, store); absent {
		// The probe would store an empty state, even for a repair that only edits a file.
		if held, err := store.Lock(ctx); held != nil {
			return LockedError{*held}
		} else if err == nil {
			return nil
		}
	}
	quiet := progress.With(ctx, func(progress.Event) {})
	err := w.write(quiet, command{args: append(w.locking("state", "rm"), "-dry-run", "tfrepair_probe.lock")})
	var failed *tfdiags.CommandError
	if !errors.As(err, &failed) {
		return err
	}
	// The same summary also stands over a damaged state, which nobody has locked.
	for _, d := range failed.Diagnostics {
		if held := store.Traits().LockIn(d.Text()); held != nil {
			return LockedError{*held}
		}
	}
	if w.snapshot.StateErr != nil || len(failed.Diagnostics.Mentioning("No state file was found")) > 0 {
		return nil // Terraform takes the lock before it reads the state
	}
	return fmt.Errorf("the state's lock cannot be tested (%s)", failed.Diagnostics)
}

func (w *Writer) locking(subcommand ...string) []string {
	return append(w.root.withStaticVars(subcommand...), "-no-color", "-lock=true", w.lockTimeoutFlag())
}

func (w *Writer) lockTimeoutFlag() string { return "-lock-timeout=" + w.root.LockTimeout.String() }
