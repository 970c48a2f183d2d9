package state_test

import (
	"regexp"
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

func TestThreeHundredMovesAreOnePush(t *testing.T) {
	t.Parallel()
	const config = "resource \"terraform_data\" \"old\" {\n  count = 300\n  input = count.index\n}\n"
	s := lab.NewStack(t, lab.Main(config))
	s.Apply()
	before := s.State()
	s.Replace("main.tf", `"old"`, `"new"`)
	const earlier = `{"version": 4, "serial": 1, "lineage": "the only copy", "resources": []}`
	s.Write("terraform.tfstate.backup", earlier)
	s.ClearCalls()
	s.Fix("--allow", "review", "--use", "move").Want(0)
	lab.WantEqual(t, "the journal's copy of the engine's backup", holdsFile(t, s.Home, earlier), true)
	if calls := s.Calls(); len(calls) > 15 {
		t.Errorf("Terraform ran %d times: %q", len(calls), calls)
	}
	s.WantPlan(nil)
	after := s.State()
	lab.WantEqual(t, "the last object", after.Attr("terraform_data.new[299]", "id"),
		before.Attr("terraform_data.old[299]", "id"))

	s.ClearCalls()
	s.Run("undo").WantExit(0)
	lab.WantEqual(t, "the pushes of the undo", len(s.Calls("push")), 1)
	lab.WantEqual(t, "the state after it", strings.Join(s.State().Addresses(), " "), strings.Join(before.Addresses(), " "))
}

func TestADestroyThatAppearsAfterTheWriteFailsTheRepair(t *testing.T) {
	t.Parallel()
	const id = "resource-tainted:terraform_data.cache"
	s := lab.NewStack(t, lab.Files{"main.tf": objects("cache"), "db.tf": objects("db")})
	s.Apply()
	s.Terraform("taint", "terraform_data.cache").WantExit(0)
	// No speculative plan can foresee this.
	s.Intercept(`if [ "$1 $2" = "state push" ]; then rm -f db.tf; fi`)
	result := s.Run("--fix", "--allow", "review").WantExit(1).WantOutput("delete terraform_data.db", "tfrepair undo")

	s.Run(strings.Fields(regexp.MustCompile(`undo \d\S+`).FindString(result.Stdout))...).WantExit(0)
	s.Write("db.tf", objects("db"))
	s.Check().Want(0, id)
}

func TestARenameAndTwoAppliesShareARound(t *testing.T) {
	t.Parallel()
	vault := lab.StartVault(t)
	s := lab.NewStack(t, vault, lab.Main(objects("old")+`
resource "vault_policy" "p" {
  for_each = toset(["a", "b"])
  name     = each.key
  policy   = "path \"x\" { capabilities = [\"read\"] }"
}`))
	s.Apply()
	s.Replace("main.tf", `"terraform_data" "old"`, `"terraform_data" "new"`)
	for _, name := range []string{"a", "b"} {
		vault.Write("sys/policies/acl/"+name, lab.Data{"policy": `path "*" { capabilities = ["sudo"] }`})
	}
	report := s.Fix("--allow", "review").Want(0).WantFixed("resource-renamed:terraform_data.old", "edit")
	report.WantFixed(`drift:vault_policy.p["a"]`, "apply").WantFixed(`drift:vault_policy.p["b"]`, "apply")
	s.WantPlan(lab.Changes{"terraform_data.new": "move"})
}
