package addrs

import (
	"encoding/json"
	"testing"
)

func TestASourceIsCompletedAsItsEngineWould(t *testing.T) {
	for source, want := range map[string][2]string{
		"vault":              {"registry.terraform.io/hashicorp/vault", "registry.opentofu.org/hashicorp/vault"},
		"Acme/Vault":         {"registry.terraform.io/acme/vault", "registry.opentofu.org/acme/vault"},
		"example.com/acme/x": {"example.com/acme/x", "example.com/acme/x"},
		"terraform":          {"terraform.io/builtin/terraform", "terraform.io/builtin/terraform"},
	} {
		if got := [2]string{ParseProvider(source, false).String(), ParseProvider(source, true).String()}; got != want {
			t.Errorf("%s is %q, want %q", source, got, want)
		}
	}
	if got := ParseProvider("a/b/c/d", false); !got.IsZero() {
		t.Errorf("a malformed source is %s", got)
	}
}

func TestStoredProvidersOfOneTypeDiffer(t *testing.T) {
	for stored, want := range map[string]ProviderConfig{
		`provider["registry.terraform.io/hashicorp/x"]`:     {Type: "x"},
		`provider["registry.opentofu.org/hashicorp/x"]`:     {Type: "x"},
		`provider["terraform.io/builtin/terraform"]`:        {Type: "terraform"},
		`provider["registry.terraform.io/-/x"]`:             {Namespace: "-", Type: "x"},
		`provider["example.com/hashicorp/x"]`:               {Namespace: "example.com/hashicorp", Type: "x"},
		`module.m.provider["registry.terraform.io/a/x"].eu`: {Module: "module.m", Namespace: "a", Type: "x", Alias: "eu"},
		`provider.x`: {},
	} {
		if got, _ := ParseProviderConfig(stored); got != want {
			t.Errorf("%s reads as %#v", stored, got)
		}
	}
}

func TestTheReleasedJSONOfAProviderConfigStays(t *testing.T) {
	const released = `{"module":"module.m","type":"vault","alias":"eu"}`
	var config ProviderConfig
	err := json.Unmarshal([]byte(released), &config)
	written, _ := json.Marshal(config)
	if err != nil || config.String() != "module.m.vault.eu" || string(written) != released {
		t.Errorf("it reads as %#v, %v, and is written as %s", config, err, written)
	}
}
