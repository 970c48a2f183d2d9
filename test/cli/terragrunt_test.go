package cli_test

import (
	"path/filepath"
	"strings"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/tools"
)

// The plan of this module is empty only if every input has the value that was applied.
const unitModule = `
variable "input" {}
variable "file" {}
variable "contested" {}
variable "env" {}
variable "typed" { default = "" }
resource "terraform_data" "thing" { input = [var.input, var.file, var.contested, var.env, var.typed] }
`

// The blocks are deliberately not in the order of their names.
const unitConfig = `
terraform {
  source = "../modules//app"
  extra_arguments "z" {
    commands           = get_terraform_commands_that_need_vars()
    required_var_files = ["${get_terragrunt_dir()}/unit.tfvars"]
    optional_var_files = ["${get_terragrunt_dir()}/absent.tfvars"]
    env_vars           = { TF_VAR_env = "from env_vars" }
  }
  extra_arguments "a" {
    commands  = get_terraform_commands_that_need_vars()
    arguments = ["-var", "contested=it's the \"last\""]
  }
  before_hook "tfrepair" {
    commands = ["init", "plan"]
    execute  = ["sh", "-c", "tfrepair $HOOK_ARGS"]
    if       = get_env("HOOK_ARGS", "") != ""
  }
}
inputs = { input = "from inputs" }
`

func newUnit(t *testing.T, files lab.Files) *lab.Stack {
	t.Helper()
	top := lab.NewStack(t, lab.Files{".git/HEAD": "", "modules/app/main.tf": unitModule})
	unit := top.Root("unit", lab.NoInit, files)
	unit.Link(lab.Binary(t))
	unit.Link(lab.Tool(t, tools.Terragrunt))
	return unit
}

func terragrunt(t *testing.T, unit *lab.Stack, args ...string) lab.Result {
	t.Helper()
	return lab.Exec(t, unit.Program(filepath.Join(unit.Bin, "terragrunt"), append(args, "--no-color")...))
}

func TestTerragruntUnitIsPlannedAsTerragruntWould(t *testing.T) {
	t.Parallel()
	unit := newUnit(t, lab.Files{
		"terragrunt.hcl": unitConfig, "unit.tfvars": "file = 1\ncontested = \"first\"", "typed.tfvars": `typed = "yes"`,
	})
	terragrunt(t, unit, "apply", "-auto-approve", "-var", "typed=yes").WantExit(0)
	const unchanged = "No problems found. The plan changes no resources."

	unit.Run("check", "--var-file=typed.tfvars").WantExit(0).WantOutput(unchanged).WantNoOutput("nothing is repaired")
	terragrunt(t, unit.With(lab.Env{"HOOK_ARGS": "check"}), "plan", "-var", "typed=yes").WantExit(0).
		WantOutput(unchanged).WantNoOutput("nothing is repaired")
	for _, call := range unit.Calls("plan", "-json") {
		if strings.Contains(strings.Join(call, " "), "the \"last\"") {
			t.Errorf("a variable's value is among the arguments %q", call)
		}
	}

	// A rename is best repaired by an edit, but an edit in Terragrunt's cache would be lost.
	unit.Replace("../modules/app/main.tf", `"thing"`, `"renamed"`)
	unit.Setenv("TF_VAR_typed", "yes")
	text := unit.Run("check", "--recursive", "--chdir=..").WantExit(0).
		WantOutput("--> ../modules/app/main.tf:7", "Terragrunt's copy")
	unit.Fix("--allow=review", "--use=edit").WantExit(0)
	if edits := paste(t, unit, "grep -rl --include='*.tf' moved ..").Stdout; edits != "" {
		t.Errorf("an edit landed in\n%s", edits)
	}
	paste(t, unit, suggested(t, text, "--use move")).WantExit(0).WantOutput("fixed[resource-renamed]")
	terragrunt(t, unit, "plan", "-detailed-exitcode").WantExit(0)
}

func TestAnEditLandsInTheFilesOfAUnitWithNoSource(t *testing.T) {
	t.Parallel()
	unit := newUnit(t, lab.Files{"main.tf": thing, "terragrunt.hcl": ""})
	terragrunt(t, unit, "apply", "-auto-approve").WantExit(0)
	unit.Replace("main.tf", `"thing"`, `"renamed"`)
	repair := func() {
		t.Helper()
		unit.Run("--fix", "--allow=review", "--use=edit").WantExit(0).WantOutput("fixed[resource-renamed]")
		if !strings.Contains(unit.Read("moved.tf"), "terraform_data.renamed") {
			t.Fatal("the unit has no moved block")
		}
	}

	// The copy of a new file must not outlive the file.
	repair()
	unit.Remove("moved.tf")
	terragrunt(t, unit, "plan").WantExit(0).WantOutput("1 to destroy")

	repair()
	terragrunt(t, unit, "plan").WantExit(0).WantOutput("has moved to", "0 to destroy")
	unit.Run("undo").WantExit(0)
	if left := paste(t, unit, "find . -name moved.tf").Stdout; left != "" {
		t.Errorf("the undo left\n%s", left)
	}
}

func TestTerragruntMockOutputsAreNeverWritten(t *testing.T) {
	t.Parallel()
	unit := newUnit(t, lab.Files{"main.tf": thing, "../network/terragrunt.hcl": "", "../network/main.tf": `output "size" { value = "real" }`, "terragrunt.hcl": `
dependency "network" {
  config_path  = "../network"
  mock_outputs = { size = "mock" }
}
inputs = { size = dependency.network.outputs.size }
`})
	terragrunt(t, unit, "apply", "-auto-approve").WantExit(0)
	terragrunt(t, unit, "run", "taint", "terraform_data.thing").WantExit(0)
	unit.ClearCalls()

	unit.Run("--fix", "--allow=review", "--use=apply", "--fail-on=warning").WantExit(2).
		WantOutput("not fixed:", "the inputs contain mock_outputs")
	if applies := unit.Calls("apply"); len(applies) > 0 {
		t.Errorf("want no apply, got %q", applies)
	}
}

func TestTerragruntThatCannotAnswer(t *testing.T) {
	t.Parallel()
	unit := newUnit(t, lab.Files{
		"main.tf": thing, "terragrunt.hcl": `inputs = { size = local.absent, password = "marker-of-a-password" }`,
	})
	unit.Run("--fix").WantExit(1).WantOutput("failed: Error: Unsupported attribute", "terragrunt.hcl line 1").
		WantNoOutput("marker-of-a-password")
	unit.Remove(filepath.Join(unit.Bin, "terragrunt"))
	unit.Run("--fix").WantExit(1).WantOutput("terragrunt is not on PATH")
}

// Terragrunt prefers OpenTofu if it is installed, and the two programs install providers in different places.
func TestAUnitIsPlannedWithTheBinaryThatItNames(t *testing.T) {
	t.Parallel()
	unit := newUnit(t, lab.Files{
		"terragrunt.hcl": `terraform_binary = "terraform"`, "main.tf": `resource "random_pet" "it" {}`,
	})
	unit.Link(lab.Tool(t, tools.OpenTofu))
	terragrunt(t, unit, "apply", "-auto-approve").WantExit(0).WantNoOutput("OpenTofu")

	unit.Check().Want(0)
	terragrunt(t, unit, "plan", "-detailed-exitcode").WantExit(0)
}
