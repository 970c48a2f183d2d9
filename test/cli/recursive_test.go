package cli_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/lab"
)

const conflict = "vault-mount-conflict:" + lab.JWTMount

func TestAMountThatAnotherRootHoldsIsNeverAdopted(t *testing.T) {
	t.Parallel()
	vault := lab.StartVault(t)
	vault.Unmount("secret") // so that nothing is truly unmanaged
	top := lab.NewStack(t, vault)
	claimant := top.Root("a-claimant", lab.Case(lab.HalfMadeMountCase))
	top.Root("b-broken", lab.Main(thing), lab.Files{".tfrepair.hcl": "ignore {"})
	top.Root("c-owner", lab.Case(lab.HalfMadeMountCase)).Apply()

	report := conforming(t, top.Fix("--recursive", "--allow=review", "--unmanaged", "--jobs=2")).Want(1, conflict)
	if len(report.Roots) != 3 || !strings.Contains(report.Roots[1].Error, ".tfrepair.hcl:1") ||
		report.Roots[2].Pending == nil {
		t.Errorf("want the broken root reported and the others scanned in\n%s", report.Result)
	}
	if f := report.Finding(conflict); len(f.Fixes) > 0 ||
		!strings.Contains(f.Summary+strings.Join(f.Evidence, " "), "c-owner") {
		t.Errorf("want a conflict that names its owner and offers nothing, got %+v", f)
	}
	if held := claimant.State().Instances; len(held) > 0 {
		t.Errorf("the claimant took %v", held)
	}
}

func TestOnlyOneOfTwoRootsTakesAnOrphan(t *testing.T) {
	t.Parallel()
	vault := lab.StartVault(t)
	vault.Mount(lab.JWTMountPath, "jwt")
	top := lab.NewStack(t, vault)
	first, second := top.Root("first", lab.Case(lab.HalfMadeMountCase)),
		top.Root("second", lab.Case(lab.HalfMadeMountCase))

	top.Fix("--recursive", "--allow=review").Want(2, conflict).WantFixed(orphan, "finish")
	if a, b := len(first.State().Instances), len(second.State().Instances); a != 1 || b != 0 {
		t.Errorf("the states hold %d and %d objects, want 1 and 0", a, b)
	}
}

func TestOneStateIsNotItsOwnRival(t *testing.T) {
	t.Parallel()
	vault := lab.StartVault(t)
	top := lab.NewStack(t, vault, lab.Files{".tfrepair.hcl": `
root "twin-1" { dir = "app" }
root "twin-2" { dir = "app" }
`})
	app := top.Root("app", lab.Main(`
resource "vault_mount" "kv" {
  path = "kv"
  type = "kv"
}`))
	app.Apply()
	// The finding about an unmanaged mount shows whether tfrepair knows of other roots.
	alone := app.Check("--unmanaged").Findings()
	if diff := cmp.Diff(alone, top.Check("--recursive", "--unmanaged").Roots[0].Findings); diff != "" {
		t.Errorf("the twin counted as another root (-alone +together):\n%s", diff)
	}

	// A state that was split by copying has the same lineage, but belongs to another root.
	top.Root("split", lab.Files{"main.tf": app.Read("main.tf"), "terraform.tfstate": app.Read("terraform.tfstate")})
	if cmp.Equal(alone, top.Check("--recursive", "--unmanaged").Roots[0].Findings) {
		t.Errorf("the copy did not count as another root: %+v", alone)
	}
}

func TestRootBlocksServeSeveralBackendsFromOneDirectory(t *testing.T) {
	t.Parallel()
	top := lab.NewStack(t, lab.Files{"prod.tfvars": `size = "large"`, ".tfrepair.hcl": `
root "prod" {
  dir            = "app"
  var_files      = ["prod.tfvars"]
  backend_config = { path = "prod.tfstate" }
}
root "test" {
  dir            = "app"
  backend_config = { path = "test.tfstate" }
}`})
	app := top.Root("app", lab.NoInit, lab.Main(thing+"terraform {\n  backend \"local\" {}\n}"))
	// The user's .terraform directory ends up connected to prod.
	for _, env := range [][2]string{{"test", "small"}, {"prod", "large"}} {
		app.Terraform("init", "-reconfigure", "-backend-config=path="+env[0]+".tfstate").WantExit(0)
		app.Apply("-var=size=" + env[1])
	}
	app.Terraform("taint", "terraform_data.thing").WantExit(0)
	before := top.Snapshot()

	report := conforming(t, top.Check("--recursive", "--init")).Want(0, taintedThing)
	if prod, test := report.Roots[0], report.Roots[1]; len(prod.Findings) != 1 || *test.Pending != (lab.Pending{}) {
		t.Fatalf("want prod tainted and test clean in\n%s", report.Result)
	}
	dryRun := top.Run("--fix", "--recursive", "--allow=review", "--use=untaint", "--dry-run").
		WantExit(0).WantOutput("==> prod (in app)", "2 roots: 1 warning.")
	top.Run("--fix", "--recursive", "--allow=review", "--expect=0123").WantExit(1).
		WantOutput("not the one that was approved")
	app.Run("check", "--backend-config=path=test.tfstate").WantExit(1).
		WantOutput("Backend configuration changed", "`terraform init -reconfigure` with your -backend-config")
	before.WantUnchanged()

	fixed := paste(t, top, suggested(t, dryRun, "--expect")).WantExit(0).WantOutput("fixed[resource-tainted]")
	app.WantPlan(nil, "-var=size=large")
	paste(t, top, suggested(t, fixed, "undo")).WantExit(0)
	app.WantPlan(lab.Changes{"terraform_data.thing": "replace"}, "-var=size=large")
}
