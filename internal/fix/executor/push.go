package executor

import (
	"context"
	"slices"

	"tfrepair/internal/lists"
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

// stopInvalidEdits stops the jobs whose state edits cannot be made after those of the jobs before them, so that
// one invalid edit does not prevent the push of the other edits.
func stopInvalidEdits(jobs []*Job) {
	for valid := false; !valid; {
		valid = true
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
					valid = false // the job's earlier edits are in the copy, and other jobs may depend on them
				}
			}
		}
	}
}

// pushEdits is the round's one write of a state's entries.
func (t *target) pushEdits(ctx context.Context, edits []*task) {
	t.perform(ctx, edits, func() error { return t.push(ctx, edits) })
}

// push stores the state with the edits made.
func (t *target) push(ctx context.Context, edits []*task) error {
	edited, err := t.editedState(edits)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(edits, func(k *task) bool { return !k.hasArrived() }) {
		t.pulled = true // the state has just been read, and there is nothing to write
		return nil
	}
	return t.store(ctx, edited, edits)
}

// store pushes a state, and checks that the backend then returns it. Some backends accept a push and keep the old
// state.
func (t *target) store(ctx context.Context, edited *tfstate.State, edits []*task) error {
	if err := t.Engine.Push(ctx, edited); err != nil {
		return err
	}
	before := t.state
	if err := t.readBack(ctx); err != nil {
		return err
	}
	if !t.state.SameEntries(edited) || t.keptEntry(before, edited, edits) {
		return ErrNotStored.Errorf(
			"the state was pushed, but the backend now returns a different state; " +
				"check whether another run is active, and run again")
	}
	return nil
}

// keptEntry reports whether an entry that the push should have changed is unchanged. The entry need not be
// exactly the pushed one, since an engine drops the fields that it does not know.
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
