package adopt_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

const usesPostgres = `terraform {
  required_providers {
    postgresql = { source = "cyrilgdn/postgresql" }
  }
}
`

func role(name string) string {
	return fmt.Sprintf("resource \"postgresql_role\" %[1]q {\n  name = %[1]q\n}\n", name)
}

// record saves the stack's plan for the rule's unit tests, and then its plan with
// import blocks for the pairs of address and ID.
func record(s *lab.Stack, name string, imports ...string) {
	dir := "../../internal/detect/adopt/testdata/" + name
	s.Record(dir)
	var blocks strings.Builder
	for pair := range slices.Chunk(imports, 2) {
		fmt.Fprintf(&blocks, "import {\n  to = %s\n  id = %q\n}\n", pair[0], pair[1])
	}
	s.Write("imports.tf", blocks.String())
	s.Record(dir + "-imported")
	s.Remove("imports.tf")
}

// TestPostgreSQL gives each subtest names of its own on one server.
func TestPostgreSQL(t *testing.T) {
	t.Parallel()
	pg := lab.StartPostgres(t)
	stack := func(t *testing.T, hcl string, options ...lab.Option) *lab.Stack {
		t.Parallel()
		return lab.NewStack(t, append(options, lab.Main(usesPostgres+hcl), pg)...)
	}

	t.Run("a lost state comes back, and the server is not written to", func(t *testing.T) {
		s := stack(t, `
resource "postgresql_role" "shop" {
  name     = "shop"
  login    = true
  password = "written-in-the-configuration"
}
resource "postgresql_database" "shop" {
  name  = "shop"
  owner = postgresql_role.shop.name
}
resource "postgresql_schema" "orders" {
  name     = "orders"
  database = postgresql_database.shop.name
}
resource "postgresql_schema" "default_database" {
  name = "shop_audit"
}
resource "postgresql_extension" "hashes" {
  name = "pgcrypto"
}
resource "postgresql_grant" "read" {
  database    = postgresql_database.shop.name
  role        = postgresql_role.shop.name
  schema      = postgresql_schema.orders.name
  object_type = "schema"
  privileges  = ["USAGE"]
}`)
		s.Apply("-parallelism=1")
		loseState(s)
		// A row's xmin changes whenever it is written.
		const versions = `select xmin::text from pg_authid where rolname = 'shop'
			union all select xmin::text from pg_database where datname = 'shop'
			union all select xmin::text from pg_namespace where nspname = 'shop_audit'`
		before := pg.Query(versions)

		s.ClearCalls()
		s.Check().Want(0)
		if plans := len(s.Calls("plan")); plans != 1 {
			t.Errorf("made %d plans without --adopt, want 1", plans)
		}
		untouched := s.Snapshot()
		s.Fix("--adopt").WantOffer(orphan("postgresql_database.shop"), "import", "review").WantExit(2)
		untouched.WantUnchanged()

		report := s.Fix(adoptAll...).Want(0, unchecked("postgresql_grant.read"))
		report.WantNoOutput("written-in-the-configuration", "SCRAM")
		wantProved(t, "postgresql_", report.Findings())
		wantSays(t, report.Finding(orphan("postgresql_role.shop")), "agrees: login, name",
			"writes the configured secret: password")
		wantSays(t, report.Finding(unchecked("postgresql_grant.read")), "will take it over")
		if got := s.State().Addresses(); len(got) != 5 {
			t.Errorf("the state holds %v, want all but the grant", got)
		}
		if after := pg.Query(versions); after != before {
			t.Errorf("row versions went from %q to %q", before, after)
		}
		s.Run("undo").WantExit(0)
		if got := s.State().Addresses(); len(got) != 0 {
			t.Errorf("the state still holds %v after undo", got)
		}
	})

	t.Run("a lost random_password is not overwritten", func(t *testing.T) {
		s := stack(t, `
resource "random_password" "billing" {
  length = 24
}
resource "postgresql_role" "billing" {
  name     = "billing"
  login    = true
  password = random_password.billing.result
}
resource "postgresql_database" "billing" {
  name  = "billing"
  owner = postgresql_role.billing.name
}`)
		s.Apply()
		// The next apply must not use "none" as the password.
		s.Write("terraform.tfstate.backup", s.Read("terraform.tfstate"))
		s.Remove("terraform.tfstate")
		if lab.Updating() {
			record(s, "password", "postgresql_role.billing", "billing", "postgresql_database.billing", "billing")
		}
		// Only a restore brings the password back, so that error stays when imports are asked for.
		const lost = "state-lost:default"
		report := s.Fix(append(adoptAll, "--use", "import")...).Want(2, lost, orphan("postgresql_role.billing")).
			WantFixed(orphan("postgresql_database.billing"), "import")
		wantRefused(t, report.Finding(orphan("postgresql_role.billing")),
			"overwrite the secret in password with a new value from random_password.billing")

		s.Replace("main.tf", "random_password.billing.result",
			"random_password.billing.result\n  lifecycle { ignore_changes = [password] }")
		s.Fix(append(adoptAll, "--use", "import")...).Want(2, lost).
			WantFixed(orphan("postgresql_role.billing"), "import")
	})

	t.Run("a log turns the rule on for what failed", func(t *testing.T) {
		s := stack(t, role("failed")+role("deleted_since"))
		pg.Query("create role failed; create role deleted_since; create role unmentioned")
		s.Write("apply.log", s.ApplyFails("already exists").Output())
		s.Write("more.tf", role("unmentioned"))
		pg.Query("drop role deleted_since")
		report := s.Fix("--log", "apply.log", "--allow", "review").Want(0, orphan("postgresql_role.deleted_since")).
			WantFixed(orphan("postgresql_role.failed"), "import")
		wantSays(t, report.Finding(orphan("postgresql_role.failed")), `role "failed" already exists`)
		wantRefused(t, report.Finding(orphan("postgresql_role.deleted_since")), "the provider does not find it")
		if s.State().Has("postgresql_role.unmentioned") {
			t.Error("adopted a role that the log does not mention")
		}
	})

	t.Run("an absent parent does not hide its dependents", func(t *testing.T) {
		s := stack(t, role("absent")+`
module "team" {
  source     = "./team"
  for_each   = toset(["red", "blue"])
  name       = each.key
  depends_on = [postgresql_role.absent]
}`, lab.Files{"team/main.tf": usesPostgres + "variable \"name\" {}\nresource \"postgresql_role\" \"this\" {\n  name = var.name\n}\n"})
		pg.Query("create role red")
		if lab.Updating() {
			record(s, "dependents", "postgresql_role.absent", "absent",
				`module.team["red"].postgresql_role.this`, "red")
		}
		report := s.Fix(adoptAll...).Want(0).WantFixed(orphan(`module.team["red"].postgresql_role.this`), "import")
		wantSays(t, report.Finding(nothingFound), "postgresql_role.absent: no object has the ID absent",
			"no object has the ID blue")
	})

	t.Run("edit writes import blocks and leaves the state alone", func(t *testing.T) {
		s := stack(t, role("reviewed")+role("also_reviewed"))
		pg.Query("create role reviewed; create role also_reviewed")
		s.Fix(append(adoptAll, "--use", "edit")...).Want(0).WantFixed(orphan("postgresql_role.reviewed"), "edit")
		if s.Exists("terraform.tfstate") || strings.Count(s.Read("imports.tf"), "import {") != 2 {
			t.Errorf("want no state and two blocks, got\n%s", s.Read("imports.tf"))
		}
		s.Apply().WantOutput("2 imported, 0 added")
	})

	t.Run("an object that has an owner is refused", func(t *testing.T) {
		t.Parallel()
		repo := lab.NewStack(t, pg)
		repo.Root("theirs", lab.Main(usesPostgres+role("theirs"))).Apply()
		s := repo.Root("ours", lab.Main(usesPostgres+role("held")))
		s.Apply()
		pg.Query("create role contested")
		s.Write("more.tf", role("theirs")+strings.Replace(role("held"), `"held" {`, `"again" {`, 1)+
			role("contested")+strings.Replace(role("contested"), `"contested" {`, `"rival" {`, 1))
		report := repo.Check("--adopt", "--recursive")
		wantRefused(t, report.Finding(orphan("postgresql_role.again")), "postgresql_role.held already manages it")
		wantRefused(t, report.Finding(orphan("postgresql_role.theirs")),
			"postgresql_role.theirs in theirs already manages it")
		wantRefused(t, report.Finding(orphan("postgresql_role.rival")),
			"postgresql_role.contested matches the same object")
	})

	t.Run("an object that another workspace holds is refused", func(t *testing.T) {
		s := stack(t, role("of_prod"), pg.Backend("workspaces"))
		s.Terraform("workspace", "new", "prod").WantExit(0)
		s.Apply()
		s.Terraform("workspace", "select", "default").WantExit(0)
		s.Check("--adopt").Want(2, "environment-mismatch:default")
		report := s.Fix(append(adoptAll, "--ignore=environment-mismatch")...).Want(2, orphan("postgresql_role.of_prod"))
		wantRefused(t, report.Finding(orphan("postgresql_role.of_prod")), "in workspace prod")
		s.WantPlan(lab.Changes{"postgresql_role.of_prod": "create"})
	})

	t.Run("the user's catalogue extends the built-in one", func(t *testing.T) {
		lab.SkipUnlessExhaustive(t)
		s := stack(t, `
resource "postgresql_publication" "feed" {
  name       = "feed"
  all_tables = true
}`)
		s.Apply()
		loseState(s)
		wantSays(t, s.Check("--adopt").Finding(unchecked("postgresql_publication.feed")),
			"may fail, take it over or make a duplicate", "import_id block")
		s.Write(".tfrepair.hcl",
			`import_id "postgresql_publication" { ids = ["${provider.database}.wrong", "${provider.database}.${name}"] }`)
		s.Fix(adoptAll...).Want(0).WantFixed(orphan("postgresql_publication.feed"), "import")
	})

	t.Run("a type that nothing knows is tried by the name in its error", func(t *testing.T) {
		lab.SkipUnlessExhaustive(t)
		s := stack(t, role("unknown_type"),
			lab.Files{".tfrepair.hcl": `import_id "postgresql_role" { second_create = "fails" }`})
		pg.Query("create role unknown_type")
		s.Write("apply.log", s.ApplyFails("already exists").Output())
		report := s.Fix("--log", "apply.log", "--allow", "review").Want(0)
		wantSays(t, report.Finding(orphan("postgresql_role.unknown_type")), "is its name")
	})

	t.Run("a provider is not asked until its settings are known", func(t *testing.T) {
		const server = `
resource "postgresql_database" "NAME" {
  name = "NAME"
}
provider "postgresql" {
  alias    = "NAME"
  database = postgresql_database.NAME.id
}
resource "postgresql_role" "NAME" {
  provider = postgresql.NAME
  name     = "in_NAME"
}`
		s := stack(t, strings.ReplaceAll(server, "NAME", "standing")+strings.ReplaceAll(server, "NAME", "unbuilt"))
		pg.Query("create database standing")
		pg.Query("create role in_standing; create role in_unbuilt")
		report := s.Fix(adoptAll...).Want(0).WantFixed(orphan("postgresql_role.standing"), "import")
		wantSays(t, report.Finding(nothingFound),
			"postgresql_role.unbuilt: its provider comes from postgresql_database.unbuilt")
	})

	for i, engine := range lab.Sample(lab.NoImportBlocks, lab.OpenTofu, lab.Old) {
		t.Run(engine.String(), func(t *testing.T) {
			name := fmt.Sprint("engine", i)
			s := stack(t, role(name)+role(name+"_absent"), engine)
			pg.Query("create role " + name)
			report := s.Fix(adoptAll...).Want(0).WantFixed(orphan("postgresql_role."+name), "import")
			wantSays(t, report.Finding(nothingFound), "no object has the ID "+name+"_absent")
		})
	}
}
