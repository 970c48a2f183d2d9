package fix

import (
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfstate"
)

// AddEntry writes the state entry of a resource that has no remote object to import, such as a random_pet.
// It is refused if the next plan would replace the resource.
type AddEntry struct {
	Root
	Entry tfstate.Entry
}

// Commands implements Step.
func (s AddEntry) Commands(engine terraform.Engine) []string {
	return []string{ByHand("add an entry for %s with the recovered value to the state, and %s state push it",
		s.Entry.Address, engine.Command())}
}
