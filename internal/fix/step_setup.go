package fix

import (
	"tfrepair/internal/terraform"
)

// Init runs init, which never upgrades a locked provider or migrates a state.
type Init struct{ Root }

// Commands implements Step.
func (Init) Commands(engine terraform.Engine) []string {
	return command(engine, "init", "-input=false")
}

// Unlock releases a lock. It is refused if the ID is not the holder's.
type Unlock struct {
	Root
	ID string
}

// Commands implements Step.
func (s Unlock) Commands(engine terraform.Engine) []string {
	return command(engine, "force-unlock", s.ID)
}
