package executor

import (
	"context"
	"fmt"
	"slices"

	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

type reimport struct {
	fix.Reimport
	// imported holds the new entries, once the preview has made them.
	imported *tfstate.State
}

func (s *reimport) effect() effect {
	addresses := s.Imports().Addresses()
	inPlace := lists.Set(addresses)
	left := lists.Where(s.Forgotten(), func(addr addrs.Address) bool { return !inPlace[addr] })
	return onEntries(append(addresses, left...)...)
}

func (s *reimport) preview(ctx context.Context, k *task) (err error) {
	state, forgotten := k.target.state, lists.Set(s.Forgotten())
	for _, object := range s.Objects {
		if len(state.Instance(object.Address)) > 0 && !forgotten[object.Address] {
			return fmt.Errorf("%s %w", object.Address, tfstate.ErrTaken)
		}
		if err := k.target.namesOneObject(object.From); err != nil {
			return err
		}
		k.job.does(object.From, "forget")
		k.job.does(object.Address, "import")
	}
	k.protects = s.Imports().Addresses()
	k.check = s.keepsSecrets
	s.imported, err = s.importPrivately(ctx, k)
	return err
}

// importPrivately returns a state that has the new entries, and that is stored nowhere.
func (s *reimport) importPrivately(ctx context.Context, k *task) (*tfstate.State, error) {
	t, imports := k.target, s.Imports()
	overlay, err := t.overlay(ctx, lists.Where(k.earlier(), is[fileEdit]))
	if err == nil {
		overlay.State, err = t.state.Without(slices.Concat(s.Forgotten(), s.Aside)...)
	}
	if err != nil {
		return nil, err
	}
	// A targeted plan cannot be shown while an entry outside it still needs its provider's state upgrade.
	plan, err := t.speculate(ctx, terraform.PlanRequest{Overlay: overlay}, imports.Objects...)
	if err != nil {
		return nil, err
	}
	for _, addr := range imports.Addresses() {
		if change := plan.Change(addr); change == nil || !change.Importing {
			errs := plan.Diagnostics.Errors()
			own := errs.Where(func(d tfdiags.Diagnostic) bool { return d.Address == addr })
			return nil, ErrImportFails.About(addr.String(), "%s cannot be imported: %s", addr, append(own, errs...))
		}
	}
	return t.Engine.PriorState(plan)
}

// keepsSecrets refuses to drop the only copy of a secret that the server does not return.
func (s *reimport) keepsSecrets(plan *tfplan.Plan) error {
	for _, object := range s.Objects {
		change := plan.Change(object.Address)
		if change == nil {
			return notReached(plan, object.Address)
		}
		kept := lists.Set(slices.Concat(change.Before().Strings(), change.After().Strings()))
		isLost := func(secret string) bool { return secret != "" && !kept[secret] }
		for _, name := range object.Secrets.Keys() {
			if slices.ContainsFunc(object.Secrets.Get(name).Secrets(), isLost) {
				return ErrWouldLose.About(object.From.String(),
					"an import does not restore the secret in %s of %s", name, object.From)
			}
		}
	}
	return nil
}

func (s *reimport) edit(_ *target, state *tfstate.Editor) error {
	if err := (forget{fix.Forget{Addresses: s.Forgotten()}}).edit(nil, state); err != nil {
		return err
	}
	for _, addr := range s.Imports().Addresses() {
		if s.imported.Object(addr) == nil {
			return ErrImportFails.About(addr.String(),
				"the plan that imported %s does not contain its state entry", addr)
		}
	}
	return state.Copy(s.imported, s.Imports().Addresses()...)
}
