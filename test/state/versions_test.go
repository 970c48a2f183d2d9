package state_test

import (
	"testing"

	"tfrepair/internal/lab"
)

func TestInitSelectsNoVersionWithoutReview(t *testing.T) {
	t.Parallel()
	const id, lockFile = "not-initialized:providers", ".terraform.lock.hcl"
	s := lab.NewStack(t, lab.Main(`resource "null_resource" "this" {}`))
	s.Apply()
	s.Remove(".terraform")

	s.Write(lockFile, `provider "registry.opentofu.org/hashicorp/null" { version = "2.1.2" }`)
	before := s.Snapshot()
	lab.WantSaid(t, s.Fix().Want(2, id).WantOffer(id, "init", "review").Finding(id), "OpenTofu", "2.1.2")
	s.Run("--fix", "--allow", "review", "--dry-run").WantOutput("provider hashicorp/null: install the newest")
	before.WantUnchanged()

	s.Remove(lockFile)
	s.Fix().Want(2, id).WantOffer(id, "init", "review")
	lab.WantEqual(t, "the lock file's presence", s.Exists(lockFile), false)
	s.Fix("--allow", "review").Want(0).WantFixed(id, "init")
	s.WantPlan(nil)
}
