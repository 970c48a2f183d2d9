package catalogue_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/config"
	"tfrepair/internal/lab"
)

// Each type that can be protected is here twice, with its protection on and off.
const stores = `
terraform {
  required_providers {
    postgresql = { source = "cyrilgdn/postgresql" }
  }
}
provider "aws" {
  region            = "us-east-1"
  s3_use_path_style = true
}
resource "aws_s3_bucket" "files" {
  count         = 2
  bucket        = "files${count.index}"
  force_destroy = count.index == 1
}
resource "aws_dynamodb_table" "orders" {
  count                       = 2
  name                        = "orders${count.index}"
  billing_mode                = "PAY_PER_REQUEST"
  hash_key                    = "id"
  deletion_protection_enabled = count.index == 0
  attribute {
    name = "id"
    type = "S"
  }
}
resource "postgresql_database" "orders" { name = "orders" }
resource "postgresql_schema" "shop" {
  count        = 2
  name         = "shop${count.index}"
  drop_cascade = count.index == 1
}
resource "vault_transit_secret_backend_key" "cards" {
  count            = 2
  backend          = "transit"
  name             = "cards${count.index}"
  deletion_allowed = count.index == 1
}
resource "vault_kv_secret_v2" "login" {
  count               = 2
  mount               = "logins"
  name                = "login${count.index}"
  data_json           = jsonencode({ user = "shop" })
  delete_all_versions = count.index == 1
}`

func TestDeletesDoWhatTheEntriesSay(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	vault, postgres, moto := lab.StartVault(t), lab.StartPostgres(t), lab.StartMoto(t)
	vault.Mount("transit", "transit")
	vault.Mount("logins", "kv-v2")
	stack := lab.NewStack(t, lab.Main(stores), vault, postgres, moto)
	stack.Apply()
	for _, n := range []string{"0", "1"} {
		moto.S3(http.MethodPut, "/files"+n+"/invoice", "paid")
		postgres.Query("create table shop" + n + ".orders (id int)")
	}

	before := stack.State()
	stack.ApplyFails("Error", "-destroy")
	after := stack.State()

	var deleted []string
	for address, instance := range before.Instances {
		resourceType, _, _ := strings.Cut(address, ".")
		entry, _ := new(config.File).Stateful(resourceType)
		text, err := json.Marshal(instance.Attributes)
		if err != nil {
			t.Fatal(err)
		}
		object := attr.OfJSON(text)
		if protection := entry.Protection(object); after.Has(address) != (protection != "") {
			t.Errorf("%s: it is still there: %v; its protection: %q", address, after.Has(address), protection)
		}
		if resourceType == "vault_kv_secret_v2" {
			kept := slices.Contains(vault.List("logins/metadata"), object.Get("name").Text())
			if mitigation := entry.Mitigation(object); kept != (mitigation != "") {
				t.Errorf("%s: its versions are kept: %v; its mitigation: %q", address, kept, mitigation)
			}
		}
		deleted = append(deleted, resourceType)
	}
	for _, entry := range new(config.File).StatefulTypes() {
		if entry.Verified == config.VerifiedRan && !slices.Contains(deleted, entry.Type) {
			t.Errorf("%s is marked as run, but this test does not delete one", entry.Type)
		}
	}
}
