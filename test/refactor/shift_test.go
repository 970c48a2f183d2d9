package refactor_test

import (
	"testing"

	"tfrepair/internal/lab"
)

const teams = `
variable "teams" { default = ["red", "green", "blue"] }
resource "vault_mount" "team" {
  count = length(var.teams)
  path  = var.teams[count.index]
  type  = "kv"
}
`

func startTeams(t *testing.T, more string) (*lab.Stack, *lab.Vault) {
	t.Helper()
	vault := lab.StartVault(t)
	s := lab.NewStack(t, vault, lab.Main(teams+more))
	s.Apply()
	for _, team := range []string{"red", "green", "blue"} {
		vault.Write(team+"/owner", lab.Data{"team": team})
	}
	return s, vault
}

func wantOwnSecrets(t *testing.T, vault *lab.Vault, teams ...string) {
	t.Helper()
	for _, team := range teams {
		lab.WantEqual(t, "the owner of "+team, vault.Read(team + "/owner")["team"], any(team))
	}
}

func TestAShiftOfMountsTakesTheirPasswordsAlong(t *testing.T) {
	t.Parallel()
	s, vault := startTeams(t, `
resource "random_password" "team" {
  count  = length(var.teams)
  length = 12
}
resource "vault_kv_secret" "login" {
  count     = length(var.teams)
  path      = "${vault_mount.team[count.index].path}/login"
  data_json = jsonencode({ password = random_password.team[count.index].result })
}`)
	password := vault.Read("blue/login")["password"]
	s.Replace("main.tf", `"green", `, "")
	s.ClearCalls()

	const id = renamed + "vault_mount.team[2]"
	report := s.Fix("--allow", "review").
		Want(0, "vault-mount-at-risk:vault_mount.team[2]", "resource-at-risk:random_password.team[2]").
		WantFixed(id, "move")
	lab.WantEqual(t, "the severity", report.Finding(id).Severity, "error")
	lab.WantEqual(t, "the number of renames", len(report.Rule("resource-renamed")), 1)
	lab.WantSaid(t, report.Finding(id), "vault_mount.team[2] is now vault_mount.team[1]", "for_each")
	lab.WantEqual(t, "the number of writes", len(s.Calls("state", "push", "-lock=true")), 1)

	s.Apply()
	wantOwnSecrets(t, vault, "red", "blue")
	lab.WantEqual(t, "blue's password", vault.Read("blue/login")["password"], password)
	lab.WantEqual(t, "green's accessor", vault.Mounts()["green"], "")
}

func TestAShiftOfReplacedObjectsIsUndone(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	for _, engine := range lab.Sample(lab.Current, lab.Old, lab.OpenTofu) {
		s := lab.NewStack(t, engine, lab.Files{"user/main.tf": `
variable "name" {}
resource "random_password" "this" { length = 12 }
resource "random_id" "this" {
  byte_length = 4
  keepers     = { name = var.name }
}`, "main.tf": `
locals { names = ["alpha", "beta", "gamma"] }
module "user" {
  source = "./user"
  count  = length(local.names)
  name   = local.names[count.index]
}`})
		s.Apply()
		before := s.State()
		s.Replace("main.tf", `"beta"`, `"new", "beta"`)

		s.Fix("--allow", "review").Want(0).WantFixed(renamed+"module.user[1].random_id.this", "move")
		wantKept(t, before, s.State(), "result", map[string]string{
			"module.user[1].random_password.this": "module.user[2].random_password.this",
			"module.user[2].random_password.this": "module.user[3].random_password.this",
		})
		s.WantPlan(lab.Changes{
			"module.user[1].random_id.this": "create", "module.user[1].random_password.this": "create",
		})

		s.Run("undo").WantExit(0)
		after := s.State()
		lab.WantEqual(t, "the number of objects", len(after.Instances), len(before.Instances))
		for _, address := range before.Addresses() {
			wantKept(t, before, after, "id", map[string]string{address: address})
		}
	}
}

