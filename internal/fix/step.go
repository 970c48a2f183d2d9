package fix

import (
	"errors"
	"fmt"
	"slices"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
)

// A Step is one write. Its Commands are what a person would run to get the same result. The executor may use another
// method, such as one state push for many moves.
type Step interface {
	// Commands returns the commands that a person would run, with secrets masked.
	Commands(terraform.Engine) []string
	// In names the root that the step writes to.
	In() Root
}

// A Root names one of the roots that tfrepair is working on. Every step has a Root.
type Root string

// OwnRoot is the root of the finding that a fix is for.
const OwnRoot Root = ""

// In implements part of Step.
func (r Root) In() Root { return r }

// CommandsOf returns a step's commands. If the step writes to another root, each command names that root in a comment.
func CommandsOf(step Step, engine terraform.Engine) []string {
	commands := step.Commands(engine)
	if step.In() == OwnRoot {
		return commands
	}
	return lists.Map(commands, func(line string) string { return line + "  " + ByHand("in the root %s", step.In()) })
}

// ErrMalformed means that a rule has made a fix that cannot be run.
var ErrMalformed = errors.New("the fix is malformed, which is a bug in tfrepair")

// Validate checks the structure of a fix. A step that applies a saved plan must be the last step, because the plan
// depends on all the steps before it.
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
			return malformed(fmt.Sprintf("its %T step has no target", step))
		}
	}
	return nil
}

func isEdit(step Step) bool {
	_, ok := step.(Edit)
	return ok
}

// isEmpty reports whether a step has no target. This matters most for a plan, which covers every resource if it has no
// targets.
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
