package state_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/lab"
)

const widerPolicy = "path \"secret/*\" {\n  capabilities = [\"read\", \"list\"]\n}\n"

var drifted = []string{
	"drift:local_file.note",
	"drift:vault_auth_backend.people[0]",
	"drift:vault_generic_secret.password",
	"drift:vault_identity_entity.expression",
	"drift:vault_identity_entity.literal",
	`drift:vault_identity_entity.shared["a"]`,
	"drift:vault_policy.reader",
}

func appliedDriftStack(t *testing.T, options ...lab.Option) (*lab.Stack, *lab.Vault) {
	t.Helper()
	source, err := os.ReadFile("testdata/drift/main.tf")
	if err != nil {
		t.Fatal(err)
	}
	vault := lab.StartVault(t)
	s := lab.NewStack(t, append(options, lab.Main(string(source)), vault)...)
	s.Apply()
	return s, vault
}

// meddle changes most objects outside Terraform, and edits one object in the configuration.
func meddle(s *lab.Stack, vault *lab.Vault) {
	vault.Write("sys/policies/acl/reader", lab.Data{"policy": widerPolicy})
	vault.Write("identity/entity/name/literal",
		lab.Data{"metadata": lab.Data{"owner": "bob ${x}", "team": "core", "cost/centre": "7"}})
	vault.Write("identity/entity/name/expression", lab.Data{"metadata": lab.Data{"team": "other"}})
	vault.Write("identity/entity/name/shared-a", lab.Data{"disabled": true})
	vault.Write("identity/entity/name/ignored", lab.Data{"metadata": lab.Data{"seen": "today"}})
	vault.Write("sys/auth/userpass/tune", lab.Data{"description": "staff"})
	vault.Write("secret/data/password", lab.Data{"data": lab.Data{"value": "live-marker"}})
	vault.Write("secret/data/reordered", lab.Data{"data": lab.Data{"a": "1", "b": "2"}})
	s.Remove("note.txt")
	s.Replace("main.tf", `["before"]`, `["after"]`)
}

func TestDriftIsUndone(t *testing.T) {
	t.Parallel()
	s, vault := appliedDriftStack(t)
	s.Check().Want(0)
	meddle(s, vault)
	record(t, s, "drift", "drift")

	before := s.Snapshot()
	report := s.Check("--fail-on", "warning").Want(2, drifted...).
		WantOffer("drift:vault_policy.reader", "apply", "review")
	report.WantNoOutput("configured-marker", "live-marker")
	lab.WantSaid(t, report.Finding("drift:vault_identity_entity.expression"),
		`metadata.team: was "core", is now "other"`)
	s.Fix().Want(0, drifted...)
	before.WantUnchanged()

	chosen := []string{
		"drift:local_file.note", "drift:vault_generic_secret.password", `drift:vault_identity_entity.shared["a"]`,
	}
	report = s.Fix("--allow", "review", "--only", chosen[0], "--only", chosen[1], "--only", chosen[2]).Want(0)
	report.WantNoOutput("configured-marker", "live-marker")
	for _, id := range chosen {
		report.WantFixed(id, "apply")
	}
	lab.WantEqual(t, "the note", s.Read("note.txt"), "hello")
	lab.WantEqual(t, "disabled", vault.Read("identity/entity/name/shared-a")["disabled"], any(false))
	s.WantPlan(lab.Changes{
		"vault_identity_entity.edited": "update", "vault_auth_backend.people[0]": "update",
		"vault_policy.reader":              "update",
		"vault_identity_entity.expression": "update", "vault_identity_entity.literal": "update",
	})

	const policy = "drift:vault_policy.reader"
	vault.Delete("sys/policies/acl/reader")
	lab.WantSaid(t, s.Fix("--allow", "review", "--only", policy).Want(0).
		WantFixed(policy, "apply").Finding(policy), "is gone")
}

