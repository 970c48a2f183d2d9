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
		wantEqual(t, "the group", report.Finding(renamed+"module.old[0].terraform_data.old").Group,
			report.Finding(renamed+"module.old[1].terraform_data.old").Group)
		wantEqual(t, "the number of blocks in the root", strings.Count(s.Read("moved.tf"), "moved {"), 2)
		wantEqual(t, "the number of blocks in the module", strings.Count(s.Read("site/moved.tf"), "moved {"), 1)
		changes := s.With(lab.Env{"TF_WORKSPACE": "prod"}).Plan().Changes
		wantEqual(t, "the number of changes in prod", len(changes), 8)
		for address, action := range changes {
			wantEqual(t, "the action on "+address, action, "move")
		}
	}
}
