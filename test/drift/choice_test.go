package drift_test

import (
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

func TestOneAttributeIsIgnoredOneKeptAndOneUndone(t *testing.T) {
	t.Parallel()
	const id, source = "drift:vault_identity_entity.app", `resource "vault_identity_entity" "app" {
  name     = "app"
  policies = ["read"]
  metadata = { replicas = 2, image = "web:1" }
}
`
	vault := lab.StartVault(t)
	s := lab.NewStack(t, vault, lab.Main(source))
	s.Apply()
	vault.Write("identity/entity/name/app", lab.Data{
		"policies": []string{"debug", "read"}, "metadata": lab.Data{"replicas": "5", "image": "web:2"},
	})
	s.Run("--fix", "--use", "apply", "--attribute", "policies").WantExit(1).WantOutput("--attribute needs")

	settle := func(kind, pattern string) lab.Finding {
		return s.Fix("--allow", "review", "--use", kind, "--attribute", pattern).Want(0, id).Finding(id)
	}
	wantReported(t, settle("edit", "nothing"), "metadata.image", `policies: gained "debug"; this may widen access`)
	lab.WantEqual(t, "the kind", settle("ignore", `metadata["replicas"]`).Applied.Kind, "ignore")
	lab.WantEqual(t, "the status with an attribute left", settle("edit", "*.image").Status, "open")
	s.Fix("--allow", "review").Want(0).WantFixed(id, "apply")

	lab.WantEqual(t, "main.tf", s.Read("main.tf"), strings.Replace(source, `"web:1" }`,
		`"web:2" }`+"\n\n  lifecycle {\n    ignore_changes = [metadata[\"replicas\"]]\n  }", 1))
	live := vault.Read("identity/entity/name/app")
	lab.WantEqual(t, "the policies", live["policies"], any([]any{"read"}))
	lab.WantEqual(t, "the metadata", live["metadata"], any(map[string]any{"replicas": "5", "image": "web:2"}))
}

func TestKeepingFollowsTheValue(t *testing.T) {
	t.Parallel()
	pg := lab.StartPostgres(t)
	const source = postgresql + `variable "limits" { type = map(number) }
locals {
  own    = 10
  shared = 20
}
resource "postgresql_role" "r" {
  for_each         = var.limits
  name             = each.key
  connection_limit = each.value
}
module "m" {
  source = "./m"
  name   = "called"
  limit  = 30
}
module "n" {
  source = "./m"
  name   = "own"
  limit  = local.own
}
resource "postgresql_role" "a" {
  name             = "a"
  connection_limit = local.shared
}
resource "postgresql_role" "b" {
  name             = "b"
  connection_limit = local.shared
}
`
	s := lab.NewStack(t, pg, lab.Main(source), lab.Files{
		"prod.tfvars": "# limits\nlimits = { orders = 100, billing = 50 }\n",
		"m/main.tf": postgresql + `variable "name" {}
variable "limit" {}
resource "postgresql_role" "r" {
  name             = var.name
  connection_limit = var.limit
}`,
	})
	s.Apply("-var-file=prod.tfvars")
	pg.Query("ALTER ROLE orders CONNECTION LIMIT 300; ALTER ROLE called CONNECTION LIMIT 31; " +
		"ALTER ROLE own CONNECTION LIMIT 11; ALTER ROLE a CONNECTION LIMIT 21")

	report := s.Fix("--allow", "review", "--use", "edit", "--var-file", "prod.tfvars").Want(0)
	wantReported(t, report.Finding(`drift:postgresql_role.r["orders"]`), "prod.tfvars:2")
	lab.WantEqual(t, "prod.tfvars", s.Read("prod.tfvars"), "# limits\nlimits = { orders = 300, billing = 50 }\n")
	want := strings.NewReplacer("= 10", "= 11", "= 30", "= 31").Replace(source)
	lab.WantEqual(t, "main.tf", s.Read("main.tf"), strings.Replace(want, "local.shared\n",
		"local.shared\n\n  lifecycle {\n    ignore_changes = [connection_limit]\n  }\n", 1))
	s.WantPlan(nil, "-var-file=prod.tfvars")
}
