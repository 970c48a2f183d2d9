package fix

import (
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/cliconfig"
)

// Init runs init, which never upgrades a locked provider or migrates a state.
type Init struct{ Root }

// Commands implements Step.
func (Init) Commands(engine terraform.Engine) []string {
	return command(engine, "init", "-input=false")
}

// Relock adds this platform's hashes to the lock file, and runs init. Both are one step, so that the change to the lock
// file can be undone although init cannot.
type Relock struct {
	Root
	Providers []terraform.LockRequest
}

// Commands implements Step.
func (s Relock) Commands(engine terraform.Engine) []string {
	var commands []string
	for _, request := range s.Providers {
		args := []string{"providers", "lock"}
		switch from := request.From; from.Kind {
		case cliconfig.FilesystemMirror:
			args = append(args, "-fs-mirror="+from.ShownLocation())
		case cliconfig.NetworkMirror:
			args = append(args, "-net-mirror="+from.ShownLocation())
		}
		commands = append(commands, command(engine, append(args, request.Provider.String())...)...)
	}
	return append(commands, Init{}.Commands(engine)...)
}

// Unlock releases a state lock. The step is refused if the current lock has another ID.
type Unlock struct {
	Root
	ID string
}

// Commands implements Step.
func (s Unlock) Commands(engine terraform.Engine) []string {
	return command(engine, "force-unlock", s.ID)
}
