package vault_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"tfrepair/internal/lab"
)

func TestWhatAnotherWorkspaceHoldsIsNotAdopted(t *testing.T) {
	const kv, policy = "vault_mount.kv", "vault_policy.app"
	_, s := start(t, lab.Main(mount("kv", "apps", "kv")+`
		resource "vault_policy" "app" {
		  name   = "app"
		  policy = "# none"
		}`))
	s.Terraform("workspace", "new", "prod").WantExit(0)
	s.Apply()
	s.ClearCalls()
	s.Check().Want(0)
	if calls := s.Calls("state", "pull"); len(calls) != 1 {
		t.Errorf("with nothing to adopt, %d states were pulled", len(calls))
	}

	s.Terraform("workspace", "select", "default").WantExit(0)
	s.Fix("--allow", "review").Want(2, "environment-mismatch:default")

	// With as many names that only this root has, it no longer looks like the wrong workspace.
	s.Write("own.tf", `resource "vault_policy" "own" {
  count  = 2
  name   = "own-${count.index}"
  policy = "# grants nothing"
}`)
	files := s.Snapshot()
	report := s.Fix("--allow", "review").Want(2, conflict+kv, overwrite+policy)
	wantSaid(t, report.Finding(conflict+kv), "error", "workspace prod")
	wantSaid(t, report.Finding(overwrite+policy), "warning", "workspace prod")
	files.WantUnchanged()

	s.Write("terraform.tfstate.d/prod/terraform.tfstate", "{ cut short")
	report = s.Check().Want(2, orphaned+kv, overwrite+policy)
	wantFixes(t, report.Finding(orphaned+kv), "import/destructive", "park/destructive", "cleanup/destructive")
	wantFixes(t, report.Finding(overwrite+policy), "import/destructive")
	wantSaid(t, report.Finding(orphaned+kv), "error", "workspace prod")
}

func TestAHalfMadeMountThatMayBeAnotherRootsIsNotFinishedUnasked(t *testing.T) {
	const id = orphaned + lab.JWTMount
	v, top := start(t, lab.NoInit, lab.Files{".git/HEAD": ""})
	mine := top.Root("mine", lab.Case(lab.HalfMadeMountCase))
	v.Mount(lab.JWTMountPath, "jwt")
	declare := func(path string) {
		top.Write("theirs/main.tf", "module \"auth\" {\n  source = \"../modules/auth\"\n  paths  = [\""+path+"\"]\n}\n")
	}
	top.Write("modules/auth/main.tf", `
		variable "paths" {}
		resource "vault_auth_backend" "j" {
		  for_each = toset(var.paths)
		  type     = "jwt"
		  path     = "k8s/${each.key}"
		}`)

	declare("backend-1")
	found := mine.Fix().Want(2, id).Finding(id)
	wantFixes(t, found, "finish/review", "park/review", "cleanup/destructive")
	wantSaid(t, found, "error", `module.auth.vault_auth_backend.j["backend-1"] in theirs`)
	if v.Read(lab.JWTMountPath+"/config") != nil {
		t.Error("the mount was given a config")
	}

	declare("backend-2")
	mine.Check().WantOffer(id, "finish", "safe")

	mine.Write("terraform.tfstate.d/prod/terraform.tfstate", "{ cut short")
	mine.Check().WantOffer(id, "finish", "review")
}

func TestABackendWithNoWorkspacesHasNoRivals(t *testing.T) {
	noState := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(noState.Close)
	backend := fmt.Sprintf("terraform {\n  backend \"http\" { address = %q }\n}\n", noState.URL)
	v, s := start(t, lab.Case(lab.HalfMadeMountCase), lab.Files{"backend.tf": backend})
	v.Mount(lab.JWTMountPath, "jwt")
	s.Check().WantOffer(orphaned+lab.JWTMount, "finish", "safe")
}

func TestWhatThePlanDeletesUnderAnotherTypeIsNotAdopted(t *testing.T) {
	const secret, policy, engine = "vault_kv_secret_v2.new", "vault_policy.new", "vault_mount.new"
	_, s := start(t, lab.Main(`
		resource "vault_generic_secret" "old" {
		  path      = "secret/app"
		  data_json = jsonencode({ key = "value" })
		}
		resource "vault_generic_endpoint" "old" {
		  for_each     = { "sys/policies/acl/app" = { policy = "# none" }, "sys/mounts/keys" = { type = "transit" } }
		  path         = each.key
		  data_json    = jsonencode(each.value)
		  disable_read = true
		}`))
	s.Apply()
	s.Write("main.tf", mount("new", "keys", "transit")+`
		resource "vault_kv_secret_v2" "new" {
		  mount     = "secret"
		  name      = "app"
		  data_json = jsonencode({ key = "value" })
		}
		resource "vault_policy" "new" {
		  name   = "app"
		  policy = "# none"
		}`)
	files := s.Snapshot()
	adopt := []string{"--adopt", "--allow", "review"}

	report := s.Fix(adopt...).
		Want(2, overwrite+secret, overwrite+policy, conflict+engine, "resource-at-risk:vault_generic_secret.old")
	wantSaid(t, report.Finding(overwrite+secret), "error", "state rm vault_generic_secret.old")
	files.WantUnchanged()

	s.Terraform("state", "rm", "vault_generic_secret.old", "vault_generic_endpoint.old").WantExit(0)
	s.Fix(adopt...).Want(0).WantFixed(overwrite+secret, "import").WantFixed(orphaned+engine, "import")
	wantOnlyUpdates(t, s)
}

func TestAnEditThatWouldReplaceAMountOfAnotherWorkspaceIsRefused(t *testing.T) {
	const id = "vault-mount-at-risk:vault_mount.m"
	v, s := start(t, lab.Main(`
		resource "vault_mount" "m" {
		  path  = "kv-${terraform.workspace}"
		  type  = "kv"
		  local = false
		}`))
	s.Apply()
	s.Terraform("workspace", "new", "prod").WantExit(0)
	s.Apply()
	v.Unmount("kv-prod")
	v.Write("sys/mounts/kv-prod", lab.Data{"type": "kv", "local": true})
	v.Write("kv-prod/db", lab.Data{"password": "made-up"})

	files := s.Snapshot()
	report := s.Fix("--allow", "review", "--use", "edit").Want(2, id)
	wantSaid(t, report.Finding(id), "error", "vault_mount.m in workspace default")
	files.WantUnchanged()
}
