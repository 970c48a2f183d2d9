package token_test

import (
	"strings"
	"testing"
	"time"

	"tfrepair/internal/lab"
)

const vaultToken = "vault_token.app"

// tokenStack has a vault_token that configures a provider, and no VAULT_TOKEN as a fallback.
func tokenStack(t *testing.T, vault *lab.Vault) *lab.Stack {
	t.Helper()
	return lab.NewStack(t, lab.Case("token/vault-token-expired"), vault,
		lab.Env{"VAULT_TOKEN": "", "TF_VAR_admin_token": lab.RootToken})
}

func isAlive(vault *lab.Vault, accessor string) bool {
	_, err := vault.Client.Auth().Token().LookupAccessor(accessor)
	return err == nil
}

func TestExpiredVaultToken(t *testing.T) {
	t.Parallel()
	const id = "token-expired:" + vaultToken
	vault := lab.StartVault(t)
	stack := tokenStack(t, vault)
	stack.Apply()
	// The short TTL is applied separately, so that no apply has to finish before the token expires.
	stack.Apply("-target="+vaultToken, "-var=ttl=4")
	accessor := stack.State().Attr(vaultToken, "id")
	lab.Eventually(t, "the token to expire", func() bool { return !isAlive(vault, accessor) })
	record(t, stack, "vault-expired")

	masked := stack.With(lab.Env{"VAULT_TOKEN": lab.RootToken}).Check().Want(2, id)
	lab.WantSaid(t, masked.Finding(id), "falls back to VAULT_TOKEN", "wrong identity")

	report := stack.Fix().Want(0).WantFixed(id, "rotate")
	lab.WantSaid(t, report.Finding(id), "no vault token set on Client")
	report.WantNoOutput(lab.RootToken, stack.State().Attr(vaultToken, "client_token"))
	stack.WantPlan(nil)
}

func TestLiveVaultTokenThatLooksDeleted(t *testing.T) {
	t.Parallel()
	const login, expired = "login-invalid:vault", "token-expired:" + vaultToken
	vault := lab.StartVault(t)
	stack := tokenStack(t, vault)
	stack.Apply()
	accessor := stack.State().Attr(vaultToken, "id")

	weak := stack.With(lab.Env{"TF_VAR_admin_token": vault.Token(`
path "sys/policies/acl/*" { capabilities = ["read"] }
path "auth/token/create"  { capabilities = ["update", "sudo"] }`)})
	lab.WantSaid(t, wantNoRepair(weak, login).Finding(login), "may not look up accessors", vaultToken)

	other := lab.StartVault(t)
	astray := stack.With(lab.Env{"VAULT_ADDR": other.Addr})
	record(t, astray, "vault-elsewhere")
	lab.WantSaid(t, wantNoRepair(astray, login).Finding(login), other.Addr+" does not look like", "vault_policy.app")

	// A copy of the right server has the same names, so names prove nothing.
	other.Write("sys/policies/acl/token-case", lab.Data{"policy": vault.Read("sys/policies/acl/token-case")["policy"]})
	astray.Fix().Want(2, expired).WantOffer(expired, "rotate", "review")
	if !isAlive(vault, accessor) || stack.State().Attr(vaultToken, "id") != accessor {
		t.Fatal("the live token was lost")
	}

	// An accessor does identify the server, and therefore proves a revocation.
	stack.Write("witness.tf", `resource "vault_auth_backend" "witness" { type = "userpass" }`)
	stack.Apply()
	vault.Write("auth/token/revoke-accessor", lab.Data{"accessor": accessor})
	record(t, stack, "vault-revoked")
	stack.Fix().Want(0).WantFixed(expired, "rotate")
	stack.WantPlan(nil)
}

