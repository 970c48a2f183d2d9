package state_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

const beforeRefactoring = `
resource "random_pet" "old" { prefix = "plain" }
resource "random_pet" "outside" { prefix = "going in" }
module "out" { source = "./out" }

resource "random_id" "site" {
  count       = 2
  byte_length = 4
  prefix      = ["eu west", "us/\"east\""][count.index]
}
resource "null_resource" "child" {
  count    = 2
  triggers = { site = random_id.site[count.index].hex }
}
resource "terraform_data" "grandchild" {
  count = 2
  input = null_resource.child[count.index].id
}
`

const afterRefactoring = `
resource "random_pet" "new" { prefix = "plain" }
resource "random_pet" "freed" { prefix = "coming out" }
module "in" { source = "./in" }

resource "random_id" "site" {
  for_each    = toset(["eu west", "us/\"east\""])
  byte_length = 4
  prefix      = each.key
}
resource "null_resource" "child" {
  for_each = random_id.site
  triggers = { site = each.value.hex }
}
resource "terraform_data" "grandchild" {
  for_each = null_resource.child
  input    = each.value.id
}
`

var moves = map[string]string{
	"random_pet.old":               "random_pet.new",
	"random_pet.outside":           "module.in.random_pet.this",
	"module.out.random_pet.this":   "random_pet.freed",
	"random_id.site[0]":            `random_id.site["eu west"]`,
	"random_id.site[1]":            `random_id.site["us/\"east\""]`,
	"null_resource.child[0]":       `null_resource.child["eu west"]`,
	"null_resource.child[1]":       `null_resource.child["us/\"east\""]`,
	"terraform_data.grandchild[0]": `terraform_data.grandchild["eu west"]`,
	"terraform_data.grandchild[1]": `terraform_data.grandchild["us/\"east\""]`,
}

func refactoredStack(t *testing.T, engine lab.Engine) (s *lab.Stack, ids []string) {
	t.Helper()
	s = lab.NewStack(t, engine, lab.Files{
		"main.tf":     beforeRefactoring,
		"in/main.tf":  `resource "random_pet" "this" { prefix = "going in" }`,
		"out/main.tf": `resource "random_pet" "this" { prefix = "coming out" }`,
	})
	s.Apply()
	s.Write("main.tf", afterRefactoring)
	s.Init()
	for from := range maps.Keys(moves) {
		ids = append(ids, "resource-renamed:"+from)
	}
	slices.Sort(ids)
	return s, ids
}

func TestRenamesBecomeMovedBlocks(t *testing.T) {
	t.Parallel()
	s, ids := refactoredStack(t, lab.Current)
	before := s.Snapshot()
	report := s.Check().Want(0, ids...).WantOffer(ids[0], "edit", "review")
	lab.WantSaid(t, report.Finding("resource-renamed:null_resource.child[0]"), `after, random_id.site["eu west"]`)

	// Moving only the child would turn its delete and create into a replacement.
	s.Fix("--allow", "review", "--only", "null_resource.child[0]").Want(0, "resource-renamed:null_resource.child[0]")
	before.WantUnchanged()

	s.Fix("--allow", "review").Want(0).WantFixed(ids[0], "edit")
	before.WantUnchanged("moved.tf")
	want := lab.Changes{}
	for from, to := range moves {
		want[to] = "move"
		if block := "from = " + from + "\n  to   = " + to + "\n"; !strings.Contains(s.Read("moved.tf"), block) {
			t.Errorf("moved.tf lacks %s", block)
		}
	}
	s.WantPlan(want)
}

func TestRenamesAreMovedInTheState(t *testing.T) {
	t.Parallel()
	s, ids := refactoredStack(t, lab.Old)
	before, state := s.Snapshot(), s.State()
	s.Fix("--allow", "review", "--use", "move").Want(0).WantFixed(ids[0], "move")
	before.WantUnchanged(lab.LocalState...)
	after := s.State()
	for from, to := range moves {
		lab.WantEqual(t, "the ID of "+to, after.Attr(to, "id"), state.Attr(from, "id"))
	}
	s.WantPlan(nil)
}

func TestWhatIsNoPlainRename(t *testing.T) {
	t.Parallel()
	const common = `
provider "random" { alias = "other" }
resource "time_rotating" "due" {
  rfc3339       = "2001-01-01T00:00:00Z"
  rotation_days = 1
}
`
	vault := lab.StartVault(t)
	s := lab.NewStack(t, vault, lab.Main(common+`
resource "random_id" "twin_a" { byte_length = 8 }
resource "random_id" "twin_b" { byte_length = 8 }
resource "random_pet" "retired" { prefix = "retired" }
resource "null_resource" "of_retired" { triggers = { parent = random_pet.retired.id } }
resource "random_pet" "here" { prefix = "emigrant" }
resource "vault_policy" "old" {
  name   = "kept"
  policy = "# before"
}
resource "random_string" "old" {
  length  = 5
  keepers = { since = "then" }
}`))
	s.Apply()
	s.Write("main.tf", common+`
resource "random_id" "twin_c" { byte_length = 8 }
resource "random_id" "twin_d" { byte_length = 8 }
resource "random_pet" "hired" { prefix = "hired" }
resource "null_resource" "of_hired" { triggers = { parent = random_pet.hired.id } }
resource "random_pet" "there" {
  provider = random.other
  prefix   = "emigrant"
}
resource "vault_policy" "new" {
  name   = "kept"
  policy = "# after"
}
resource "random_string" "new" {
  length  = 5
  keepers = { since = timestamp() }
  lifecycle { ignore_changes = [keepers] }
}`)
	record(t, s, "resource", "renames")
	twins := []string{"resource-renamed:random_id.twin_a", "resource-renamed:random_id.twin_b"}
	report := s.Fix("--allow", "review").Want(0, twins...).
		WantFixed("resource-renamed:vault_policy.old", "edit").WantFixed("resource-renamed:random_string.old", "edit")
	lab.WantEqual(t, "the number of choices", len(report.Finding(twins[0]).Fixes), 2)
	lab.WantSaid(t, report.Finding(twins[0]), "random_id.twin_c", "random_id.twin_d")
	lab.WantEqual(t, "the number of moved blocks", strings.Count(s.Read("moved.tf"), "moved {"), 2)
}

func TestRenamedDataIsAnError(t *testing.T) {
	t.Parallel()
	pg, vault := lab.StartPostgres(t), lab.StartVault(t)
	s := lab.NewStack(t, pg, vault, lab.Main(`
terraform {
  required_providers {
    postgresql = { source = "cyrilgdn/postgresql" }
  }
}
resource "postgresql_schema" "old" { name = "orders" }
resource "vault_mount" "old" {
  path = "apps"
  type = "kv"
}`))
	s.Apply()
	pg.Query("CREATE TABLE orders.lines AS SELECT 7")
	vault.Write("apps/key", lab.Data{"value": "kept"})
	s.Write("main.tf", strings.ReplaceAll(s.Read("main.tf"), `"old"`, `"new"`))

	s.Check().Want(2, "resource-renamed:postgresql_schema.old", "resource-renamed:vault_mount.old")
	s.Fix("--allow", "review").Want(0)
	s.Apply()
	lab.WantEqual(t, "the table", pg.Query("SELECT * FROM orders.lines"), "7")
	lab.WantEqual(t, "the secret", vault.Read("apps/key")["value"], any("kept"))
}
