package runner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"tfrepair/internal/backend"
	"tfrepair/internal/progress"
	"tfrepair/internal/terraform/tfdiags"
)

// Unlock releases the lock with the given ID.
func (w *Writer) Unlock(ctx context.Context, id string) error {
	return w.write(ctx, command{args: append(w.root.withStaticVars("force-unlock", "-no-color", "-force"), "--", id)})
}

// ErrLocked means that someone else holds the state's lock.
var ErrLocked = errors.New("the state is locked")

// A LockedError is ErrLocked with the known details of the lock.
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

// ProbeLock takes the state lock and releases it. It returns a LockedError if someone else holds the lock.
func (w *Writer) ProbeLock(ctx context.Context) error {
	store := w.snapshot.OpenBackend()
	if _, hosted := store.(backend.Hosted); hosted {
		// Ask the API instead. It names the lock holder, and a fix that only edits a file needs no permission to
		// lock.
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
	// Terraform uses the summary of a lock error for a damaged state too, so look for the details of a lock.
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

// awaitLock waits for the state lock to be released. It returns the lock if that is still held after the timeout.
func awaitLock(ctx context.Context, store backend.Backend, timeout time.Duration) (*backend.Lock, error) {
	for deadline := time.Now().Add(timeout); ; {
		held, err := store.Lock(ctx)
		if held == nil || !time.Now().Before(deadline) {
			return held, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(time.Second):
		}
	}
}

// releaseAfterRefusal unlocks the workspace after the API has refused a push, because the engine deliberately
// keeps the lock in that case.
func (w *Writer) releaseAfterRefusal(ctx context.Context, failure error) error {
	store, hosted := w.snapshot.OpenBackend().(backend.Hosted)
	failed, _ := errors.AsType[*tfdiags.CommandError](failure)
	if !hosted || failed == nil || len(failed.Diagnostics.Mentioning("uploading state")) == 0 {
		return failure
	}
	if err := releaseOwnLock(ctx, store); err != nil {
		return fmt.Errorf("%w. %w", failure, err)
	}
	return fmt.Errorf("%w. The failed push left the workspace locked, and tfrepair has released that lock", failure)
}

func releaseOwnLock(ctx context.Context, store backend.Hosted) error {
	const failed = "tfrepair locked the workspace, and could not release the lock"
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), WriteGrace)
	defer stop()
	workspace, err := store.Open(ctx)
	if err != nil {
		return fmt.Errorf("%s: %w; unlock the workspace on its web page", failed, err)
	}
	if err := workspace.Unlock(ctx); err != nil {
		return fmt.Errorf("%s: %w; unlock the workspace at %s", failed, err, workspace.Link())
	}
	return nil
}

// KeepRunsOut locks a hosted workspace until release is called, so that no run is applied while tfrepair checks a
// state that it has written. A speculative run works while the workspace is locked.
func (w *Writer) KeepRunsOut(ctx context.Context) (release func(), err error) {
	store, hosted := w.snapshot.OpenBackend().(backend.Hosted)
	if !hosted {
		return func() {}, nil
	}
	workspace, err := store.Open(ctx)
	if err != nil {
		return nil, err
	}
	const reason = "tfrepair is checking a state that it wrote. If tfrepair has stopped, run it again before any apply."
	// The request is not cancellable, because tfrepair must know whether it has taken the lock.
	if err := workspace.Lock(context.WithoutCancel(ctx), reason); err != nil {
		return nil, err
	}
	return func() {
		if err := releaseOwnLock(ctx, store); err != nil {
			progress.Say(ctx, progress.Waiting, err.Error())
		}
	}, nil
}
