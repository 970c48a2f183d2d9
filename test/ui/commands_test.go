//go:build unix

package ui_test

import (
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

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
