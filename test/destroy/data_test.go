// Package destroy_test runs the rules about deletes and replacements, two owners and the wrong environment.
package destroy_test

import (
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

const databaseModule = `terraform {
  required_providers {
    postgresql = { source = "cyrilgdn/postgresql" }
  }
}
variable "encoding" {}
variable "copies" {}
resource "postgresql_database" "db" {
  count      = var.copies
  name       = "orders_${terraform.workspace}"
  encoding   = var.encoding
  lc_collate = "C"
  lc_ctype   = "C"
}
`

func TestAReplacedDatabaseIsAnErrorOnTheLineThatDidIt(t *testing.T) {
	t.Parallel()
	const address = "module.db.postgresql_database.db[0]"
	const id = "resource-at-risk:" + address
	pg := lab.StartPostgres(t)
	top := lab.NewStack(t, lab.NoInit, pg, lab.Files{"modules/db/main.tf": databaseModule})
	s := top.Root("live", pg.Backend("destroy"), lab.Files{
		"prod.tfvars": "copies   = 1\nencoding = \"UTF8\" # for the shop\n",
		"main.tf": `variable "encoding" {}
variable "copies" {}
module "db" {
  source   = "../modules/db"
  encoding = var.encoding
  copies   = var.copies
}`,
	})
	s.Init()
	s.Terraform("workspace", "new", "prod").WantExit(0)
	s.Apply("-var-file=prod.tfvars")
	const oid = "select oid from pg_database where datname = 'orders_prod'"
	before, written := pg.Query(oid), s.Read("prod.tfvars")

	s.Check("--var-file=prod.tfvars", "--var=copies=0").Want(0, id).WantOutput(`"count"`, "command line")
	s.Check("--var-file=prod.tfvars", "--destroy").Want(0, id)

	s.Replace("prod.tfvars", "UTF8", "LATIN1")
	s.Plan("-var-file=prod.tfvars", "-out=plan")
	s.Write("plan.json", s.Terraform("show", "-json", "plan").WantExit(0).Stdout)
	s.ClearCalls()
	for _, plan := range []string{"plan", "plan.json"} {
		cause := s.Check("--plan", plan).Want(2, id).Finding(id).Cause
		first, last := cause[0], cause[len(cause)-1]
		if first.Location.File != "prod.tfvars" || first.Location.Line != 2 ||
			last.Attribute != "encoding" || last.From != `"UTF8"` || last.To != `"LATIN1"` {
			t.Errorf("the cause from %s is %v", plan, cause)
		}
	}
	s.Run("check", "--plan=plan.json", "--format=github").WantExit(2).WantOutput("prod.tfvars,line=2,", "1 holds data")
	s.Run("check", "--plan=plan.json", "--format=sarif").WantExit(2).WantOutput(`prod.tfvars"`)
	if plans := s.Calls("plan"); len(plans) > 0 {
		t.Errorf("a saved plan cost more plans: %v", plans)
	}

	unasked := s.Fix("--var-file=prod.tfvars", "--allow", "review").Want(2, id).Finding(id)
	_, block, _ := strings.Cut(string(unasked.Advice), ":\n")
	s.Write(".tfrepair.hcl", block+"\n")
	s.Run("check", "--plan=plan.json").WantExit(0).WantNoOutput("No problems")
	s.Check("--var-file=prod.tfvars", "--var=copies=0").Want(0, id) // another cause
	s.Remove(".tfrepair.hcl")

	s.Fix("--var-file=prod.tfvars", "--allow", "review", "--use", "edit").Want(0).WantFixed(id, "edit")
	s.Apply("-var-file=prod.tfvars")
	if s.Read("prod.tfvars") != written || pg.Query(oid) != before {
		t.Errorf("the database is not the same, or the file is now\n%s", s.Read("prod.tfvars"))
	}
}

func TestPreventDestroyGetsTheSameAccount(t *testing.T) {
	t.Parallel()
	const id = "resource-at-risk:random_password.db"
	for _, engine := range lab.Sample(lab.Old, lab.Current, lab.OpenTofu) {
		t.Run(engine.String(), func(t *testing.T) {
			t.Parallel()
			s := lab.NewStack(t, engine, lab.Main(`resource "random_password" "db" {
  length = 20
  lifecycle {
    prevent_destroy = true
  }
}`))
			s.Apply()
			s.Replace("main.tf", "20", "24")
			report := s.Fix("--allow", "review", "--use", "ignore").Want(0).WantFixed(id, "ignore")
			if cause := report.Finding(id).Cause[0]; cause.Attribute != "length" ||
				cause.From != "20" || cause.To != "24" {
				t.Errorf("the cause is %v", cause)
			}
			s.WantPlan(nil)
		})
	}
}

func TestOnlyWhatNobodyAskedForIsAnError(t *testing.T) {
	t.Parallel()
	const imported, rotated = "resource-at-risk:random_password.imported", "resource-at-risk:random_password.rotated"
	s := lab.NewStack(t, lab.Main(`resource "random_password" "rotated" {
  length  = 12
  keepers = { version = "1" }
}
resource "random_pet" "name" { length = 2 }
`))
	s.Apply()
	s.Replace("main.tf", `"1"`, `"2"`)
	s.Replace("main.tf", "length = 2", "length = 3")
	s.Check().Want(0, rotated)

	s.Write("imported.tf", "resource \"random_password\" \"imported\" {\n  length  = 12\n  special = false\n}\n")
	s.Terraform("import", "random_password.imported", "exampleValue").WantExit(0)
	s.Write(".tfrepair.hcl", `stateful "random_pet" { holds = "name" }`)
	s.Check().Want(2, imported, rotated, "resource-at-risk:random_pet.name")
	s.Fix("--allow", "review", "--use", "ignore", "--only", imported).Want(0).WantFixed(imported, "ignore")
}

func TestAValueThatAnotherWorkspaceHasAppliedIsNotPutBack(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.Main(`locals { length = 20 }
resource "random_password" "db" { length = local.length }`))
	s.Apply()
	s.Replace("main.tf", "20", "24")
	s.Terraform("workspace", "new", "dev").WantExit(0)
	s.Apply()
	s.Fix("--workspace=default", "--allow", "review", "--use", "edit").Want(2, "resource-at-risk:random_password.db")
	s.WantPlan(nil)
}
