package tfstate_test

import (
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfstate"
)

func TestAnObjectHasItsProvidersSourceAndSchemaVersion(t *testing.T) {
	const recording = "testdata/opentofu.tfstate.json"
	if lab.Updating() {
		stack := lab.NewStack(t, lab.OpenTofu, lab.Main(`resource "random_string" "a" { length = 4 }`))
		stack.Apply()
		stack.Write(lab.Checkout(t, "internal", "terraform", "tfstate", recording), stack.Read("terraform.tfstate"))
	}
	state, err := tfstate.ReadFile(recording)
	if err != nil {
		t.Fatal(err)
	}
	object := state.Object(addrs.Address{Type: "random_string", Name: "a"})
	if object.ProviderSource.String() != "registry.opentofu.org/hashicorp/random" || object.SchemaVersion != 2 ||
		object.Provider != (addrs.ProviderConfig{Type: "random"}) {
		t.Errorf("the object is %+v", object)
	}
}
