//go:build unix

package ui_test

import (
	"strings"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/screen"
)

func TestThePlanOfARefactorAndItsOneDiff(t *testing.T) {
	t.Parallel()
	const password = "marker-of-a-password"
	s := lab.NewStack(t, lab.Env{"TF_VAR_password": password}, lab.Files{"db/main.tf": `
resource "terraform_data" "old" {
  for_each = toset(["a", "b", "c"])
  input    = each.key
}`}, lab.Main(`
variable "password" { sensitive = true }
variable "size" { default = "small" }
module "db" { source = "./db" }
resource "terraform_data" "server" {
  triggers_replace = var.size
  input            = var.password
}`))
	s.Apply()
	s.Replace("db/main.tf", `"old"`, `"new"`)
	s.Replace("main.tf", "small", "large")

	app := open(t, s)
	app.Type("p")
	app.Await("3 delete", "1 replace", "3 create", "▾ module.db")
	app.Resize(160, 50)
	// Terraform does not mark the output as sensitive, although it repeats the password.
	app.Await("var.size", `triggers_replace = "small" → "large"`, "forces the replacement", "Finding: Replaced",
		"output = ")
	app.Type("/", "delete \"b\"", screen.Enter, "j")
	app.Await("Finding: Renamed", `module.db.terraform_data.old["b"]`)
	app.Type(screen.Enter)
	app.Await(idle, "×3")

	app.Type("o", screen.Enter)
	app.Await("Press y to run 3 fixes")
	if got := strings.Count(app.Text(), "+++ "); got != 1 {
		t.Errorf("want one diff, got %d:\n%s", got, app.Text())
	}
	confirm(app, "Repaired", "1 to destroy")
	app.Type("u")
	app.Await("Press y to run this undo", "-moved {")
	confirm(app, "Undone")
	app.Await("4 to destroy")
	app.Type("q")
	app.WantExit(0)
	app.Await("fixed 3 findings of resource-renamed", "undid the fix for 3 findings")
	wantNeverSent(t, app, password)
}
