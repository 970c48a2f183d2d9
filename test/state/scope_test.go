package state_test

import (
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

func TestAConstVariableReachesEveryCommandThatNeedsIt(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.NoInit, lab.Files{
		"main.tf":     "variable \"source_dir\" {\ntype = string\nconst = true\n}\nmodule \"m\" { source = var.source_dir }\n",
		"m/main.tf":   objects("old"),
		"prod.tfvars": `source_dir = "./m"`,
	})
	s.Fix("--var-file", "prod.tfvars").Want(0).WantFixed("not-initialized:modules", "init")
	s.Apply("-var-file=prod.tfvars")
	s.Replace("m/main.tf", `"old" {`, `"new" {`)
	s.Fix("--var-file", "prod.tfvars", "--allow", "review", "--use", "move").Want(0)
	s.WantPlan(nil, "-var-file=prod.tfvars")
}

func TestWhatWasNotLookedAtIsSaid(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.Main(objects("a")))
	s.Apply()
	s.Check("--target", "terraform_data.a", "--target", "terraform_data.b").Want(0, "unchecked:target/terraform_data.b")

	s.Replace("main.tf", `= "a"`, `= "edited"`)
	s.Plan("-out=plan")
	plan := s.Path("plan.json")
	s.Write(plan, s.Terraform("show", "-json", "plan").WantExit(0).Stdout)
	s.Root("job", lab.Main(s.Read("main.tf"))).Check("--plan", plan).Want(0, "unchecked:state")
	s.Root("empty").Check("--plan", plan).Want(0, "unchecked:state", "unchecked:configuration")

	piped := s.Command("check", "--format=json", "--plan", "/dev/stdin")
	piped.Stdin = strings.NewReader(s.Read("plan"))
	lab.Exec(t, piped).Report().Want(0)

	s.Write("wide.tf", "\xff\xfe#\x00\n\x00")
	s.Check().Want(2, "plan-failed:wide.tf")
}

func TestADeletedStateComesBackFromItsBackup(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.Main(`resource "random_password" "db" { length = 16 }`))
	s.Apply()
	before := s.State()
	s.Write("terraform.tfstate.backup", before.Text)
	s.Remove("terraform.tfstate")
	s.Fix("--allow", "review").Want(0).WantFixed("state-lost:default", "restore")
	lab.WantEqual(t, "the password", s.State().Attr("random_password.db", "result"),
		before.Attr("random_password.db", "result"))
}

func TestADeletedStateComesBackAfterARename(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.Main(`resource "random_password" "db" { length = 16 }`))
	s.Apply()
	s.Replace("main.tf", `"db"`, `"orders"`)
	// A move that was undone does not explain why the entry is missing.
	s.Run("--fix", "--allow", "review", "--use", "move").WantExit(0)
	s.Run("undo").WantExit(0)
	before := s.State()
	s.Write("terraform.tfstate.backup", before.Text)
	s.Remove("terraform.tfstate")
	s.Fix("--allow", "review").Want(0).WantFixed("state-lost:default", "restore")
	s.Apply()
	lab.WantEqual(t, "the password", s.State().Attr("random_password.orders", "result"),
		before.Attr("random_password.db", "result"))
}

func TestAFullTemporaryDirectoryIsNamed(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.Main(`resource "terraform_data" "many" { count = 40 }`))
	withSmallTmp := func(command ...string) lab.Result {
		const script = `mount -t tmpfs -o size=8k tmpfs "$TMPDIR" && exec "$@"`
		return lab.Exec(t, s.Program("/usr/bin/env",
			append([]string{"unshare", "-rm", "sh", "-c", script, "sh"}, command...)...))
	}
	if withSmallTmp("true").Exit != 0 {
		t.Skip("a small file system cannot be mounted here")
	}
	withSmallTmp(lab.Binary(t), "check").WantExit(1).WantOutput(s.Tmp, "is full")
}
