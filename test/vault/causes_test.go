package vault_test

import (
	"testing"

	"tfrepair/internal/lab"
)

func TestALeadingSlashIsTakenOutAndTheLogIsNotDisowned(t *testing.T) {
	const id = orphaned + "vault_auth_backend.k"
	v, s := start(t, lab.Old, lab.Main(`
resource "vault_auth_backend" "k" {
  type = "kubernetes"
  path = "/clusters/one"
}`))
	s.Write("failed.log", s.ApplyFails("inconsistent result").Output())
	kept := keepsMounts(t, v)
	report := s.Fix("--allow", "review", "--log", "failed.log").Want(0).WantFixed(id, "edit")
	if len(report.Findings()) != 1 || len(report.Finding(id).Fixes) != 1 {
		t.Errorf("want one finding with one fix in\n%s", report.Result)
	}
	s.Apply()
	kept()
}

func TestAnImportBlockDoesNotHideAHalfMadeMount(t *testing.T) {
	v, s := start(t, lab.Main(`
variable "jwks_url" {}
resource "vault_jwt_auth_backend" "b" {
  path     = "k8s"
  jwks_url = var.jwks_url
}
import {
  to = vault_jwt_auth_backend.b
  id = "k8s"
}`))
	v.Mount("auth/k8s", "jwt")
	kept := keepsMounts(t, v)
	s.Fix().Want(0).WantFixed(orphaned+"vault_jwt_auth_backend.b", "finish")
	s.Apply()
	kept()
}

func TestATuneThatWasNeverWrittenIsNoDrift(t *testing.T) {
	v, s := start(t, lab.Main(`
variable "jwks_url" {}
resource "vault_jwt_auth_backend" "backend" {
  path     = "sso"
  jwks_url = var.jwks_url
  tune { listing_visibility = "unauth" }
}`))
	lab.TaintMount(s, v)
	s.Fix().Want(0).WantFixed(orphaned+lab.JWTMount, "finish")
	s.Apply()
	v.Write("sys/auth/sso/tune", lab.Data{"listing_visibility": "hidden"})
	s.Check().Want(0, "drift:"+lab.JWTMount)
}

// Community Vault ignores namespaces, so it can act as any namespace.
func TestAMountThatWasImportedWithoutItsNamespaceIsImportedAgain(t *testing.T) {
	v, s := start(t, lab.Main(mount("apps", "apps", "kv", `namespace = "team"`)))
	v.Mount("apps", "kv")
	v.Write("apps/db", lab.Data{"password": "made-up"})
	s.Terraform("import", "vault_mount.apps", "apps").WantExit(0)
	s.Fix("--allow", "review").Want(0).WantFixed(atRisk+"vault_mount.apps", "import")
	s.Apply()
	wantAlive(t, v, "apps/db")
}
