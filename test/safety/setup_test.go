package safety_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

func TestTheWorkspaceIsHonouredAndNeverChanged(t *testing.T) {
	t.Parallel()
	vault := lab.StartVault(t)
	vault.Mount("prod", "transit")
	stack := lab.NewStack(t, vault,
		lab.Main("resource \"vault_mount\" \"m\" {\n path = terraform.workspace\n type = \"transit\"\n}"))
	stack.Terraform("workspace", "new", "prod").WantExit(0)
	const id = "vault-mount-orphaned:vault_mount.m"
	stack.Check().Want(2, id)
	stack.Check("--workspace", "default").Want(0)
	stack.Terraform("workspace", "select", "default").WantExit(0)
	files := stack.Snapshot()

	stack.With(lab.Env{"TF_WORKSPACE": "prdo"}).Run("check").WantExit(1).
		WantOutput(`workspace "prdo" does not exist`, "prod")
	files.WantUnchanged()
	prod := stack.With(lab.Env{"TF_WORKSPACE": "prod"})
	if got := prod.Fix("--allow", "review").Want(0).WantFixed(id, "import").Roots[0].Workspace; got != "prod" {
		t.Errorf("the report names the workspace %s", got)
	}
	files.WantUnchanged("terraform.tfstate.d/prod/*")
	prod.WantPlan(nil)

	// Each workspace has a separate journal.
	stack.Run("undo").WantExit(1).WantOutput("no repair to undo")
	stack.Run("undo", "--workspace", "prod").WantExit(0)
}

// Each mount's path is passed in a different way, and only the right path is an orphan.
func TestVariablesArriveAsInTheUsersOwnPlan(t *testing.T) {
	t.Parallel()
	vault := lab.StartVault(t)
	routes := []string{"env", "auto", "cli_args", "cli_args_plan", "file", "flag"}
	var config strings.Builder
	for _, route := range routes {
		vault.Mount(route, "transit")
		fmt.Fprintf(&config, "variable %[1]q { default = \"wrong-%[1]s\" }\r\nresource \"vault_mount\" %[1]q {\r\n path = var.%[1]s\r\n type = \"transit\"\r\n}\r\n", route)
	}
	top := lab.NewStack(t, vault)
	stack := top.Root("my root", lab.NoInit, lab.Files{
		"main.tf": "\uFEFF" + config.String(), "a.auto.tfvars": "auto = \"auto\"\r\n",
		"my vars.tfvars": "file = \"file\"\r\nflag = \"overridden\"\r\n",
		"plan.tfvars":    `cli_args_plan = "cli_args_plan"`,
	}, lab.Env{"TF_DATA_DIR": "data dir", "TF_VAR_env": "env"})
	stack.Init()
	user := stack.With(lab.Env{
		"TF_CLI_ARGS": "-no-color -var cli_args=cli_args", "TF_CLI_ARGS_plan": "-var-file=plan.tfvars",
		"TF_CLI_ARGS_apply": "-var=env=bad",
	})

	cmd := user.Command("--fix", "--allow", "review", "--chdir", "my root",
		"-var-file=my vars.tfvars", "-var", "flag=flag")
	cmd.Dir = top.Dir
	lab.Exec(t, cmd).WantExit(0)

	if got := stack.State().Addresses(); len(got) != len(routes) || stack.Exists(".terraform") {
		t.Fatalf("the state has %v", got)
	}
	stack.WantPlan(nil, "-var=cli_args=cli_args", "-var-file=plan.tfvars", "-var-file=my vars.tfvars", "-var=flag=flag")
}

const mountsModule = `
variable "paths" { type = map(string) }
resource "vault_mount" "m" {
  for_each    = var.paths
  path        = each.value
  type        = "transit"
  description = "an update that must stay pending"
}`

func TestModulesKeysAndFileKinds(t *testing.T) {
	t.Parallel()
	for _, engine := range []lab.Engine{lab.Current, lab.OpenTofu} {
		t.Run(engine.String(), func(t *testing.T) {
			t.Parallel()
			vault := lab.StartVault(t)
			top := lab.NewStack(t, vault, engine, lab.Files{"up/main.tf": mountsModule, "remote/main.tf": mountsModule})
			for _, args := range [][]string{
				{"init"}, {"add", "."},
				{"-c", "user.name=lab", "-c", "user.email=lab@example.com", "commit", "-m", "module"},
			} {
				lab.Exec(t, top.Program("git", append([]string{"-C", "remote"}, args...)...)).WantExit(0)
			}
			files := lab.Files{
				"local/main.tf": mountsModule,
				"main.tf": fmt.Sprintf(`
module "local" {
  source   = "./local"
  for_each = toset(["a \"b\""])
  paths    = { "q\"uote 'x' $${y}" = "quoted", "sl/ash é 日本" = "slashed", "new\nline" = "broken" }
}
module "up" {
  source = "../../up"
  count  = 1
  paths  = { k = "up" }
}
module "downloaded" {
  source = "git::file://%s"
  paths  = { k = "downloaded" }
}
resource "vault_mount" "overridden" {
  path = "wrong"
  type = "transit"
}`, filepath.Join(top.Dir, "remote")),
				"main_override.tf": `resource "vault_mount" "overridden" { path = "overridden" }`,
				"json.tf.json":     `{"resource": {"vault_mount": {"json": {"count": 1, "path": "json", "type": "transit"}}}}`,
				"engine.tf":        "resource \"vault_mount\" \"engine\" {\n path = \"terraform\"\n type = \"transit\"\n}",
				"engine.tofu":      "resource \"vault_mount\" \"engine\" {\n path = \"tofu\"\n type = \"transit\"\n}",
			}
			stack := top.Root("envs/prod", files)
			for _, path := range []string{
				"quoted", "slashed", "broken", "up", "downloaded", "overridden", "json", engine.Tool.Program,
			} {
				vault.Mount(path, "transit")
			}
			before := top.Snapshot()

			report := stack.Fix("--allow", "review").Want(0)

			before.WantUnchanged("envs/prod/terraform.tfstate*")
			changes := stack.Plan().Changes
			for address, action := range changes {
				if action != "update" || !strings.HasPrefix(address, "module.") {
					t.Errorf("the next plan would %s %s", action, address)
				}
			}
			if len(changes) != 5 || len(stack.State().Addresses()) != 8 || len(stack.Calls("apply")) != 1 {
				t.Fatalf("%d updates are pending, after %d applies: %s", len(changes),
					len(stack.Calls("apply")), report.Result)
			}
			// The printed commands have the same meaning in a shell.
			for _, finding := range report.Rule("vault-mount-orphaned") {
				if strings.HasPrefix(finding.Address, "module.local") {
					lab.Exec(t, stack.Program("bash", "-ec", string(finding.Applied.Undo))).WantExit(0)
				}
			}
			if left := stack.State().Addresses(); len(left) != 5 {
				t.Errorf("the undo commands left %v", left)
			}
		})
	}
}
