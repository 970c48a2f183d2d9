//go:build unix

package ui_test

import (
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

// The second finding exists only once the first is fixed, and its ID matches the pattern too.
func TestAShortenedIDFixesNothingThatTheRepairUncovers(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.Main(`
resource "terraform_data" "first" {}
resource "terraform_data" "second" { count = length(compact([terraform_data.first.id])) }
resource "terraform_data" "third" { count = length(compact(terraform_data.second[*].id)) }`))
	s.Init()

	s.Fix("--allow", "review", "--only", "value-unknown:terraform_data.*").
		Want(2, "value-unknown:terraform_data.second[0]").WantFixed("value-unknown:terraform_data.first", "apply")
	if state := s.Read("terraform.tfstate"); strings.Contains(state, `"second"`) {
		t.Errorf("the second stage was applied:\n%s", state)
	}
}

func TestAFixOfSeveralRootsKeepsToTheChosenAttribute(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	vault, top := lab.StartVault(t), lab.NewStack(t)
	s := top.Root("app", vault, lab.Main(`
resource "vault_identity_entity" "app" {
  name     = "app"
  metadata = { replicas = "2", image = "web:1" }
}`))
	s.Apply()
	top.Root("empty", lab.Main(`locals {}`))
	vault.Write("identity/entity/name/app", lab.Data{"metadata": lab.Data{"replicas": "5", "image": "web:2"}})

	s.Fix("--chdir", top.Dir, "--recursive", "--allow", "review", "--use", "edit", "--attribute", "*.image").
		Want(0, "drift:vault_identity_entity.app")
	if got := s.Read("main.tf"); !strings.Contains(got, `replicas = "2", image = "web:2"`) {
		t.Errorf("want only the image kept:\n%s", got)
	}
}
