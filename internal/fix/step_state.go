package fix

import (
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/words"
)

// Untaint clears the mark that makes the next apply replace an object.
type Untaint struct {
	Root
	Address addrs.Address
}

// Commands implements Step.
func (s Untaint) Commands(engine terraform.Engine) []string {
	return command(engine, "untaint", s.Address.String())
}

// Taint reverses Untaint.
type Taint struct {
	Root
	Address addrs.Address
}

// Commands implements Step.
func (s Taint) Commands(engine terraform.Engine) []string {
	return command(engine, "taint", s.Address.String())
}

// Forget removes entries from the state, and does not change the real objects.
type Forget struct {
	Root
	Addresses []addrs.Address
}

// Commands implements Step.
func (s Forget) Commands(engine terraform.Engine) []string {
	return command(engine, append([]string{"state", "rm"}, words.Of(s.Addresses)...)...)
}

// Move gives an entry of the state another address.
type Move struct {
	Root
	From, To addrs.Address
	// MayReplace is set if the user wants the move even where the next plan then replaces the object.
	MayReplace bool `json:",omitempty"`
}

// Commands implements Step.
func (s Move) Commands(engine terraform.Engine) []string {
	return command(engine, "state", "mv", s.From.String(), s.To.String())
}
