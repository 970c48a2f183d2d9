package refactor_test

import (
	"fmt"
	"strings"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/tools"
)

func TestANewTypeIsMovedIfTheProviderCanAndElseImported(t *testing.T) {
	t.Parallel()
	vault := lab.StartVault(t)
	s := lab.NewStack(t, vault, lab.Main(`
resource "null_resource" "mark" {}
resource "vault_auth_backend" "login" {
  type = "jwt"
  path = "login"
}`))
	s.Apply()
	before, accessor := s.State(), vault.Accessor("auth/login")
	vault.Write("auth/login/config", lab.Data{"jwks_url": vault.JWKS()})
	s.Write("main.tf", fmt.Sprintf(`
resource "terraform_data" "mark" {}
resource "vault_jwt_auth_backend" "login" {
  path     = "login"
  jwks_url = %q
}`, vault.JWKS()))

	s.Fix("--allow", "review", "--pair", "vault_auth_backend.login=vault_jwt_auth_backend.login").Want(0).
		WantFixed(renamed+"null_resource.mark", "edit").WantFixed(renamed+"vault_auth_backend.login", "reimport")
	s.Apply()
	wantKept(t, before, s.State(), "id", map[string]string{"null_resource.mark": "terraform_data.mark"})
	lab.WantEqual(t, "the accessor", vault.Accessor("auth/login"), accessor)
}

func TestANamespaceGetsItsVersionedType(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	engine := lab.WithKubernetes(lab.Current)
	if !lab.InOwnNetwork(t, t.Name(), []lab.Engine{engine}, tools.KubeAPIServer, tools.Etcd) {
		return
	}
	cluster := lab.StartCluster(t)
	for _, kind := range []string{"reimport", "edit"} {
		s := lab.NewStack(t, engine, lab.Main(fmt.Sprintf(`
provider "kubernetes" { config_path = %q }
resource "kubernetes_namespace" "app" {
  metadata { name = %q }
}`, cluster.Config, kind)))
		s.Apply()
		uid := func(address string) string {
			_, rest, _ := strings.Cut(s.State().Attr(address, "metadata"), "uid:")
			return rest
		}
		before := uid("kubernetes_namespace.app")
		s.Replace("main.tf", `"kubernetes_namespace"`, `"kubernetes_namespace_v1"`)

		s.Fix("--allow", "review", "--use", kind).Want(0).WantFixed(renamed+"kubernetes_namespace.app", kind)
		s.Apply()
		lab.WantEqual(t, "the namespace's UID", uid("kubernetes_namespace_v1.app"), before)
		lab.WantEqual(t, "the number of entries", len(s.State().Instances), 1)
	}
}
