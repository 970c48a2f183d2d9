package token_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"tfrepair/internal/config"
	"tfrepair/internal/lab"
)

func TestCatalogueAgreesWithTheProvidersSchemas(t *testing.T) {
	t.Parallel()
	stack := lab.NewStack(t, lab.ReleasedProviders, lab.Main(`
terraform {
  required_providers {
    aws     = { source = "hashicorp/aws" }
    grafana = { source = "grafana/grafana" }
    tls     = { source = "hashicorp/tls" }
    vault   = { source = "hashicorp/vault" }
  }
}`))
	var schemas struct {
		Providers map[string]struct {
			Resources map[string]json.RawMessage `json:"resource_schemas"`
		} `json:"provider_schemas"`
	}
	if err := json.Unmarshal([]byte(stack.Terraform("providers", "schema", "-json").WantExit(0).Stdout),
		&schemas); err != nil {
		t.Fatal(err)
	}
	checked := 0
	for source, provider := range schemas.Providers {
		prefix := source[strings.LastIndex(source, "/")+1:] + "_"
		for _, token := range new(config.File).Tokens() {
			if !strings.HasPrefix(token.Type, prefix) {
				continue
			}
			var schema tfjson.Schema
			if err := json.Unmarshal(provider.Resources[token.Type], &schema); err != nil {
				t.Fatalf("%s has no %s: %v", source, token.Type, err)
			}
			checkEntry(t, token, schema.Block.Attributes)
			checked++
		}
	}
	if checked < 19 {
		t.Errorf("only %d entries were checked", checked)
	}
}

func checkEntry(t *testing.T, token config.Token, attributes map[string]*tfjson.SchemaAttribute) {
	t.Helper()
	for _, name := range slices.Concat(token.Secrets, token.DeadFlags(),
		[]string{token.ExpiresAt, token.IssuedAt, token.Lifetime, token.FixedDate}) {
		if name != "" && attributes[name] == nil {
			t.Errorf("%s has no attribute %s", token.Type, name)
		}
	}
	settable := func(name string) bool {
		return attributes[name] != nil && (attributes[name].Optional || attributes[name].Required)
	}
	if token.FixedDate != "" && !settable(token.FixedDate) {
		t.Errorf("%s.%s cannot be set, so it fixes no date", token.Type, token.FixedDate)
	}
	if token.FixedDate == "" && settable(token.ExpiresAt) {
		t.Errorf("%s.%s can be set, so it is a fixed_date", token.Type, token.ExpiresAt)
	}
}

func TestUsersAddTypes(t *testing.T) {
	t.Parallel()
	const id = "token-expired:terraform_data.key"
	stack := lab.NewStack(t, lab.Main(`
resource "terraform_data" "key" {
  input = { until = "2020-01-01" }
}`))
	stack.Apply()
	stack.Check().Want(0)

	stack.Write(".tfrepair.hcl", `
token "terraform_data" {
  secrets     = ["id"]
  expires_at  = "output.until"
  time_format = "date"
}`)
	lab.WantSaid(t, stack.Check().Want(0, id).WantOffer(id, "rotate", "review").
		Finding(id), "2020-01-01", "has never been run")
}

func TestCertificateThatItsProviderRenews(t *testing.T) {
	t.Parallel()
	const id = "token-expired:tls_self_signed_cert.web"
	stack := lab.NewStack(t, lab.Main(`
resource "tls_private_key" "web" { algorithm = "ED25519" }
resource "tls_self_signed_cert" "web" {
  private_key_pem       = tls_private_key.web.private_key_pem
  allowed_uses          = ["server_auth"]
  validity_period_hours = 0
}`))
	stack.Apply()
	stack.Replace("main.tf", "= 0", "= 24")

	stack.Fix("--allow", "review").Want(0).WantFixed(id, "rotate")
	stack.WantPlan(nil)
}

func TestDateIsMovedInPlace(t *testing.T) {
	t.Parallel()
	const key = "terraform_data.key"
	stack := lab.NewStack(t, lab.Main(`resource "terraform_data" "key" {
  input = "2020-01-01"
}`), lab.Files{".tfrepair.hcl": `
token "terraform_data" {
  secrets          = ["id"]
  fixed_date       = "input"
  time_format      = "date"
  extends_in_place = true
}`})
	stack.Apply()
	secret := stack.State().Attr(key, "id")

	stack.Fix("--allow", "review").Want(0).WantFixed("token-expired:"+key, "edit")
	if stack.State().Attr(key, "id") != secret {
		t.Error("the key was replaced")
	}
	stack.WantPlan(nil)
}
