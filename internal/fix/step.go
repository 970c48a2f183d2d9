package fix

import (
	"errors"
	"fmt"
	"slices"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
)

// A Step is one write. Its Commands are what a person would run for the same
// result; the executor may get there another way, as with one push for many moves.
type Step interface {
	// Commands returns the step as a person would carry it out, with secrets masked.
	Commands(terraform.Engine) []string
	// In names the root that the step writes to.
	In() Root
}

// A Root names one of the roots that are being worked on. Every step has one.
type Root string

// OwnRoot is the root of the finding that a fix is for.
const OwnRoot Root = ""

// In implements part of Step.
func (r Root) In() Root { return r }

// CommandsOf returns a step's commands, each with its root if that is another.
func CommandsOf(step Step, engine terraform.Engine) []string {
	commands := step.Commands(engine)
	if step.In() == OwnRoot {
		return commands
	}
	return lists.Map(commands, func(line string) string { return line + "  " + ByHand("in the root %s", step.In()) })
}

// ErrMalformed means that a rule has made a fix that cannot be run.
var ErrMalformed = errors.New("the fix is malformed, which is a bug in tfrepair")

// Validate checks the shape of a fix. A step that goes through a saved plan must
// be its last, since the plan is made from all that comes before it.
func (f Fix) Validate() error {
	malformed := func(why string) error { return fmt.Errorf("%w: %s", ErrMalformed, why) }
	if len(f.Steps) == 0 {
		return malformed("it has no steps")
	}
	if f.Risk > Destructive {
		return malformed("its risk is unknown")
	}
	for i, step := range f.Steps {
		switch step.(type) {
		case nil:
			return malformed("a step is missing")
		case Apply, Refresh:
			if slices.ContainsFunc(f.Steps[:i], func(s Step) bool { return !isEdit(s) || s.In() != step.In() }) {
				return malformed("only edits of the same root may come before an apply or a refresh")
			}
		}
		switch step.(type) {
		case Apply, Refresh, Import:
			if i < len(f.Steps)-1 {
				return malformed("an apply, a refresh or an import must be the last step")
			}
		}
		if isEmpty(step) {
			return malformed(fmt.Sprintf("its %T names nothing", step))
		}
	}
	return nil
}

func isEdit(step Step) bool {
	_, ok := step.(Edit)
	return ok
}

// isEmpty matters most for a plan, which covers everything if it has no targets.
func isEmpty(step Step) bool {
	none := func(addresses []addrs.Address) bool {
		return len(addresses) == 0 || slices.ContainsFunc(addresses, addrs.Address.IsZero)
	}
	switch s := step.(type) {
	case Apply:
		idle := func(i Intent) bool { return len(i.Actions) == 0 }
		return none(s.Request().Targets) || slices.ContainsFunc(s.Intents, idle)
	case Refresh:
		return len(s.Outputs) == 0 && none(s.Targets)
	case Import:
		return none(s.Addresses())
	case Forget:
		return none(s.Addresses)
	case ReplaceProvider:
		return none(s.Addresses) || s.From.IsZero() || s.To.IsZero()
	case Rebind:
		return none(s.Addresses) || s.Source.IsZero()
	case Reimport:
		return none(s.Forgotten()) || none(s.Imports().Addresses())
	case Patch:
		return s.Address.IsZero() || len(s.Corrections) == 0
	case Restore:
		return none(s.Addresses) || s.From == nil
	case Move:
		return none([]addrs.Address{s.From, s.To})
	case Receive:
		return none([]addrs.Address{s.From, s.To}) || s.Root == OwnRoot
	case Shift:
		return len(s.All()) == 0
	case Edit:
		return s.File == "" || len(s.Changes) == 0 || slices.Contains(s.Changes, nil)
	case Relock:
		return len(s.Providers) == 0
	case Archive:
		return s.File == ""
	}
	return false
}