func TestExpiredSecretIDThatCrashesTheProvider(t *testing.T) {
	t.Parallel()
	const secretID = "vault_approle_auth_backend_role_secret_id.app"
	vault := lab.StartVault(t)
	stack := lab.NewStack(t, lab.Case("token/vault-approle-expired"), vault)
	stack.Apply()
	stack.Apply("-target="+secretID, "-var=ttl=2")
	lab.Eventually(t, "the secret ID to be tidied away", func() bool {
		vault.Write("auth/approle-case/tidy/secret-id", nil)
		return len(vault.List("auth/approle-case/role/app/secret-id")) == 0
	})
	record(t, stack, "secret-id")

	report := stack.Fix().Want(0).WantFixed("token-expired:"+secretID, "rotate")
	lab.WantSaid(t, report.Finding("token-expired:"+secretID),
		"uses the token's secret as auth_login.0.parameters", "the provider crashed")
	stack.WantPlan(nil)
}

func TestFixedDateIsMovedBeforeRotating(t *testing.T) {
	t.Parallel()
	const cert, id = "vault_pki_secret_backend_cert.web", "token-expired:vault_pki_secret_backend_cert.web"
	vault := lab.StartVault(t)
	vault.Write("sys/mounts/pki", lab.Data{"type": "pki", "config": lab.Data{"max_lease_ttl": "8760h"}})
	vault.Write("pki/root/generate/internal",
		lab.Data{"common_name": "ca", "key_type": "ec", "ttl": "8760h", "not_before_duration": "3h"})
	vault.Write("pki/roles/web", lab.Data{"allow_any_name": true, "key_type": "ec", "not_before_duration": "2h"})
	past := time.Now().Add(-time.Hour).UTC().Format(time.RFC3339)
	stack := lab.NewStack(t, vault, lab.Main(`
resource "vault_pki_secret_backend_cert" "web" {
  backend     = "pki"
  name        = "web"
  common_name = "web.test"
  not_after   = "`+past+`" # agreed with the auditors
}`))
	stack.Apply()
	record(t, stack, "fixed-date")

	report := stack.Fix().Want(0, id).WantOffer(id, "edit", "review")
	if at := report.Finding(id).Location; at.Line != 6 {
		t.Errorf("the finding points at %v, not at the date", at)
	}
	stack.Fix("--allow", "review").Want(0).WantFixed(id, "edit")
	end, err := time.Parse(time.RFC3339, stack.State().Attr(cert, "not_after"))
	if err != nil || time.Until(end) < 28*24*time.Hour {
		t.Errorf("the new certificate ends at %v (%v)", end, err)
	}
	if config := stack.Read("main.tf"); !strings.Contains(config,
		end.Format(time.RFC3339)+`" # agreed with the auditors`) {
		t.Errorf("the edit lost the comment:\n%s", config)
	}
	stack.WantPlan(nil)
}

func TestRevokedAppRoleLogin(t *testing.T) {
	t.Parallel()
	const login = "vault_approle_auth_backend_login.app"
	vault := lab.StartVault(t)
	stack := lab.NewStack(t, lab.Case("token/vault-approle-expired"), vault)
	minted, _, _ := strings.Cut(stack.Read("main.tf"), "provider \"vault\" {\n  alias")
	stack.Write("main.tf", minted+`
resource "vault_approle_auth_backend_login" "app" {
  backend   = vault_auth_backend.approle.path
  role_id   = vault_approle_auth_backend_role.app.role_id
  secret_id = vault_approle_auth_backend_role_secret_id.app.secret_id
}
provider "vault" {
  alias = "app"
  token = vault_approle_auth_backend_login.app.client_token
}
resource "vault_kv_secret_v2" "config" {
  provider  = vault.app
  mount     = "secret"
  name      = "config"
  data_json = "{}"
}`)
	stack.Apply()
	stack.Check().Want(0)
	vault.Write("auth/token/revoke-accessor", lab.Data{"accessor": stack.State().Attr(login, "accessor")})

	stack.Fix().Want(0).WantFixed("token-expired:"+login, "rotate")
	stack.WantPlan(nil)
}
