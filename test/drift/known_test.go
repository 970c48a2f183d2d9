package drift_test

import (
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

func TestKnownDriftIsReportedAgainWhenItChanges(t *testing.T) {
	t.Parallel()
	const id = "drift:vault_identity_entity.app"
	vault := lab.StartVault(t)
	s := lab.NewStack(t, vault, lab.Main(`resource "vault_identity_entity" "app" {
  name     = "app"
  policies = ["read"]
}`), lab.Files{".tfrepair.hcl": `ignore {
  rule   = "drift"
  live   = { policies = ["read", "debug"] }
  reason = "until the incident is over"
}`})
	s.Apply()
	vault.Write("identity/entity/name/app", lab.Data{"policies": []string{"debug", "read"}})
	lab.WantEqual(t, "the status of known drift", s.Check().Finding(id).Status, "ignored")
	vault.Write("identity/entity/name/app", lab.Data{"policies": []string{"admin", "debug", "read"}})
	wantReported(t, s.Check().Want(0, id).Finding(id), "this change is new")
}

func TestKeepingWritesNoSecretAndChangesNothingElse(t *testing.T) {
	t.Parallel()
	const pasted, copied = "drift:vault_identity_entity.pasted", "drift:vault_identity_entity.copied"
	vault := lab.StartVault(t)
	s := lab.NewStack(t, vault, lab.Main(`resource "vault_identity_entity" "pasted" {
  name     = "pasted"
  metadata = { team = "core" }
}
resource "vault_identity_entity" "copied" {
  name     = "copied"
  metadata = { team = "core" }
}
resource "terraform_data" "copy" { input = vault_identity_entity.copied.metadata.team }
`))
	s.Apply()
	vault.Write("identity/entity/name/pasted", lab.Data{"metadata": lab.Data{"team": "web", "dbPassword": "hunter2"}})
	vault.Write("identity/entity/name/copied", lab.Data{"metadata": lab.Data{"team": "data"}})

	report := s.Fix("--allow", "review", "--use", "edit").Want(0, copied).WantFixed(pasted, "edit")
	wantReported(t, report.Finding(copied), "refused", "also update terraform_data.copy")
	text := s.Read("main.tf") + strings.Join(report.Finding(pasted).Evidence, "\n")
	if !strings.Contains(text, `"web"`) || strings.Contains(text, `"data"`) || strings.Contains(text, "hunter2") {
		t.Errorf("only the team of the first entity should have been kept:\n%s", text)
	}
	s.WantPlan(lab.Changes{"vault_identity_entity.copied": "update"})
}