func TestDriftIsKept(t *testing.T) {
	t.Parallel()
	s, vault := appliedDriftStack(t, lab.OpenTofu)
	meddle(s, vault)
	original := s.Read("main.tf")

	report := s.Fix("--allow", "review", "--use", "edit").Want(0, drifted[0])
	for _, id := range drifted[1:] {
		report.WantFixed(id, "edit")
	}
	ignoring := func(entry string) string { return "\n  lifecycle {\n    ignore_changes = [" + entry + "]\n  }\n" }
	want := strings.NewReplacer(
		`["read"]`, `["read", "list"]`,
		"    owner = \"ann\"\n    team  = var.team\n    old   = \"yes\"\n",
		"    owner         = \"bob $${x}\"\n    team          = var.team\n    \"cost/centre\" = \"7\"\n",
		"{ team = var.team }\n", "{ team = var.team }\n"+ignoring(`metadata["team"]`),
		"disabled = false\n", "disabled = false\n"+ignoring("disabled"),
		"type = \"userpass\"\n", "type        = \"userpass\"\n  description = \"staff\"\n",
		"configured-marker\\\"}\"\n", "configured-marker\\\"}\"\n"+ignoring("data_json"),
	).Replace(original)
	if diff := cmp.Diff(want, s.Read("main.tf")); diff != "" {
		t.Errorf("main.tf (-want +got):\n%s", diff)
	}
	s.WantPlan(lab.Changes{"vault_identity_entity.edited": "update", "local_file.note": "create"})
	lab.WantEqual(t, "the live policy", vault.Read("sys/policies/acl/reader")["policy"], any(widerPolicy))

	s.Run("undo").WantExit(0)
	lab.WantEqual(t, "main.tf after undo", s.Read("main.tf"), original)
}

// A targeted apply of the child would also apply the parent's update, so the parent must be repaired first.
func TestDriftOfParentAndChildInAWindowsFile(t *testing.T) {
	t.Parallel()
	const source = "\ufeffresource \"vault_identity_entity\" \"parent\" {\r\n\tname = \"parent\"\r\n\tpolicies = [\"a\"] // why\r\n}\r\n" +
		"resource \"vault_identity_group\" \"child\" {\r\n\tname = \"child\"\r\n\tpolicies = [\"a\"]\r\n\tmember_entity_ids = [vault_identity_entity.parent.id]\r\n}\r\n"
	const parent, child = "drift:vault_identity_entity.parent", "drift:vault_identity_group.child"
	vault := lab.StartVault(t)
	s := lab.NewStack(t, lab.Main(source), vault)
	s.Apply()
	widen := func() {
		vault.Write("identity/entity/name/parent", lab.Data{"policies": []string{"b"}})
		vault.Write("identity/group/name/child", lab.Data{"policies": []string{"b"}})
	}
	widen()
	s.Fix("--allow", "review").Want(0).WantFixed(parent, "apply").WantFixed(child, "apply")
	widen()
	s.Fix("--allow", "review", "--use", "edit").Want(0).WantFixed(parent, "edit")
	lab.WantEqual(t, "main.tf", s.Read("main.tf"), strings.ReplaceAll(source, `["a"]`, `["b"]`))
}

func TestIgnoreRules(t *testing.T) {
	t.Parallel()
	s, vault := appliedDriftStack(t)
	meddle(s, vault)
	s.Write(".tfrepair.hcl", `
ignore {
  rule    = "drift"
  address = "vault_identity_entity.shared"
  reason  = "the help desk disables these"
}
ignore {
  rule       = "drift"
  address    = "vault_identity_entity.*"
  attributes = ["metadata.team", "metadata.owner"]
  reason     = "set by the directory"
  until      = "2999-01-01"
}
ignore {
  address = "vault_policy.reader"
  reason  = "during the incident"
  until   = "2001-01-01"
}`)
	// The literal entity has drifted in more than the ignored attributes.
	ignored := []string{
		"drift:vault_identity_entity.expression", `drift:vault_identity_entity.shared["a"]`, "drift:local_file.note",
	}
	open := slices.DeleteFunc(slices.Clone(drifted), func(id string) bool { return slices.Contains(ignored, id) })
	report := s.Check("--ignore", "local_file.*").Want(0, open...)
	for _, id := range ignored {
		lab.WantEqual(t, id, report.Finding(id).Status, "ignored")
	}
	s.Run("check").WantExit(0).WantOutput("2 ignored", "local_file.note")

	s.Fix("--allow", "review", "--fail-on", "warning", "--only", "vault_identity_entity.shared*").Want(0)
	lab.WantEqual(t, "the ignored change", vault.Read("identity/entity/name/shared-a")["disabled"], any(true))

	s.Write(".tfrepair.hcl", "\nignore {\n  rule   = \"drifted\"\n  reason = \"x\"\n}\n")
	s.Run("check").WantExit(1).WantOutput(".tfrepair.hcl:3", `unknown rule "drifted"`)
	s.Write(".tfrepair.hcl", "\nignore {\n")
	s.Run("check").WantExit(1).WantOutput(".tfrepair.hcl:2")
}
