package executor

import (
	"context"
	"errors"
	"strings"

	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfdiags"
)

type initialise struct{ fix.Init }

const initLasts = "what init installs stays installed"

func (initialise) effect() effect { return effect{unlocked: true, irreversible: initLasts} }

func (initialise) preview(_ context.Context, k *task) error {
	for _, selection := range k.target.Snapshot.Selections() {
		change := Change{Subject: "provider " + selection.Source.ForDisplay(), Action: selection.Action()}
		k.job.Changes = append(k.job.Changes, change)
	}
	return nil
}

// finalAnswers are init's errors that another try would not change, as it might a lost connection.
var finalAnswers = []string{
	"doesn't match any of the checksums", "no available releases match", "was not found in any of the search",
	"does not have a provider named", "Incompatible provider version", "Invalid legacy provider address",
	"Unreadable module directory", "Module not found", "Unresolvable module version constraint",
}

func (initialise) run(ctx context.Context, k *task) error {
	err := k.target.Engine.Init(ctx)
	failed, ok := errors.AsType[*tfdiags.CommandError](err)
	if !ok || len(failed.Diagnostics.Mentioning(finalAnswers...)) == 0 {
		return err
	}
	// Each provider has an error of its own, and the next diagnosis needs them all.
	return ErrNotInstallable.Errorf("%s: %s", failed.Command,
		strings.Join(lists.Map(failed.Diagnostics, tfdiags.Diagnostic.Text), "; "))
}

type unlock struct{ fix.Unlock }

func (unlock) effect() effect {
	return effect{unlocked: true, irreversible: "a lock cannot be given back to its holder"}
}

func (s unlock) preview(_ context.Context, k *task) error {
	k.job.ReleasesLock = k.job.masker.Mask(s.ID)
	if k.target.Snapshot.OpenBackend().Traits().UnlockIgnoresID {
		k.job.note("On this backend force-unlock may release any lock, whatever its ID. " +
			"tfrepair first checks that this one is still the lock that is held.")
	}
	return nil
}

func (s unlock) run(ctx context.Context, k *task) error {
	if k.target.Snapshot.OpenBackend().Traits().UnlockIgnoresID {
		err := k.target.Engine.ProbeLock(ctx)
		switch held, locked := errors.AsType[runner.LockedError](err); {
		case err == nil:
			return nil // it has been released since
		case !locked:
			return untouchedError{err}
		case held.ID != s.ID:
			return untouchedError{ErrChanged.About(s.ID,
				"%w, which is not the lock %s, so it was left alone", err, s.ID)}
		}
	}
	return k.target.Engine.Unlock(ctx, s.ID)
}
