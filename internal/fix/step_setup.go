package fix

import (
	"context"

	"tfrepair/internal/terraform"
)

// Init runs init, which never upgrades a provider or migrates a state.
type Init struct{}

// Commands implements Step.
func (Init) Commands(engine terraform.Engine) []string {
	return command(engine, "init", "-input=false")
}

func (Init) effect() effect {
	return effect{unlocked: true, lasting: "what init installs stays installed"}
}

func (Init) preview(context.Context, *Executor, *Job) error { return nil }

func (Init) run(ctx context.Context, x *Executor, _ *Job) error { return x.writer.Init(ctx) }

// Unlock releases a lock. The backend refuses if the ID is not the holder's.
type Unlock struct{ ID string }

// Commands implements Step.
func (s Unlock) Commands(engine terraform.Engine) []string {
	return command(engine, "force-unlock", s.ID)
}

func (Unlock) effect() effect {
	return effect{unlocked: true, lasting: "a lock cannot be given back to its holder"}
}

func (Unlock) preview(context.Context, *Executor, *Job) error { return nil }

func (s Unlock) run(ctx context.Context, x *Executor, _ *Job) error {
	return x.writer.Unlock(ctx, s.ID)
}
