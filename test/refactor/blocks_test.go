package refactor_test

import (
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

func TestOneMovedBlockServesEveryWorkspace(t *testing.T) {
	t.Parallel()
	for _, engine := range lab.Sample(lab.Current, lab.Old, lab.OpenTofu) {
		const inner = `
variable "name" {}
resource "terraform_data" "old" { input = var.name }`
		s := lab.NewStack(t, engine, lab.Files{"app/main.tf": inner, "site/main.tf": inner, "main.tf": `
locals { size = terraform.workspace == "prod" ? 3 : 2 }
resource "terraform_data" "old" {
  count = local.size - 1
  input = "disk-${count.index}"
}
module "old" {
  source = "./app"
  count  = local.size
  name   = "app-${count.index}"
}
module "site" {
  source = "./site"
  count  = local.size
  name   = "site-${count.index}"
}`})
		s.Terraform("workspace", "new", "prod").WantExit(0)
		s.Apply()
		s.Terraform("workspace", "select", "default").WantExit(0)
		s.Apply()
		s.Replace("main.tf", `"old"`, `"new"`)
		s.Replace("site/main.tf", `"old"`, `"new"`)
		s.Init()

		report := s.Fix("--allow", "review").Want(0)
		lab.WantEqual(t, "the group", report.Finding(renamed+"module.old[0].terraform_data.old").Group,
			report.Finding(renamed+"module.old[1].terraform_data.old").Group)
		lab.WantEqual(t, "the number of blocks in the root", strings.Count(s.Read("moved.tf"), "moved {"), 2)
		lab.WantEqual(t, "the number of blocks in the module", strings.Count(s.Read("site/moved.tf"), "moved {"), 1)
		changes := s.With(lab.Env{"TF_WORKSPACE": "prod"}).Plan().Changes
		lab.WantEqual(t, "the number of changes in prod", len(changes), 8)
		for address, action := range changes {
			lab.WantEqual(t, "the action on "+address, action, "move")
		}
	}
}

func TestAnIndexIsAnotherItemInAnotherWorkspace(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	s := lab.NewStack(t, lab.Files{"user/main.tf": `
variable "name" {}
resource "terraform_data" "role" { input = "${terraform.workspace}-${var.name}" }
resource "random_password" "this" { length = 12 }`, "main.tf": `
locals { users = terraform.workspace == "prod" ? ["ann", "cy"] : ["ann", "bob", "cy"] }
module "user" {
  source = "./user"
  count  = length(local.users)
  name   = local.users[count.index]
}`})
	s.Apply()
	s.Terraform("workspace", "new", "prod").WantExit(0)
	s.Apply()
	s.Terraform("workspace", "select", "default").WantExit(0)
	prod := s.With(lab.Env{"TF_WORKSPACE": "prod"})
	before, inProd := s.State(), prod.State()
	s.Replace("main.tf", "count  = length(local.users)", "for_each = toset(local.users)")
	s.Replace("main.tf", "local.users[count.index]", "each.key")

	password := func(key string) string { return "module.user[" + key + "].random_password.this" }
	s.Fix("--allow", "review").Want(0).WantFixed(renamed+password("0"), "move").WantFixed(renamed+password("1"), "move")
	prod.Fix("--allow", "review").Want(0)
	s.Apply()
	prod.Apply()
	wantKept(t, before, s.State(), "result", map[string]string{
		password("0"): password(`"ann"`), password("1"): password(`"bob"`), password("2"): password(`"cy"`),
	})
	wantKept(t, inProd, prod.State(), "result", map[string]string{
		password("0"): password(`"ann"`), password("1"): password(`"cy"`),
	})
}