func TestAHalfAppliedShiftIsTakenBackAndThenMoved(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	s, vault := startTeams(t, `
resource "random_password" "team" {
  count  = length(var.teams)
  length = 12
}
resource "vault_policy" "team" {
  count  = length(var.teams)
  name   = vault_mount.team[count.index].path
  policy = "# ${random_password.team[count.index].result}"
}`)
	s.Replace("main.tf", `"blue"]`, `"blue", "gold"]`)
	s.Apply()
	vault.Write("gold/owner", lab.Data{"team": "gold"})
	earlier, before := s.Read("terraform.tfstate"), s.State()
	s.Replace("main.tf", `["red"`, `["new", "red"`)
	s.Apply("-target=vault_mount.team[0]")
	s.Apply("-target=vault_mount.team[1]", "-target=random_password.team")
	s.ApplyFails("already in use", "-target=vault_mount.team[3]")
	s.Write("terraform.tfstate.backup", earlier) // as if they were one apply, whose order no test can choose

	const id = renamed + "vault_mount.team[1]"
	lab.WantSaid(t, s.Check().Want(2, id).Finding(id),
		`vault_mount.team[0] now has path "new", but it had path "red" before that apply`)
	s.Fix("--allow", "review").Want(0, "resource-at-risk:random_password.team[8]").WantFixed(id, "apply").
		WantFixed(renamed+"vault_mount.team[0]", "apply").WantFixed(renamed+"vault_mount.team[3]", "move")
	s.Apply()
	wantKept(t, before, s.State(), "result", map[string]string{
		"random_password.team[0]": "random_password.team[1]", "random_password.team[3]": "random_password.team[4]",
	})
	wantOwnSecrets(t, vault, "red", "green", "blue", "gold")
}

// With no earlier state there is no fix. The test follows each step of the advice, to show that the advice solves the
// problem.
func TestAHalfAppliedShiftIsNoDrift(t *testing.T) {
	t.Parallel()
	s, vault := startTeams(t, "")
	s.Replace("main.tf", `["red"`, `["new", "red"`)
	s.Apply("-target=vault_mount.team[0]")
	s.ApplyFails("already in use", "-target=vault_mount.team[2]")
	s.Remove("terraform.tfstate.backup")

	const id = renamed + "vault_mount.team[2]"
	before := s.Snapshot()
	lab.WantSaid(t, s.Fix("--allow", "review").Want(2, id).Finding(id), "Put the list back")
	before.WantUnchanged()
	if !lab.Exhaustive() {
		return
	}

	s.Replace("main.tf", `["new", "red"`, `["red"`)
	s.Apply()
	wantOwnSecrets(t, vault, "red", "green", "blue")
	s.Replace("main.tf", `["red"`, `["new", "red"`)
	s.Fix("--allow", "review").Want(0)
	s.Apply()
	wantOwnSecrets(t, vault, "red", "green", "blue")
}

func TestAShiftWhoseApplyChangedNothingIsStillRepaired(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	s, vault := startTeams(t, "")
	s.Replace("main.tf", `["red"`, `["new", "red"`)
	s.ApplyFails("already in use", "-target=vault_mount.team[2]")

	s.Fix("--allow", "review").Want(0).WantFixed(renamed+"vault_mount.team[2]", "move")
	s.Apply()
	wantOwnSecrets(t, vault, "red", "green", "blue")
}

func TestAShiftOfDatabasesDropsOnlyTheOneThatLeft(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	pg := lab.StartPostgres(t)
	s := lab.NewStack(t, pg, lab.Main(postgresql+`
variable "dbs" { default = ["old", "orders", "billing"] }
resource "postgresql_database" "db" {
  count = length(var.dbs)
  name  = "${var.dbs[count.index]}"
}`))
	s.Apply()
	const query = "SELECT oid, datname FROM pg_database WHERE datname IN ('orders', 'billing') ORDER BY datname"
	before := pg.Query(query)
	s.Replace("main.tf", `"old", `, "")

	const id = renamed + "postgresql_database.db[1]"
	s.Check().Want(2, id)
	s.Fix("--allow", "review").Want(0, "resource-at-risk:postgresql_database.db[2]").WantFixed(id, "move")
	s.Apply()
	lab.WantEqual(t, "the databases", pg.Query(query), before)
	lab.WantEqual(t, "the one that left", pg.Query("SELECT datname FROM pg_database WHERE datname = 'old'"), "")
}

const postgresql = `
terraform {
  required_providers {
    postgresql = { source = "cyrilgdn/postgresql" }
  }
}
`
