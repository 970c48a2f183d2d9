package adopt_test

import (
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/adopt"
	"tfrepair/internal/lab"
	"tfrepair/internal/lab/tools"
	"tfrepair/internal/terraform/runner"
)

// TestVault runs the rule alone, since in the binary the Vault rules answer first
// for most of these types.
func TestVault(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	vault := lab.StartVault(t)
	for _, kind := range []string{"approle", "jwt", "kubernetes"} {
		vault.Mount("auth/"+kind, kind)
	}
	for path, kind := range map[string]string{"kv1": "kv", "pki": "pki", "transit": "transit"} {
		vault.Mount(path, kind)
	}
	s := lab.NewStack(t, fixture(t, "catalogue-vault.tf"), vault)
	s.Apply()
	loseState(s)
	s.Write("new.tf", `
resource "vault_policy" "new" {
  name   = "new"
  policy = "path \"secret/*\" { capabilities = [\"list\"] }"
}`)

	findings := runRule(t, s)
	wantProved(t, "vault_", findings)
	for _, f := range findings {
		switch f.Address {
		case "vault_policy.new":
			t.Errorf("took the import of a policy that does not exist for an orphan: %s", f.Summary)
		case "":
			wantSays(t, f, "vault_policy.new: this type imports under any name, and the import of new is empty")
		}
	}

	if report := s.Check("--adopt"); len(report.Rule(rule)) > 0 ||
		len(report.Rule("vault-object-overwrite")) != len(findings)-1 {
		t.Errorf("want each object reported once, by the Vault rule, in\n%s", report.Result)
	}
}

func runRule(t *testing.T, s *lab.Stack) []lab.Finding {
	t.Helper()
	root, err := runner.Open(t.Context(),
		runner.Options{Dir: s.Dir, Binary: lab.Tool(t, tools.Terraform), Env: s.Environ()})
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	snapshot, err := root.Scan(t.Context(), runner.ScanOptions{})
	if err != nil {
		t.Fatal(err)
	}
	found, err := adopt.Rules()[0].Run(t.Context(),
		detect.NewPass(snapshot, root.Planner(snapshot), detect.Options{Adopt: true}))
	if err != nil {
		t.Fatal(err)
	}
	findings := make([]lab.Finding, len(found))
	for i, f := range found {
		findings[i] = lab.Finding{
			ID: f.Address.String(), Address: f.Address.String(), Summary: f.Summary, Evidence: f.Evidence,
		}
	}
	return findings
}

func TestTwoResourcesForOneVaultObjectAreNotImported(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	s := lab.NewStack(t, lab.StartVault(t), lab.Main(`
resource "vault_mount" "kv" {
  path = "kv"
  type = "kv"
}
resource "vault_generic_secret" "in_mount" {
  for_each  = { a = "same", b = "same", c = "single" }
  path      = "${vault_mount.kv.path}/${each.value}"
  data_json = jsonencode({ key = "value" })
}
resource "vault_policy" "alone" {
  count  = 2
  name   = "same"
  policy = "path \"kv\" { capabilities = [\"read\"] }"
}`))
	s.Apply()
	loseState(s)

	report := s.Fix(adoptAll...)
	if state := s.State(); len(state.Addresses()) != 2 || !state.Has(`vault_generic_secret.in_mount["c"]`) {
		t.Errorf("adopted %v, want the mount and its single secret, in\n%s", state.Addresses(), report)
	}
}

// The provider imports the settings of the mount "demo" as those of "dem".
func TestAMountIsAdoptedWithSettingsThatTheProviderMisreads(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.StartVault(t), lab.Main(`
resource "vault_mount" "demo" {
  path    = "demo"
  type    = "kv"
  options = { version = "2" }
}
resource "vault_kv_secret_backend_v2" "demo" {
  mount        = vault_mount.demo.path
  max_versions = 5
}`))
	s.Apply()
	loseState(s)

	s.Replace("main.tf", "= 5", "= 2") // an apply would discard versions of the secrets
	s.Fix(adoptAll...).Want(2, "vault-object-overwrite:vault_kv_secret_backend_v2.demo")

	s.Replace("main.tf", "= 2\n", "= 5\n")
	s.Fix(adoptAll...).Want(0).WantFixed(orphan("vault_kv_secret_backend_v2.demo"), "import")
	s.WantPlan(nil)
}
