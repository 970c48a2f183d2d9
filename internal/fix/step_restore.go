package fix

import (
	"strings"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfstate"
	"tfrepair/internal/words"
)

// PushState replaces the state with a later state of the same lineage, such as an errored.tfstate. `state push` does
// not detect a write by someone else, so the step refuses a file that lacks anything that the current state has.
type PushState struct {
	Root
	File string // relative to the root module
	// Changes lists the addresses at which the file differs from the state.
	Changes []addrs.Address
}

// Commands implements Step.
func (s PushState) Commands(engine terraform.Engine) []string {
	return command(engine, "state", "push", s.File)
}

// RestoreLocal copies a good state file over a damaged local state file, which Terraform can neither read nor
// overwrite. The journal keeps the damaged file.
type RestoreLocal struct {
	Root
	File, From string // absolute, or relative to the root module
	// Merged, if set, is the merge of the two sides of a conflict in File. It is used in place of From.
	Merged *tfstate.State `json:"-"`
}

// Commands implements Step.
func (s RestoreLocal) Commands(terraform.Engine) []string {
	if s.Merged != nil {
		return []string{ByHand("keep a copy of %s, and merge its conflict instance by instance", s.File)}
	}
	return []string{ByHand("keep the damaged state file, and copy %s over it", s.From)}
}

// Restore copies entries from an earlier version, and leaves the rest of the state as it is now.
type Restore struct {
	Root
	Version   string
	Addresses []addrs.Address
	Outputs   []string
	// From is the content of that version, which is kept only in memory. The fix's Basis identifies it.
	From *tfstate.State `json:"-"`
}

// Commands implements Step.
func (s Restore) Commands(engine terraform.Engine) []string {
	return Reinstate{Addresses: s.Addresses, Outputs: s.Outputs, Backup: "version " + s.Version}.Commands(engine)
}

// Reinstate restores entries from a backup, and leaves the rest of the state as it is now.
type Reinstate struct {
	Root
	Addresses []addrs.Address
	Outputs   []string
	Backup    string // "" if there was no state
}

// Commands implements Step.
func (s Reinstate) Commands(engine terraform.Engine) []string {
	names := words.Of(s.Addresses)
	for _, name := range s.Outputs {
		names = append(names, "output."+name)
	}
	list := strings.Join(names, ", ")
	if s.Backup == "" {
		return []string{ByHand("remove %s from the state, then run %s state push", list, engine.Command())}
	}
	return []string{ByHand("copy %s from %s into the state, then run %s state push", list, s.Backup, engine.Command())}
}
