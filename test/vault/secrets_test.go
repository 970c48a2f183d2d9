package vault_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/lab"
)

func TestALostStateIsNotAdoptedOverItsSecrets(t *testing.T) {
	const db, seed = "vault_kv_secret_v2.db", "vault_kv_secret_v2.seed"
	const kv, directory = "vault_mount.kv", "vault_ldap_auth_backend.people"
	v, s := start(t, lab.Main(mount("kv", "apps", "kv", `options = { version = "2" }`)+`
		resource "random_password" "db" { length = 20 }
		resource "vault_kv_secret_v2" "db" {
		  mount     = vault_mount.kv.path
		  name      = "db"
		  data_json = jsonencode({ password = random_password.db.result })
		}
		resource "vault_kv_secret_v2" "seed" {
		  mount     = vault_mount.kv.path
		  name      = "seed"
		  data_json = jsonencode({ key = "placeholder" })
		}
		resource "vault_ldap_auth_backend" "people" {
		  url      = "ldap://127.0.0.1:9"
		  binddn   = "cn=vault"
		  bindpass = random_password.db.result
		}`))
	s.Apply()
	loseState(s)
	v.Write("apps/data/seed", lab.Data{"data": lab.Data{"key": "set-by-a-person"}})
	secrets := func() []any { return []any{v.Read("apps/data/db")["data"], v.Read("apps/data/seed")["data"]} }
	before := secrets()
	password := fmt.Sprint(before[0].(lab.Data)["password"])

	const lost = "resource-orphaned:random_password.db"
	report := s.Check("--adopt").Want(2, orphaned+kv, orphaned+directory, overwrite+db, overwrite+seed, lost)
	report.WantNoOutput(password, "set-by-a-person")
	for _, f := range report.Findings() {
		if f.ID != lost {
			wantFixes(t, f)
		}
	}
	wantSaid(t, report.Finding(overwrite+db), "error", "random_password.db")

	// With the mount in state, only the findings prevent the overwrite.
	s.Terraform("import", kv, "apps").WantExit(0)
	s.Check("--adopt").Want(2, orphaned+directory, overwrite+db, overwrite+seed, lost).
		WantOffer(lost, "import", "review")

	// Each option in the advice leads to an adoption that keeps the secret.
	s.Terraform("import", "random_password.db", password).WantExit(0)
	s.Replace("main.tf", `"placeholder" })`, "\"placeholder\" })\nlifecycle { ignore_changes = [data_json] }")
	s.Fix("--allow", "review").Want(0).WantFixed(overwrite+db, "import").
		WantFixed(overwrite+seed, "import").WantFixed(orphaned+directory, "import")
	s.Apply()
	if diff := cmp.Diff(before, secrets()); diff != "" {
		t.Errorf("the secrets changed (-before +after):\n%s", diff)
	}
}

func TestAMountIsNotAdoptedWhileItsSecretsCannotBeLookedFor(t *testing.T) {
	t.Parallel()
	const id = orphaned + "vault_mount.kv"
	v := lab.StartVault(t)
	proxy := v.Proxy()
	s := lab.NewStack(t, proxy, lab.Main(`
		resource "vault_mount" "kv" {
		  path = "apps"
		  type = "kv"
		}
		resource "vault_kv_secret" "db" {
		  path      = "${vault_mount.kv.path}/db"
		  data_json = "{\"password\": \"configured\"}"
		}`))
	v.Mount("apps", "kv")
	v.Write("apps/db", lab.Data{"password": "in use"})
	proxy.Fail("LIST /v1/apps*", lab.Fault{Status: 403})
	if fixes := s.Check().Finding(id).Fixes; len(fixes) > 0 {
		t.Errorf("the fixes %v would let the next apply overwrite the secret", fixes)
	}
}
