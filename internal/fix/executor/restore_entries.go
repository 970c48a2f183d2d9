package executor

import (
	"context"
	"fmt"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/terraform/tfstate"
)

type restore struct{ fix.Restore }

func (s restore) effect() effect {
	effect := onState(journal.Reinstate, s.Addresses...)
	effect.inverse.Outputs = s.Outputs
	return effect
}

// preview lets the restored objects, and no others, be replaced by the next plan: the configuration may have
// changed since that version, and having them in the state is still better than losing them.
func (s restore) preview(_ context.Context, k *task) error {
	if err := s.keepsDeposed(k.target.state); err != nil {
		return err
	}
	for _, addr := range s.Addresses {
		held, earlier := k.target.state.Object(addr), s.From.Object(addr)
		switch {
		case earlier == nil:
			return fmt.Errorf("%w: version %s lacks %s", fix.ErrMalformed, s.Version, addr)
		case held == nil:
			k.job.does(addr, "add to the state")
		default:
			differences := attr.Diff(held.Attributes(), earlier.Attributes())
			change := k.target.round.describe(addr.String(), "update in the state", differences)
			k.job.Changes = append(k.job.Changes, change)
			if held.Attributes().Get("id").Text() != earlier.Attributes().Get("id").Text() {
				k.job.note("The state will no longer have the current object of " + addr.String() +
					", and nothing will delete that object.")
			}
		}
	}
	k.mayDestroy = s.Addresses
	return nil
}

// keepsDeposed refuses to lose a deposed object, since a copy replaces all the objects of an instance.
func (s restore) keepsDeposed(state *tfstate.State) error {
	for _, o := range state.Objects {
		if o.Deposed != "" && slices.Contains(s.Addresses, o.Address) && !s.From.HasAsDeposed(o) {
			return ErrWouldLose.About(o.Address.String(),
				"%s has a deposed object, whose entry would be lost", o.Address)
		}
	}
	return nil
}

func (s restore) edit(_ *target, state *tfstate.Editor) error {
	state.Continue(s.From)
	state.CopyOutputs(s.From, s.Outputs...)
	return state.Copy(s.From, s.Addresses...)
}

type reinstate struct{ fix.Reinstate }

func (s reinstate) effect() effect { return onEntries(s.Addresses...) }

func (s reinstate) preview(_ context.Context, k *task) error {
	action := "restore from the backup"
	if s.Backup == "" {
		action = "forget"
	}
	for _, addr := range s.Addresses {
		k.job.does(addr, action)
	}
	return nil
}

func (s reinstate) edit(t *target, state *tfstate.Editor) error {
	backup, err := t.readBackup(s.Backup)
	if err != nil {
		return err
	}
	state.CopyOutputs(backup, s.Outputs...)
	return state.Copy(backup, s.Addresses...)
}

func (t *target) readBackup(path string) (backup *tfstate.State, err error) {
	switch {
	case path == "":
		return &tfstate.State{}, nil
	case t.backups[path] == nil:
		t.backups[path], err = tfstate.ReadFile(path)
	}
	return t.backups[path], err
}
