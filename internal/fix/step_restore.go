package fix

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"tfrepair/internal/fix/journal"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfstate"
	"tfrepair/internal/words"
)

// PushState replaces the state with a later one of the same lineage, such as an
// errored.tfstate. `state push` is no compare-and-swap, so the step refuses a
// file that lacks anything the state has.
type PushState struct {
	File string // relative to the root module
	// Changes lists the addresses at which the file differs from the state.
	Changes []addrs.Address
}

// Commands implements Step.
func (s PushState) Commands(engine terraform.Engine) []string {
	return command(engine, "state", "push", s.File)
}

func (s PushState) effect() effect { return onState(journal.Reinstate, s.Changes...) }

func (s PushState) preview(_ context.Context, x *Executor, job *Job) error {
	state, err := s.read(x, x.Snapshot.State)
	if err != nil {
		return err
	}
	job.restores(x.Snapshot.State, state)
	return nil
}

func (s PushState) run(ctx context.Context, x *Executor, _ *Job) error {
	state, err := s.read(x, x.state)
	if err != nil {
		return err
	}
	return x.writer.Push(ctx, state)
}

// read returns the state to push.
func (s PushState) read(x *Executor, current *tfstate.State) (*tfstate.State, error) {
	state, err := x.readState(s.File)
	if err != nil {
		return nil, err
	}
	if len(current.Objects) > 0 && state.Lineage != current.Lineage {
		return nil, fmt.Errorf("%s belongs to another state: its lineage is %s, not %s", s.File, state.Lineage, current.Lineage)
	}
	for _, object := range current.Objects {
		if !object.Address.Data && state.Object(object.Address) == nil {
			return nil, fmt.Errorf("%s lacks %s, which pushing it would lose", s.File, object.Address)
		}
	}
	if len(current.Objects) == 0 || state.Serial > current.Serial {
		return state.Succeeding(current)
	}
	// The state may have been written since the file was, and is then the better
	// witness to every object that both hold.
	gained := slices.DeleteFunc(slices.Clone(s.Changes), func(a addrs.Address) bool { return current.Object(a) != nil })
	return current.With(state, gained...)
}

// RestoreLocal copies a good state over the local backend's damaged one, which
// Terraform can neither read nor push over. The journal's backup keeps the
// damaged file.
type RestoreLocal struct {
	From string // absolute, or relative to the root module
}

// Commands implements Step.
func (s RestoreLocal) Commands(terraform.Engine) []string {
	return []string{byHand("keep the damaged state file, and copy %s over it", s.From)}
}

func (RestoreLocal) effect() effect {
	return effect{state: true, lasting: "a damaged state is not put back; the journal keeps it as the backup"}
}

func (s RestoreLocal) preview(_ context.Context, x *Executor, job *Job) error {
	if x.Snapshot.Backend.StateFile == "" || len(x.Snapshot.State.Raw) > 0 {
		return errors.New("only a local state that cannot be read is replaced by a copy")
	}
	state, err := x.readState(s.From)
	if err != nil {
		return err
	}
	job.restores(x.Snapshot.State, state)
	return nil
}

func (s RestoreLocal) run(_ context.Context, x *Executor, _ *Job) error {
	state, err := x.readState(s.From)
	if err != nil {
		return err
	}
	// In place: a write that is cut short leaves it no more damaged than it was.
	return os.WriteFile(x.Snapshot.Backend.StateFile, state.Raw, 0o600)
}

func (x *Executor) readState(file string) (*tfstate.State, error) {
	data, err := x.files.read(file)
	if err != nil {
		return nil, err
	}
	state, err := tfstate.Parse(data)
	if err == nil && len(state.Objects) == 0 {
		err = errors.New("it holds no objects")
	}
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", file, err)
	}
	return state, nil
}

// restores tells what the state gains by becoming another.
func (j *Job) restores(current, restored *tfstate.State) {
	for _, object := range restored.Objects {
		if held := current.Object(object.Address); held == nil {
			j.does(object.Address, "add to the state")
		} else if object.Deposed == "" && held.Digest() != object.Digest() {
			j.does(object.Address, "update in the state")
		}
	}
	j.grounds = append(j.grounds, restored.Version())
}

// reinstate puts entries back as a backup has them, and leaves the rest of the
// state as it is now.
type reinstate struct {
	Addresses []addrs.Address
	Backup    string
}

func (s reinstate) Commands(engine terraform.Engine) []string {
	return []string{byHand("copy %s from %s into the state, and %s state push it",
		strings.Join(words.Of(s.Addresses), ", "), s.Backup, engine.Command())}
}

func (s reinstate) effect() effect { return onState(journal.Reinstate, s.Addresses...) }

func (s reinstate) preview(_ context.Context, _ *Executor, job *Job) error {
	for _, addr := range s.Addresses {
		job.does(addr, "restore from the backup")
	}
	_, err := os.Stat(s.Backup)
	return err
}

func (s reinstate) run(ctx context.Context, x *Executor, _ *Job) error {
	data, err := os.ReadFile(s.Backup)
	if err != nil {
		return err
	}
	backup, err := tfstate.Parse(data)
	if err != nil {
		return err
	}
	state, err := x.state.With(backup, s.Addresses...)
	if err != nil {
		return err
	}
	return x.writer.Push(ctx, state)
}
