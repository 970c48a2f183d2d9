package executor

import (
	"context"
	"errors"

	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/runner"
)

type initialise struct{ fix.Init }

func (initialise) effect() effect {
	return effect{unlocked: true, irreversible: "what init installs stays installed"}
}

func (initialise) preview(_ context.Context, k *task) error {
	for _, selection := range k.target.Snapshot.Selections() {
		change := Change{Subject: "provider " + selection.Source.ForDisplay(), Action: selection.Action()}
		k.job.Changes = append(k.job.Changes, change)
	}
	return nil
}

func (initialise) run(ctx context.Context, k *task) error { return k.target.Engine.Init(ctx) }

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
