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
	// Digest identifies the recovered values in the fix's signature, which masks the secrets in Entry.
	Digest string
}

// Commands implements Step.
func (s AddEntry) Commands(engine terraform.Engine) []string {
	return pushByHand(engine, "add an entry for "+s.Entry.Address.String()+" with the recovered value")
}
