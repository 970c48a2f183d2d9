package fix

import (
	"context"
	"fmt"
	"slices"

	"tfrepair/internal/fix/journal"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfstate"
	"tfrepair/internal/words"
)

// Untaint clears the mark that makes the next apply replace an object.
type Untaint struct{ Address addrs.Address }

// Commands implements Step.
func (s Untaint) Commands(engine terraform.Engine) []string {
	return command(engine, "untaint", s.Address.String())
}

func (s Untaint) effect() effect { return onState(journal.Taint, s.Address) }

func (s Untaint) preview(_ context.Context, x *Executor, job *Job) error {
	if object := x.Snapshot.State.Object(s.Address); object == nil || !object.Tainted {
		return fmt.Errorf("%s is not tainted", s.Address)
	}
	job.does(s.Address, "untaint")
	return nil
}

func (s Untaint) run(ctx context.Context, x *Executor, _ *Job) error {
	return x.writer.Untaint(ctx, s.Address)
}

// taint reverses Untaint.
type taint struct{ Address addrs.Address }

func (s taint) Commands(engine terraform.Engine) []string {
	return command(engine, "taint", s.Address.String())
}

func (s taint) effect() effect { return onState(journal.Reinstate, s.Address) }

func (s taint) preview(_ context.Context, _ *Executor, job *Job) error {
	job.does(s.Address, "taint")
	job.Notes = append(job.Notes, "The next apply will replace it, as it would have before the repair.")
	return nil
}

func (s taint) run(ctx context.Context, x *Executor, _ *Job) error {
	return x.writer.Taint(ctx, s.Address)
}

// Forget drops entries from the state, and leaves their objects as they are.
type Forget struct{ Addresses []addrs.Address }

// Commands implements Step.
func (s Forget) Commands(engine terraform.Engine) []string {
	return command(engine, append([]string{"state", "rm"}, words.Of(s.Addresses)...)...)
}

func (s Forget) effect() effect { return onState(journal.Reinstate, s.Addresses...) }

func (s Forget) preview(_ context.Context, x *Executor, job *Job) error {
	for _, addr := range s.Addresses {
		if err := standsAlone(x.Snapshot.State, addr); err != nil {
			return err
		}
		job.does(addr, "forget")
	}
	job.whatIf.forgets = append(job.whatIf.forgets, s.Addresses...)
	return nil
}

func (s Forget) run(ctx context.Context, x *Executor, _ *Job) error {
	return x.writer.Remove(ctx, s.Addresses...)
}

func (s Forget) merge(other Step) (Step, bool) {
	next, ok := other.(Forget)
	return Forget{slices.Concat(s.Addresses, next.Addresses)}, ok
}

// standsAlone refuses an address with which a state command would take along
// more than one object: its deposed ones, or, given no key, all that have one.
func standsAlone(state *tfstate.State, addr addrs.Address) error {
	var taken int
	for _, object := range state.Objects {
		if object.Address == addr || object.Address.Resource() == addr {
			taken++
		}
	}
	switch {
	case taken == 0:
		return fmt.Errorf("%s is not in the state", addr)
	case taken > 1:
		return fmt.Errorf("%s stands for %d objects in the state, counting deposed ones, and the command would take them all", addr, taken)
	}
	return nil
}

// Move gives an entry of the state another address.
type Move struct{ From, To addrs.Address }

// Commands implements Step.
func (s Move) Commands(engine terraform.Engine) []string {
	return command(engine, "state", "mv", s.From.String(), s.To.String())
}

func (s Move) effect() effect { return onState(journal.Move, s.To, s.From) }

func (s Move) preview(_ context.Context, x *Executor, job *Job) error {
	if err := standsAlone(x.Snapshot.State, s.From); err != nil {
		return err
	}
	if x.Snapshot.State.Object(s.To) != nil {
		return fmt.Errorf("%s is already in the state", s.To)
	}
	job.does(s.To, "move from "+s.From.String())
	job.whatIf.moves = append(job.whatIf.moves, hcledit.Moved{From: s.From.String(), To: s.To.String()})
	job.whatIf.protected = append(job.whatIf.protected, s.To)
	return nil
}

func (s Move) run(ctx context.Context, x *Executor, _ *Job) error {
	return x.writer.Move(ctx, s.From, s.To)
}

func onState(inverse journal.InverseAction, addresses ...addrs.Address) effect {
	return effect{objects: addresses, state: true, inverse: &journal.Inverse{Action: inverse, Addresses: addresses}}
}
