package executor

import (
	"context"
	"errors"
	"fmt"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfstate"
)

type pushState struct{ fix.PushState }

func (s pushState) effect() effect { return onState(journal.Reinstate, s.Changes...) }

func (s pushState) preview(_ context.Context, k *task) error {
	restored, err := k.target.editedState([]*task{k})
	if err == nil {
		k.restores(restored)
	}
	return err
}

func (s pushState) edit(t *target, state *tfstate.Editor) error {
	file, err := t.readState(s.File)
	if err != nil {
		return err
	}
	current := t.state
	if len(current.Objects) > 0 && file.Lineage != current.Lineage {
		return ErrWouldLose.About(s.File,
			"%s belongs to another state: its lineage is %s, not %s", s.File, file.Lineage, current.Lineage)
	}
	for _, object := range current.Managed() {
		if file.Object(object.Address) == nil {
			return ErrWouldLose.About(object.Address.String(),
				"%s does not have %s, so a push would lose that object", s.File, object.Address)
		}
	}
	if file.Extends(current) {
		return state.Replace(file)
	}
	// The backend's state may be newer, so keep its objects and add only the missing ones.
	return state.Copy(file, lists.Where(s.Changes, func(addr addrs.Address) bool {
		held := current.Object(addr)
		return held == nil || file.HasAsDeposed(held)
	})...)
}

type restoreLocal struct{ fix.RestoreLocal }

func (s restoreLocal) effect() effect {
	effect := onFile(s.File)
	effect.state = true
	return effect
}

func (s restoreLocal) preview(_ context.Context, k *task) error {
	if k.target.Snapshot.Backend.StateFile == "" || len(k.target.state.Raw) > 0 {
		return ErrWouldLose.About(s.File, "only a local state that is missing or cannot be read is replaced by a copy")
	}
	if _, err := k.target.files.read(s.File); err != nil {
		return err
	}
	restored, err := s.source(k.target)
	if err == nil {
		k.restores(restored)
		k.state = restored
	}
	return err
}

func (s restoreLocal) run(_ context.Context, k *task) error {
	restored, err := s.source(k.target)
	if err != nil {
		return err
	}
	return k.target.files.write(s.File, restored.Raw)
}

func (s restoreLocal) source(t *target) (*tfstate.State, error) {
	if s.Merged != nil {
		return s.Merged, nil
	}
	return t.readState(s.From)
}

func (t *target) readState(file string) (*tfstate.State, error) {
	data, err := t.files.read(file)
	if err != nil {
		return nil, err
	}
	state, err := tfstate.Parse(data)
	if err == nil && len(state.Objects) == 0 {
		err = errors.New("the file has no objects")
	}
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", file, err)
	}
	return state, nil
}

// restores records in the preview what the restored state adds and changes. An object may come back tainted or
// undeclared, or may make the plan fail. Having such an object in the state is still better than losing it, so
// the preview shows the problem and does not refuse the fix.
func (k *task) restores(restored *tfstate.State) {
	current := k.target.state
	for _, object := range restored.Objects {
		held := current.Object(object.Address)
		switch {
		case held == nil:
			k.job.does(object.Address, "add to the state")
		case object.Deposed == "" && held.Digest() != object.Digest():
			k.job.does(object.Address, "update in the state")
		default:
			continue
		}
		k.mayDestroy = append(k.mayDestroy, object.Address)
	}
	k.mayFail = true
	// The state's Version is not used, since an empty backend may report a new lineage at each read.
	for _, object := range restored.Objects {
		k.job.inputDigests = append(k.job.inputDigests, object.Digest())
	}
}
