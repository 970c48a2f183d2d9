package fix

import (
	"strings"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/words"
)

// PushState replaces the state with a later one of the same lineage, such as an
// errored.tfstate. `state push` is no compare-and-swap, so the step refuses a
// file that lacks anything the state has.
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

// RestoreLocal copies a good state over the local backend's missing or damaged one.
// Terraform can neither read nor push over the latter. The journal's backup keeps the
// damaged file.
type RestoreLocal struct {
	Root
	From string // absolute, or relative to the root module
	// Missing is set if there is no state file at all.
	Missing bool
}

// Commands implements Step.
func (s RestoreLocal) Commands(terraform.Engine) []string {
	if s.Missing {
		return []string{ByHand("copy %s to where the state file was", s.From)}
	}
	return []string{ByHand("keep the damaged state file, and copy %s over it", s.From)}
}

// Reinstate puts entries back as a backup has them, and leaves the rest of the
// state as it is now.
type Reinstate struct {
	Root
	Addresses []addrs.Address
	Backup    string
}

// Commands implements Step.
func (s Reinstate) Commands(engine terraform.Engine) []string {
	return []string{ByHand("copy %s from %s into the state, and %s state push it",
		strings.Join(words.Of(s.Addresses), ", "), s.Backup, engine.Command())}
}
