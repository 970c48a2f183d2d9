package safety_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/terraform"
)

// untouched makes a stack large enough for its refresh to be reused.
var untouched = fmt.Sprintf(`
resource "vault_policy" "untouched" {
  count  = %d
  name   = "untouched-${count.index}"
  policy = "# untouched"
}
`, terraform.MinObjectsForReuse)

// fixWithOneRefresh runs --fix. It checks that no untouched object was read twice, and that
// the repair ended with the diagnosis that a new check, which refreshes everything, makes.
func fixWithOneRefresh(t *testing.T, s *lab.Stack, proxy *lab.Proxy, args ...string) lab.Report {
	t.Helper()
	proxy.Clear()
	report := s.Run(append([]string{"--fix", "--format", "json", "--allow", "review"}, args...)...).Report()
	if reads := len(proxy.Requests("GET */untouched-*")); reads != terraform.MinObjectsForReuse {
		t.Errorf("%d untouched objects were read %d times", terraform.MinObjectsForReuse, reads)
	}
	summarise := func(report lab.Report) map[string]string {
		left := map[string]string{"pending": fmt.Sprint(report.Roots[0].Pending)}
		for _, f := range report.Findings() {
			if f.Status == "open" {
				left[f.ID] = fmt.Sprint(f.Severity, f.Summary, f.Evidence)
			}
		}
		return left
	}
	if got, want := summarise(report), summarise(s.Check()); !reflect.DeepEqual(got, want) {
		t.Errorf("the repair ended with\n%v\nbut a new check finds\n%v", got, want)
	}
	return report
}

func TestARepairWithOneRefreshStillAnswersForTheWholePlan(t *testing.T) {
	t.Parallel()
	vault := lab.StartVault(t)
	proxy := vault.Proxy()
	s := lab.NewStack(t, vault, lab.Env{"VAULT_ADDR": proxy.URL}, lab.Main(untouched+`
resource "vault_policy" "first" {
  name   = "renamed"
  policy = "# renamed"
}
resource "vault_mount" "deleted" {
  path = "deleted"
  type = "transit"
}
resource "vault_mount" "tuned" {
  path        = "tuned"
  type        = "kv"
  description = "ours"
  lifecycle { ignore_changes = [description] }
}
locals { description = vault_mount.tuned.description }
resource "terraform_data" "follower" { triggers_replace = local.description }
resource "vault_policy" "edited" {
  name   = "edited"
  policy = "# ours"
}
resource "vault_mount" "lost" {
  path = "lost"
  type = "kv"
}
`))
	s.Apply()
	// Only a refresh shows these three. The first replaces a resource that has not drifted itself.
	vault.Write("sys/mounts/tuned/tune", lab.Data{"description": "by hand"})
	vault.Unmount("deleted")
	vault.Write("sys/policies/acl/edited", lab.Data{"policy": "# theirs"})

	s.Replace("main.tf", `"vault_policy" "first"`, `"vault_policy" "second"`)
	report := fixWithOneRefresh(t, s, proxy, "--use", "move").WantFixed("resource-renamed:vault_policy.first", "move")
	if got, want := *report.Roots[0].Pending, (lab.Pending{Add: 2, Change: 1, Destroy: 1}); got != want {
		t.Errorf("pending = %v, want %v", got, want)
	}
	if !lab.Exhaustive() {
		return
	}

	// The stored values say that moving the mount is harmless. Its live description would replace the follower.
	s.Replace("main.tf", `"vault_policy" "second"`, `"vault_policy" "third"`)
	s.Replace("main.tf", `"vault_mount" "tuned"`, `"vault_mount" "retuned"`)
	s.Replace("main.tf", "vault_mount.tuned.", "vault_mount.retuned.")
	report = fixWithOneRefresh(t, s, proxy, "--use", "edit").WantFixed("resource-renamed:vault_policy.second", "edit")
	if f := report.Finding("resource-renamed:vault_mount.tuned"); f.Status != "open" ||
		!strings.Contains(f.Reason, "terraform_data.follower") {
		t.Errorf("the move of the mount is %s (%s), want it refused for the follower's sake", f.Status, f.Reason)
	}

	s.Replace("main.tf", `"vault_mount" "retuned"`, `"vault_mount" "tuned"`)
	s.Replace("main.tf", "vault_mount.retuned.", "vault_mount.tuned.")
	s.Apply("-refresh-only")
	s.Terraform("state", "rm", "vault_mount.lost").WantExit(0)
	fixWithOneRefresh(t, s, proxy, "--use", "import").WantFixed("vault-mount-orphaned:vault_mount.lost", "import")
}

// Nothing in the configuration links these two, and only a refresh after the apply shows the fight.
func TestOneRefreshStillShowsThatAnApplyMovedTheDiff(t *testing.T) {
	t.Parallel()
	vault := lab.StartVault(t)
	proxy := vault.Proxy()
	s := lab.NewStack(t, vault, lab.Env{"VAULT_ADDR": proxy.URL}, lab.Main(untouched+`
resource "vault_policy" "p" {
  name   = "p"
  policy = "# one"
}
resource "vault_generic_endpoint" "p" {
  path                 = "sys/policies/acl/p"
  data_json            = jsonencode({ policy = "# one" })
  ignore_absent_fields = true
}`))
	s.Apply()
	s.Replace("main.tf", `policy = "# one" })`, `policy = "# two" })`)
	s.Apply()

	proxy.Clear()
	report := s.Run("--fix", "--format", "json", "--allow", "review", "--only", "drift:vault_policy.p").Report()
	if policy := fmt.Sprint(vault.Read("sys/policies/acl/p")["policy"]); !strings.Contains(policy, "one") {
		t.Fatalf("the drift was not undone: %s\n%s", policy, report)
	}
	if got, want := *report.Roots[0].Pending, (lab.Pending{Change: 1}); got != want {
		t.Errorf("pending = %v, want the other resource's update", got)
	}
	if reads := len(proxy.Requests("GET */untouched-*")); reads != terraform.MinObjectsForReuse {
		t.Errorf("%d untouched objects were read %d times", terraform.MinObjectsForReuse, reads)
	}
}

// The plan that tries the lost entries of a large state has targets. It must still show which objects are gone.
func TestLostEntriesAreTriedWithoutASecondRefresh(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	vault := lab.StartVault(t)
	proxy := vault.Proxy()
	s := lab.NewStack(t, vault, lab.Env{"VAULT_ADDR": proxy.URL}, lab.Main(untouched+`
resource "vault_identity_oidc_scope" "kept" { name = "kept" }
resource "vault_identity_oidc_scope" "gone" { name = "gone" }
`))
	s.Apply()
	s.Apply("-refresh-only")
	s.Terraform("state", "rm", "vault_identity_oidc_scope.kept", "vault_identity_oidc_scope.gone").WantExit(0)
	vault.Delete("identity/oidc/scope/gone")

	proxy.Clear()
	s.Check().Want(2, "state-lost:default")
	if reads := len(proxy.Requests("GET */untouched-*")); reads != terraform.MinObjectsForReuse {
		t.Errorf("%d untouched objects were read %d times", terraform.MinObjectsForReuse, reads)
	}
	s.Run("--fix", "--allow", "review", "--format", "json").Report().WantFixed("state-lost:default", "restore")
	s.Terraform("state", "list").WantOutput("vault_identity_oidc_scope.kept").WantNoOutput("vault_identity_oidc_scope.gone")
}
