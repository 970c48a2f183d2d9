package fix

import (
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfstate"
)

// AddEntry writes a state entry that an import cannot give, such as the entry of a random_pet, which has no
// remote object. It is refused if the next plan would replace the resource.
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
