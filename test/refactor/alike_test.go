package refactor_test

import (
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

func TestLookAlikesArePairedByTheirUsersOrTheirKeys(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.Main(`
resource "random_password" "p" {
  count  = 2
  length = 20
}
resource "terraform_data" "role" {
  count            = 2
  triggers_replace = ["b", "a"][count.index]
  input            = random_password.p[count.index].result
}
resource "tls_private_key" "old" {
  for_each  = toset(["x", "y"])
  algorithm = "ED25519"
}
resource "random_password" "alone" {
  count  = 1
  length = 9
}
resource "random_password" "user" {
  for_each = toset(["alice"])
  length   = 10
}`))
	s.Apply()
	before := s.State()
	s.Write("main.tf", `
resource "random_password" "p" {
  for_each = toset(["a", "b"])
  length   = 20
}
resource "terraform_data" "role" {
  for_each         = toset(["a", "b"])
  triggers_replace = each.key
  input            = random_password.p[each.key].result
}
resource "tls_private_key" "new" {
  for_each  = toset(["x", "y"])
  algorithm = "ED25519"
}
resource "random_password" "alone" {
  for_each = toset(["who"])
  length   = 9
}
resource "random_password" "user" {
  for_each = toset(["bob"])
  length   = 10
}`)

	const alone, alice = renamed + "random_password.alone[0]", `random_password.user["alice"]`
	report := s.Fix("--allow", "review", "--verbose").Want(2, alone, "resource-at-risk:"+alice)
	lab.WantEqual(t, "the number of choices", len(report.Finding(alone).Fixes), 1)
	lab.WantSaid(t, report.Finding(renamed+"near/"+alice), `random_password.user["bob"]`, "key")
	s.Apply()
	after := s.State()
	wantKept(t, before, after, "result", map[string]string{
		"random_password.p[0]": `random_password.p["b"]`, "random_password.p[1]": `random_password.p["a"]`,
	})
	wantKept(t, before, after, "id", map[string]string{
		"terraform_data.role[0]": `terraform_data.role["b"]`, `tls_private_key.old["x"]`: `tls_private_key.new["x"]`,
		`tls_private_key.old["y"]`: `tls_private_key.new["y"]`,
	})
	if after.Attr(`random_password.user["bob"]`, "result") == before.Attr(alice, "result") {
		t.Error("bob has the password of alice")
	}
}

// tfmigrate's `mv` and `xmv` are such moves.
func TestADictatedMove(t *testing.T) {
	t.Parallel()
	config := `
resource "terraform_data" "old_a" { input = "same" }
resource "terraform_data" "old_b" { input = "same" }
` + pet("old", 1)
	s := lab.NewStack(t, lab.Main(config))
	s.Apply()
	before := s.State()
	s.Write("main.tf", strings.NewReplacer("old", "new", "same", "edited", "1", "2").Replace(config))
	flags := []string{
		"--allow", "review", "--use", "move",
		"--pair", "terraform_data.old_*=terraform_data.new_*", "--pair", "random_pet.old=random_pet.new",
	}

	s.Run(append([]string{"--fix", "--dry-run", "--pair", "random_pet.typo=random_pet.other"}, flags...)...).
		WantOutput("random_pet.new: replace", "terraform_data.new_a: update", `"edited"`, "could not use --pair")
	s.Fix(flags...).Want(0).WantFixed(renamed+"random_pet.old", "move")
	wantKept(t, before, s.State(), "id", map[string]string{
		"terraform_data.old_a": "terraform_data.new_a", "terraform_data.old_b": "terraform_data.new_b",
		"random_pet.old": "random_pet.new",
	})
}

func TestADictatedShiftRunsOnce(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	s := lab.NewStack(t, lab.Main("resource \"random_password\" \"p\" {\n  count = 3\n  length = 12\n}"))
	s.Apply()
	before := s.State()
	s.Replace("main.tf", "count = 3", "count = 2")
	for range 2 {
		s.Fix("--allow", "review", "--pair", "random_password.p[2]=random_password.p[1]").WantExit(0)
		wantKept(t, before, s.State(), "result", map[string]string{"random_password.p[2]": "random_password.p[1]"})
	}
}
