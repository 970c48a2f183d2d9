package executor

import (
	"context"
	"errors"
	"strings"

	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfdiags"
)

type initialise struct{ fix.Init }

const initIsIrreversible = "the providers and modules that init installs stay installed"

func (initialise) effect() effect { return effect{unlocked: true, irreversible: initIsIrreversible} }

func (initialise) preview(_ context.Context, k *task) error {
	for _, selection := range k.target.Snapshot.Selections() {
		change := Change{Subject: "provider " + selection.Source.ForDisplay(), Action: selection.Action()}
		k.job.Changes = append(k.job.Changes, change)
	}
	return nil
}

// permanentErrors are the errors of init that a retry would not change, unlike a lost connection.
var permanentErrors = []string{
	"doesn't match any of the checksums", "no available releases match", "was not found in any of the search",
	"does not have a provider named", "Incompatible provider version", "Invalid legacy provider address",
	"Unreadable module directory", "Module not found", "Unresolvable module version constraint",
}

func (initialise) run(ctx context.Context, k *task) error {
	err := k.target.Engine.Init(ctx)
	failed, ok := errors.AsType[*tfdiags.CommandError](err)
	if !ok || len(failed.Diagnostics.Mentioning(permanentErrors...)) == 0 {
		return err
	}
	// Each provider has a separate error, and the next diagnosis needs all of them.
	return ErrNotInstallable.Errorf("%s: %s", failed.Command,
		strings.Join(lists.Map(failed.Diagnostics, tfdiags.Diagnostic.Text), "; "))
}
