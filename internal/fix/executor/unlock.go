package executor

import (
	"context"
	"errors"

	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/runner"
)

type unlock struct{ fix.Unlock }

func (unlock) effect() effect {
	return effect{unlocked: true, irreversible: "a lock cannot be given back to its holder"}
}

func (s unlock) preview(_ context.Context, k *task) error {
	k.job.ReleasesLock = k.job.masker.Mask(s.ID)
	if k.target.Snapshot.OpenBackend().Traits().UnlockIgnoresID {
		k.job.note("On this backend force-unlock may release any lock, whatever its ID. " +
			"tfrepair first checks that the state still has this lock.")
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
				"%w, which is not the lock %s, so the lock was not released", err, s.ID)}
		}
	}
	return k.target.Engine.Unlock(ctx, s.ID)
}
