package executor

import (
	"context"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfstate"
)

type untaint struct{ fix.Untaint }

func (s untaint) effect() effect { return onState(journal.Taint, s.Address) }

func (s untaint) preview(_ context.Context, k *task) error {
	k.job.does(s.Address, "untaint")
	return nil
}

func (s untaint) edit(_ *target, state *tfstate.Editor) error { return state.Untaint(s.Address) }

type taint struct{ fix.Taint }

func (s taint) effect() effect { return onState(journal.Reinstate, s.Address) }

func (s taint) preview(_ context.Context, k *task) error {
	k.job.does(s.Address, "taint")
	k.job.note("The next apply will replace the object, as it would have before the repair.")
	return nil
}

func (s taint) edit(_ *target, state *tfstate.Editor) error { return state.Taint(s.Address) }

type forget struct{ fix.Forget }

func (s forget) effect() effect { return onState(journal.Reinstate, s.Addresses...) }

func (s forget) preview(_ context.Context, k *task) error {
	action := "forget"
	if s.Root != fix.OwnRoot {
		action += " in the root " + string(s.Root)
	}
	for _, addr := range s.Addresses {
		if err := k.target.namesOneObject(addr); err != nil {
			return err
		}
		k.job.does(addr, action)
	}
	return nil
}

func (s forget) edit(_ *target, state *tfstate.Editor) error {
	for _, addr := range s.Addresses {
		if err := state.Forget(addr); err != nil {
			return err
		}
	}
	return nil
}

type move struct{ fix.Move }

func (s move) effect() effect { return onState(journal.Move, s.To, s.From) }

func (s move) preview(_ context.Context, k *task) error {
	k.job.does(s.To, "move from "+s.From.String())
	k.expects(s.To, s.MayReplace)
	return k.target.namesOneObject(s.From)
}

// expects claims that the next plan keeps an object, or declares that it may replace it.
func (k *task) expects(addr addrs.Address, mayReplace bool) {
	if mayReplace {
		k.mayDestroy = append(k.mayDestroy, addr)
	} else {
		k.protects = append(k.protects, addr)
	}
}

func (s move) edit(_ *target, state *tfstate.Editor) error { return state.Move(s.From, s.To) }

// namesOneObject refuses an address if the step's command would affect more than one object. The command also
// affects deposed objects and, for an address with no key, every instance that has a key.
func (t *target) namesOneObject(addr addrs.Address) error {
	taken := len(t.state.Instance(addr))
	if addr.Key == "" {
		taken = t.state.CountIn(addr)
	}
	if taken > 1 {
		return ErrTakesSeveral.About(addr.String(),
			"%s refers to %d objects in the state, including deposed objects, and the command would affect all of them",
			addr, taken)
	}
	return nil
}
