package executor

import (
	"context"
	"slices"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfstate"
)

// editedState returns the state with the edits made, at the next serial.
func (t *target) editedState(edits []*task) (*tfstate.State, error) {
	editor, err := t.state.Edit()
	if err != nil {
		return nil, err
	}
	for _, k := range edits {
		if err := k.operation.(stateEdit).edit(t, editor); err != nil {
			return nil, err
		}
	}
	return editor.State()
}

// stopUnfitEdits stops the jobs whose state edits cannot be made after those of
// the jobs before them, so that one unfit edit does not cost the others their push.
func stopUnfitEdits(jobs []*Job) {
	for fit := false; !fit; {
		fit = true
		for _, edits := range lists.GroupBy(lists.Where(tasksOf(jobs), is[stateEdit]), targetOf) {
			t := edits[0].target
			editor, unreadable := t.state.Edit()
			for _, k := range edits {
				err := unreadable
				if err == nil && k.job.live() {
					err = k.operation.(stateEdit).edit(t, editor)
				}
				if err != nil {
					k.job.stop(err)
					fit = false // its earlier edits are in the copy, and others may rest on them
				}
			}
		}
	}
}

// pushEdits is the round's one write of a state's entries.
func (t *target) pushEdits(ctx context.Context, edits []*task) {
	t.perform(ctx, edits, func() error { return t.push(ctx, edits) })
}

// push stores the edited state, and checks that the backend then serves it: some
// accept a push and keep what they had.
func (t *target) push(ctx context.Context, edits []*task) error {
	edited, err := t.editedState(edits)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(edits, func(k *task) bool { return !k.hasArrived() }) {
		t.pulled = true // it has just been read, and there is nothing to write
		return nil
	}
	if err := t.Engine.Push(ctx, edited); err != nil {
		return err
	}
	before := t.state
	if err := t.readBack(ctx); err != nil {
		return err
	}
	if !t.state.SameEntries(edited) || t.keptEntry(before, edited, edits) {
		return ErrNotStored.Errorf(
			"the state was pushed, but the backend now serves another; " +
				"see whether someone else is at work, and run again")
	}
	return nil
}

// keptEntry reports whether an entry that the push was to change is as it was. It
// need not be just as it was pushed, since an engine drops the fields that it does not know.
func (t *target) keptEntry(before, edited *tfstate.State, edits []*task) bool {
	for _, k := range edits {
		for addr := range k.effect().touched().Entries {
			if was := before.EntryDigest(addr); edited.EntryDigest(addr) != was && t.state.EntryDigest(addr) == was {
				return true
			}
		}
	}
	return false
}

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
	k.job.note("The next apply will replace it, as it would have before the repair.")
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
		if err := k.target.standsAlone(addr); err != nil {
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
	return k.target.standsAlone(s.From)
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

// standsAlone refuses an address with which the step's command would take along
// more than one object: its deposed ones, or, given no key, all that have one.
func (t *target) standsAlone(addr addrs.Address) error {
	taken := len(t.state.Instance(addr))
	if addr.Key == "" {
		taken = t.state.CountIn(addr)
	}
	if taken > 1 {
		return ErrTakesSeveral.About(addr.String(),
			"%s stands for %d objects in the state, counting deposed ones, and the command would take them all",
			addr, taken)
	}
	return nil
}
