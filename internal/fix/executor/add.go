package executor

import (
	"context"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/terraform/tfstate"
)

type addEntry struct{ fix.AddEntry }

func (s addEntry) effect() effect { return onState(journal.Forget, s.Entry.Address) }

func (s addEntry) preview(_ context.Context, k *task) error {
	k.job.does(s.Entry.Address, "add to the state")
	k.expects(s.Entry.Address, false)
	return nil
}

func (s addEntry) edit(_ *target, state *tfstate.Editor) error { return state.Add(s.Entry) }
