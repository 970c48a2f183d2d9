package fix

import (
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
)

// Import adds objects to the state and changes nothing else: if an object needs an update, the update stays pending.
// The whole step is refused if one object cannot be imported, or if the next plan would replace one. It must be the
// last step of its fix.
type Import struct {
	Root
	Objects []terraform.Import
	// Env has the environment variables that the provider needs for the import.
	Env terraform.Env
}

// Commands implements Step.
func (s Import) Commands(engine terraform.Engine) []string {
	var commands []string
	for _, object := range s.Objects {
		line := command(engine, "import", object.Address.String(), object.ID)[0]
		if object.ID == "" {
			line = ByHand("import %s with an import block and the identity %s", object.Address, object.Identity)
		} else if len(s.Env) > 0 {
			line = Shell(append([]string{"env"}, s.Env...)...) + " " + line
		}
		commands = append(commands, line)
	}
	return commands
}

// Addresses returns the addresses to which the objects are imported.
func (s Import) Addresses() []addrs.Address {
	return lists.Map(s.Objects, func(object terraform.Import) addrs.Address { return object.Address })
}
