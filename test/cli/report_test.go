package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

func TestTheSuggestedCommandsRepairAndUndo(t *testing.T) {
	t.Parallel()
	const password = "marker-of-a-password"
	vault := lab.StartVault(t)
	vault.Mount(lab.JWTMountPath, "jwt")
	top := lab.NewStack(t, vault, lab.Env{"TF_VAR_jwks_url": ""})
	root := top.Root("my envs/prod", lab.Case(lab.HalfMadeMountCase), lab.Files{
		"it's.tfvars": fmt.Sprintf("jwks_url = %q", vault.JWKS()), "password.tf": `variable "password" {}`,
	})
	root.Terraform("workspace", "new", "blue").WantExit(0)
	root.Terraform("workspace", "select", "default").WantExit(0)
	flags := []string{
		"-chdir=my envs/prod", "-workspace", "blue", "--var-file", "it's.tfvars", "-var", "password=" + password,
	}
	filledIn := strings.NewReplacer("<value>", password).Replace

	check := top.Run(append([]string{"check"}, flags...)...).WantExit(2).
		WantOutput("error[vault-mount-orphaned]:", "--> my envs/prod/main.tf:5: "+lab.JWTMount, "fix (safe):").
		WantNoOutput(password, "\x1b")
	repair := suggested(t, check, "--fix --only")
	if refused := paste(t, top, repair); refused.Exit == 0 || refused.Stdout != "" {
		t.Fatalf("want the shell to refuse the placeholder, got\n%s", refused)
	}

	preview := conforming(t, top.Fix(append(flags, "--dry-run")...)).Want(2, orphan)
	dryRun := paste(t, top, filledIn(repair)+" --dry-run").WantExit(2).
		WantOutput("would (safe):", "vault write auth/k8s/backend-1/config", "digest "+preview.Digest, "state serial").
		WantNoOutput(password)
	fixed := paste(t, top, filledIn(suggested(t, dryRun, "--expect"))).WantExit(0).
		WantOutput("fixed[vault-mount-orphaned]:", "running: ")
	blue := root.With(lab.Env{"TF_WORKSPACE": "blue"})

	undo := filledIn(suggested(t, fixed, "undo"))
	id := strings.Fields(undo)[2]
	history := append([]string{"history"}, flags...)
	top.Run(history...).WantExit(0).WantOutput(id, "done", orphan)
	top.Run("history", flags[0]).WantExit(0).WantOutput("No repairs are recorded")
	paste(t, top, undo+" --dry-run").WantExit(0).WantOutput("This would undo repair "+id, "digest")
	if len(blue.State().Instances) != 1 {
		t.Fatal("want the mount in the state of the workspace, after a dry run of undo too")
	}
	paste(t, top, undo).WantExit(0).WantOutput("Repair " + id + " was undone.")
	if left := blue.State().Instances; len(left) != 0 {
		t.Errorf("after the undo the state holds %v", left)
	}
	top.Run(append(history, "--format=json")...).WantExit(0).
		WantOutput(`"undoes": "`+id+`"`, `"status": "undone"`, `"backup": "`)
	paste(t, top, undo).WantExit(1).WantOutput("has already been undone")
}

func TestARepairThatFailsIsExitOne(t *testing.T) {
	t.Parallel()
	vault := lab.StartVault(t)
	vault.Mount(lab.JWTMountPath, "jwt")
	s := lab.NewStack(t, lab.Case(lab.HalfMadeMountCase), vault)

	report := conforming(t, s.Fix("--fail-on=never", "--var=jwks_url="+vault.BadJWKS())).Want(1, orphan)
	report.WantOutput(`"status": "failed"`, "error checking jwks URL", "tfrepair: the repair of "+orphan+" failed")
	conforming(t, s.Fix()).Want(0).WantFixed(orphan, "finish")
}

func TestFormatsForCIPlaceFindingsInTheRepository(t *testing.T) {
	t.Parallel()
	top := lab.NewStack(t, lab.Files{".git/HEAD": "", "summary.md": "an earlier command's\n"})
	root := top.Root("envs/a b", lab.Main("\nvariable \"needed\" {}\n"))
	root.Setenv("GITHUB_STEP_SUMMARY", top.Path("summary.md"))

	root.Run("check", "--format=sarif").WantExit(2).
		WantOutput(`"uri": "envs/a%20b/main.tf"`, `"startLine": 2`, `"ruleId": "plan-failed"`)
	root.With(lab.Env{"TFREPAIR_FORMAT": "markdown"}).Run().WantExit(2).
		WantOutput("### tfrepair: 1 error.", "`envs/a b/main.tf:2`")
	root.Run("check", "--format=github").WantExit(2).
		WantOutput("::error file=envs/a b/main.tf,line=2,title=plan-failed%3A")
	if summary := top.Read("summary.md"); !strings.HasPrefix(summary, "an earlier command's\n### tfrepair: 1 error.") ||
		strings.Count(summary, "### tfrepair") != 1 {
		t.Errorf("want one report added to the summary, got\n%s", summary)
	}
	conforming(t, top.Check("--chdir=nowhere")).Want(1).WantOutput(`"error": "nowhere is not a directory"`)
}
