package destroy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/lab"
	"tfrepair/internal/lists"
)

// Each object of this stack is replaced or deleted for a different reason.
const origins = `variable "env" { default = "dev" }
variable "sizes" {}
variable "outside" {}
variable "secret" { sensitive = true }
variable "on" { default = true }
variable "keys" { default = ["a", "b"] }
locals {
  name = "app-${var.env}-db"
  zone = "z1"
}
module "m" {
  source = "./m"
  zone   = local.zone
}
resource "terraform_data" "template" { triggers_replace = local.name }
resource "terraform_data" "literal_part" { triggers_replace = "${terraform.workspace}-v1" }
resource "terraform_data" "tfvars" { triggers_replace = var.sizes["db"] }
resource "terraform_data" "outside" { triggers_replace = var.outside }
resource "terraform_data" "secret" { triggers_replace = var.secret }
resource "terraform_data" "output" { triggers_replace = module.m.zone }
resource "terraform_data" "many" {
  count            = 40
  triggers_replace = terraform_data.output.id
}
resource "terraform_data" "switched" { count = var.on ? 1 : 0 }
resource "terraform_data" "keyed" { for_each = toset(var.keys) }
resource "terraform_data" "revision" { input = "r1" }
resource "terraform_data" "triggered" {
  lifecycle { replace_triggered_by = [terraform_data.revision] }
}
data "local_file" "region" { filename = "region.txt" }
resource "terraform_data" "read" { triggers_replace = data.local_file.region.content }
resource "terraform_data" "defaulted" { triggers_replace = "set" }
resource "terraform_data" "broken" {}
resource "terraform_data" "after_broken" { triggers_replace = terraform_data.broken.id }
resource "terraform_data" "gone" {
  input            = "x1"
  triggers_replace = "alike"
}
`

func TestEachDestructionIsFollowedToItsOrigin(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.Env{"TF_VAR_outside": "o1", "TF_VAR_secret": "first-secret"}, lab.Files{
		"main.tf": origins, "region.txt": "eu", "terraform.tfvars": "sizes = {\n  web = 1\n  db  = 2\n}\n",
		"m/main.tf": "variable \"zone\" {}\noutput \"zone\" { value = var.zone }\n",
	})
	s.Apply()
	for old, edited := range map[string]string{
		`"dev"`: `"prod"`, `"z1"`: `"z2"`, "-v1": "-v2", "default = true": "default = false", `, "b"`: "",
		`"r1"`: `"r2"`, ` triggers_replace = "set" `: "", `"gone"`: `"new"`, "x1": "x2",
	} {
		s.Replace("main.tf", old, edited)
	}
	s.Replace("terraform.tfvars", "= 2", "= 3")
	s.Write("region.txt", "us")
	s.Setenv("TF_VAR_outside", "o2")
	s.Setenv("TF_VAR_secret", "other-secret")
	s.Terraform("taint", "terraform_data.broken").WantExit(0)

	report := s.Check().Want(0, "resource-tainted:terraform_data.broken")
	report.WantNoOutput("first-secret", "other-secret")
	got := map[string]string{}
	for _, f := range report.Rule("resource-replaced") {
		names := lists.Map(f.Cause[:len(f.Cause)-1], func(link lab.Link) string { return link.Address })
		got[strings.TrimPrefix(f.Address, "terraform_data.")] = fmt.Sprint(f.Group, names, kinds(f))
	}
	want := map[string]string{
		"template":     "main.tf:1[var.env local.name] [edit ignore]",
		"literal_part": "main.tf:16[] [ignore]",
		"tfvars":       "terraform.tfvars:3[var.sizes.db] [edit ignore]",
		"outside":      "var.outside[var.outside] [ignore]",
		"secret":       "var.secret[var.secret] [ignore]",
		"output":       "main.tf:9[local.zone module.m.var.zone module.m.output.zone] [edit ignore]",
		"switched[0]":  "main.tf:5[var.on terraform_data.switched] [edit]",
		`keyed["b"]`:   "main.tf:6[var.keys terraform_data.keyed] []",
		"triggered":    "main.tf:27[terraform_data.revision] [edit]",
		"read":         "data.local_file.region[data.local_file.region] [ignore]",
		"defaulted":    "terraform_data.defaulted.triggers_replace[] [edit ignore]",
		"after_broken": "terraform_data.broken[terraform_data.broken terraform_data.broken] [untaint]",
		"gone":         "terraform_data.gone[] []",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("origins (-want +got):\n%s\n%s", diff, report.Result)
	}
	if taint := report.Finding("resource-tainted:terraform_data.broken"); taint.Group != "terraform_data.broken" {
		t.Errorf("the taint is in the group %q", taint.Group)
	}
	s.Run("check").WantExit(0).
		WantOutput("destroys 40 more", "terraform_data.new, which differs only in input", "54 to destroy").
		WantNoOutput("No problems")

	s.Fix("--allow", "review", "--use", "edit").Want(0, "resource-tainted:terraform_data.broken")
	s.WantPlan(lab.Changes{
		"terraform_data.literal_part": "replace", "terraform_data.outside": "replace",
		"terraform_data.secret":     "replace",
		`terraform_data.keyed["b"]`: "delete", "terraform_data.read": "replace", "terraform_data.broken": "replace",
		"terraform_data.after_broken": "replace", "terraform_data.gone": "delete", "terraform_data.new": "create",
	})
}

