// Package history_test loses real states, and has the built binary restore them.
package history_test

import (
	"encoding/json"
	"testing"

	"tfrepair/internal/lab"
)

const (
	id       = "state-lost:default"
	password = "random_password.db"
	key      = "tls_private_key.key"
	secretID = "vault_approle_auth_backend_role_secret_id.app"
	mount    = "vault_mount.kv"

	passwordBlock = `resource "random_password" "db" { length = 16 }` + "\n"
	secrets       = passwordBlock + `resource "tls_private_key" "key" { algorithm = "ED25519" }` + "\n"
	mountBlock    = `
resource "vault_mount" "kv" {
  path = "demo"
  type = "kv"
}
`
	appRole = `
resource "vault_auth_backend" "approle" { type = "approle" }
resource "vault_approle_auth_backend_role" "app" {
  backend   = vault_auth_backend.approle.path
  role_name = "app"
}
resource "vault_approle_auth_backend_role_secret_id" "app" {
  backend   = vault_auth_backend.approle.path
  role_name = vault_approle_auth_backend_role.app.role_name
}
`
	passwordInVault = `
resource "vault_generic_secret" "db" {
  path      = "secret/db"
  data_json = jsonencode({ password = random_password.db.result })
}
`
)

func objects(names ...string) (hcl string) {
	for _, name := range names {
		hcl += `resource "terraform_data" "` + name + `" {}` + "\n"
	}
	return hcl
}

func forget(s *lab.Stack, addresses ...string) {
	s.Terraform(append([]string{"state", "rm"}, addresses...)...).WantExit(0)
}

func pushOld(s *lab.Stack, old lab.State) {
	s.Write(s.Home+"/old.json", old.Text)
	s.Terraform("state", "push", "-force", s.Home+"/old.json").WantExit(0)
}

// restore repairs the loss, and fails the test unless the secrets are as before and the plan is empty.
func restore(t *testing.T, s *lab.Stack, before lab.State, args ...string) lab.Finding {
	t.Helper()
	report := s.Fix(append(args, "--allow", "review")...).Want(0).WantFixed(id, "restore")
	if before.Has(password) {
		report.WantNoOutput(before.Attr(password, "result"))
	}
	wantRestored(t, s, before)
	return report.Finding(id)
}

func wantRestored(t *testing.T, s *lab.Stack, before lab.State) {
	t.Helper()
	after := s.State()
	for address, name := range map[string]string{
		password: "result", key: "private_key_pem", secretID: "secret_id", mount: "accessor",
	} {
		if before.Has(address) && after.Attr(address, name) != before.Attr(address, name) {
			t.Errorf("%s has another %s", address, name)
		}
	}
	// The exit code also reports a change to an output, and taking the lock shows that no lock was left.
	s.Terraform("plan", "-detailed-exitcode", "-lock=true").WantExit(0)
}

type version struct {
	ID, Who, Operation string
	Changes            []struct{ Subject, Action string }
}

func versions(t *testing.T, s *lab.Stack, address ...string) []version {
	t.Helper()
	var listed struct{ Versions []version }
	out := s.Run(append([]string{"versions", "--format=json"}, address...)...).WantExit(0).Stdout
	if err := json.Unmarshal([]byte(out), &listed); err != nil {
		t.Fatalf("%v in %s", err, out)
	}
	return listed.Versions
}
