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

func TestASecretInsideADynamicValueIsKnown(t *testing.T) {
	state, err := tfstate.Parse([]byte(`{"version": 4, "resources": [{
		"mode": "managed", "type": "terraform_data", "name": "a", "instances": [{
			"attributes": {"input": {"value": {"password": "hunter22"}, "type": ["object", {"password": "string"}]}},
			"sensitive_attributes": [[
				{"type": "get_attr", "value": "input"}, {"type": "get_attr", "value": "password"}]]
		}]}]}`))
	if err != nil {
		t.Fatal(err)
	}
	if got := state.Objects[0].Secrets(); len(got) != 1 || got[0] != "hunter22" {
		t.Errorf("the secrets are %q", got)
	}
}