func TestAModuleInstanceThatIsGoneIsNotBlamedOnItsResourcesCount(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.Files{
		"terraform.tfvars": `teams = ["a", "b"]`,
		"team/main.tf":     "variable \"on\" {}\nresource \"terraform_data\" \"a\" { count = var.on ? 1 : 0 }",
		"main.tf": `variable "teams" {}
module "team" {
  source = "./team"
  count  = length(var.teams)
  on     = true
}`,
	})
	s.Apply()
	s.Write("terraform.tfvars", `teams = ["a"]`)
	s.Replace("main.tf", "true", "false")

	report := s.Check().Want(0)
	for address, want := range map[string]string{
		"module.team[0].terraform_data.a[0]": "main.tf:5",
		"module.team[1].terraform_data.a[0]": "terraform.tfvars:1",
	} {
		if got := report.Finding("resource-replaced:" + address).Group; got != want {
			t.Errorf("the delete of %s begins at %s, want %s", address, got, want)
		}
	}
}

func kinds(f lab.Finding) []string {
	return lists.Map(f.Fixes, func(offered lab.Fix) string { return offered.Kind })
}

func TestADeferredDataSourceIsEndedByApplyingWhatItWaitsFor(t *testing.T) {
	t.Parallel()
	const id = "resource-replaced:module.db.terraform_data.database"
	s := lab.NewStack(t, lab.Files{
		"db/region.txt": "eu",
		"db/main.tf": `data "local_file" "region" { filename = "${path.module}/region.txt" }
resource "terraform_data" "database" { triggers_replace = data.local_file.region.content }`,
		"main.tf": `resource "terraform_data" "app" { input = "v1" }
module "db" {
  source     = "./db"
  depends_on = [terraform_data.app]
}`,
	})
	s.Apply()
	s.Replace("main.tf", "v1", "v2")
	report := s.Fix("--allow", "review", "--use", "apply").Want(0).WantFixed(id, "apply")
	if cause := report.Finding(id).Cause; cause[0].Address != "terraform_data.app" || cause[1].Location.Line != 4 {
		t.Errorf("the cause is %v", cause)
	}
	s.WantPlan(nil)
}

func TestABlockThatIsNotEnabledIsStillDeclared(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.OpenTofu, lab.Main(`variable "on" { default = true }
resource "terraform_data" "a" {
  lifecycle { enabled = var.on }
}`))
	s.Apply()
	s.Replace("main.tf", "true", "false")
	cause := s.Check().Want(0).Finding("resource-replaced:terraform_data.a").Cause
	if len(cause) != 3 || cause[0].Address != "var.on" || cause[1].Attribute != "enabled" {
		t.Errorf("the cause is %v", cause)
	}
}
