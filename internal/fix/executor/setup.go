package executor

import (
	"context"

	"tfrepair/internal/fix"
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
	return nil
}

func (s unlock) run(ctx context.Context, k *task) error { return k.target.Engine.Unlock(ctx, s.ID) }
