package destroy_test

import (
	"fmt"
	"slices"
	"testing"

	"tfrepair/internal/lab"
)

func policy(label, name string) string {
	return fmt.Sprintf(`resource "vault_policy" %q {
  name   = %q
  policy = "path \"a\" { capabilities = [\"read\"] }"
}
`, label, name)
}

func TestAnObjectWithTwoOwnersOutlivesTheDeleteOfOne(t *testing.T) {
	t.Parallel()
	v := lab.StartVault(t)
	const passwords = "resource \"random_password\" \"alike\" {\n  count  = 2\n  length = 8\n}\n"
	mount := func(label string) string {
		return fmt.Sprintf("resource \"vault_mount\" %q {\n  path = \"shared\"\n  type = \"kv\"\n}\n", label)
	}
	stays := policy("a", "twice") + policy("target", "moved") + passwords
	s := lab.NewStack(t, v, lab.Main(stays+policy("b", "twice")+policy("source", "moved")+mount("old")))
	s.Check().Want(2, "resource-shared:vault_policy.a", "resource-shared:vault_policy.source")
	s.Apply()
	v.Write("shared/app", lab.Data{"key": "value"})
	s.Check().Want(0, "resource-shared:vault_policy.a", "resource-shared:vault_policy.source")

	s.Write("main.tf", stays+mount("new")+`
import {
  to = vault_mount.new
  id = "shared"
}
moved {
  from = vault_policy.source
  to   = vault_policy.target
}`)
	s.Fix("--allow", "review").Want(0).WantFixed("resource-shared:vault_policy.b", "forget").
		WantFixed("resource-shared:vault_policy.source", "forget").
		WantFixed("resource-shared:vault_mount.old", "forget")
	s.Apply()
	for _, path := range []string{"sys/policies/acl/twice", "sys/policies/acl/moved", "shared/app"} {
		if v.Read(path) == nil {
			t.Errorf("%s is gone", path)
		}
	}
}

func TestTheWrongEnvironmentIsSaidOnceAndANewOneIsQuiet(t *testing.T) {
	t.Parallel()
	v := lab.StartVault(t)
	s := lab.NewStack(t, v, lab.Files{
		"env/prod.tfvars": `env = "prod"`, "env/dev.tfvars": `env = "dev"`, "env/test.tfvars": `env = "test"`,
		"main.tf": `variable "env" {}
resource "vault_mount" "kv" {
  path = "kv-${var.env}"
  type = "kv"
}
resource "random_password" "db" { length = 12 }
` + policy("app", "app-${var.env}"),
	})
	s.Terraform("workspace", "new", "prod").WantExit(0)
	s.Apply("-var-file=env/prod.tfvars")
	s.Terraform("workspace", "select", "default").WantExit(0)

	const id = "environment-mismatch:default"
	s.Fix("--var-file=env/prod.tfvars", "--allow", "review", "--adopt").Want(2, id).WantOutput("workspace select prod")
	s.ClearCalls()
	s.Check("--var-file=env/dev.tfvars").Want(0)
	if calls := slices.Concat(s.Calls("workspace"), s.Calls("state", "pull")); len(calls) > 1 {
		t.Errorf("a new environment cost more than its own state: %v", calls)
	}

	s.Apply("-var-file=env/dev.tfvars")
	s.Check("--var-file=env/prod.tfvars").Want(2, id).WantOutput("into workspace prod", "--var-file env/dev.tfvars")
	s.Check("--var-file=env/test.tfvars").Want(2, id).WantOutput("--var-file env/dev.tfvars")

	s.Write(".tfrepair.hcl", `root "dev" { var_files = ["env/dev.tfvars"] }`)
	s.Check().Want(2, id).WantOutput("--root dev")
	s.Check("--root", "dev").Want(0)
	s.Run("check", "--root", "deb").WantExit(1).WantOutput("dev")
}

func TestAlikeNamesAreTheWrongEnvironmentOnlyOnOneServer(t *testing.T) {
	t.Parallel()
	first, second := lab.StartVault(t), lab.StartVault(t)
	config := lab.Main("variable \"vault\" {}\nprovider \"vault\" { address = var.vault }\n" +
		policy("a", "a") + policy("b", "b"))
	on := func(v *lab.Vault) string { return fmt.Sprintf("vault = %q", v.Addr) }
	s := lab.NewStack(t, first, config, lab.Files{"prod.tfvars": on(first), "new.tfvars": on(second)})
	s.Terraform("workspace", "new", "prod").WantExit(0)
	s.Apply("-var-file=prod.tfvars")
	s.Terraform("workspace", "new", "dev").WantExit(0)
	s.Write(".tfrepair.hcl", `root "prod" {
  workspace = "prod"
  var_files = ["prod.tfvars"]
}`)
	s.Check("--var-file=new.tfvars").Want(0)
	s.Write("new.tfvars", on(first))
	s.Check("--var-file=new.tfvars").Want(2, "environment-mismatch:dev")

	held := lab.NewStack(t, first, lab.NoInit)
	held.Root("one", config, lab.Files{"terraform.tfvars": on(first)}).Apply()
	copied := held.Root("two", config, lab.Files{"terraform.tfvars": on(second)})
	held.Check("--recursive").Want(0)
	copied.Write("terraform.tfvars", on(first))
	if found := held.Check("--recursive").Rule("environment-mismatch"); len(found) != 1 ||
		found[0].Severity != "error" {
		t.Errorf("a copy of a root on the same server gives %+v", found)
	}
}

func TestAnUnsavedStateIsNotPushedIntoAnotherWorkspace(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.Main(`resource "terraform_data" "a" {}`))
	s.Apply()
	s.Write("errored.tfstate", s.State().Text)
	s.Terraform("workspace", "new", "empty").WantExit(0)
	s.Fix("--allow", "review").Want(2, "state-unsaved:errored.tfstate")
	s.WantPlan(lab.Changes{"terraform_data.a": "create"})
}
