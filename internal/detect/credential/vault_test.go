package credential

import (
	"testing"
	"time"
)

func TestVaultTokenThatRefreshDropped(t *testing.T) {
	const expired = "error token-expired vault_token.app rotate "
	login := []string{"error login-invalid vault"}
	check(t, map[string]expectation{
		"its lease is over": {
			scene: scene{recording: "vault-expired", later: time.Minute},
			want:  []string{expired + "safe"},
			says:  []string{"lease_started plus lease_duration (", "no vault token set on Client"},
		},
		"its lease is over, and nothing vouches for the server": {
			scene: scene{
				recording: "vault-expired", later: time.Minute,
				edits: []string{
					`resource "vault_policy" "app" {`, "resource \"vault_policy\" \"app\" {\nprovider = vault.other",
				},
			},
			want: []string{expired + "review"},
			says: []string{"lease_started plus lease_duration (", "check the address of provider vault first"},
		},
		"its lease is over, but a plan may have renewed it": {
			scene: scene{
				recording: "vault-expired", later: time.Minute,
				edits: []string{"no_parent = true", "no_parent = true\nrenew_min_lease = 60"},
			},
			want: []string{expired + "review"},
		},
		"its lease is over, but a consumer may have renewed it": {
			scene: scene{
				recording: "vault-expired", later: time.Minute,
				edits: []string{
					`variable "admin_token"`,
					"output \"t\" { value = vault_token.app.client_token }\nvariable \"admin_token\"",
				},
			},
			want: []string{expired + "review"},
		},
		"only names vouch for the server": {
			scene: scene{recording: "vault-expired", later: -time.Hour},
			want:  []string{expired + "review"},
			says:  []string{"nothing else in this state confirms"},
		},
		"an accessor vouches for the server": {
			scene: scene{recording: "vault-revoked"},
			want:  []string{expired + "safe"},
		},
		"it died with its parent": {
			scene: scene{recording: "vault-revoked", edits: []string{`"no_parent": true`, `"no_parent": false`}},
			want:  []string{expired + "safe"},
			says:  []string{"Set no_parent = true"},
		},
		"it was renewed behind the state's back": {
			scene: scene{
				recording: "vault-expired", later: time.Minute, vault: &fakeVault{accessor: data(`{"ttl":3600}`)},
			},
			want: []string{"error token-pending vault_token.app apply review"},
			says: []string{"Vault says that the token is valid"},
		},
		"Vault cannot be asked": {
			scene: scene{recording: "vault-revoked", vault: &fakeVault{accessor: sealed}},
			want:  []string{expired + "review"},
			says:  []string{"could not be asked", "Vault is sealed"},
		},
		"the caller may not look": {
			scene: scene{recording: "vault-revoked", vault: &fakeVault{accessor: denied}},
			want:  login,
			says:  []string{`path "auth/token/lookup-accessor"`},
		},
		"the wrong server": {
			scene: scene{recording: "vault-elsewhere"},
			want:  login,
			says:  []string{"Wrong Vault server", "Check VAULT_ADDR"},
		},
		"the wrong server, though its lease is over": {
			scene: scene{recording: "vault-elsewhere", later: day}, want: login,
		},
		"a secret ID": {
			scene: scene{recording: "secret-id", env: rootLogin},
			want:  []string{"error token-expired vault_approle_auth_backend_role_secret_id.app rotate safe"},
		},
	})
}

func TestVaultLogin(t *testing.T) {
	// The time is an hour before the certificate expires, and the window is a minute,
	// so only the login can give a finding.
	with := func(vault *fakeVault, saved bool, env ...string) scene {
		return scene{
			recording: "fixed-date", later: -2 * time.Hour, window: time.Minute, vault: vault, saved: saved, env: env,
		}
	}
	const token = "VAULT_TOKEN=t"
	refused := []string{"error login-invalid vault"}
	batch, weak := data(`{"type":"batch"}`), data(`{"capabilities":["deny"]}`)
	check(t, map[string]expectation{
		"good": {scene: with(&fakeVault{self: data(`{"ttl":601}`)}, true, token)},
		"nearly over": {
			scene: with(&fakeVault{self: data(`{"ttl":300}`)}, false, token),
			want:  []string{"warning login-invalid vault"}, says: []string{"expires in 5 minutes"},
		},
		"dead": {
			scene: with(&fakeVault{self: invalidToken}, false, token), want: refused,
			says: []string{"unset VAULT_TOKEN"},
		},
		"none": {scene: with(nil, true), want: refused, says: []string{"Not logged in"}},
		"may not look itself up": {
			scene: with(&fakeVault{self: denied}, true, token), want: refused, says: []string{"auth/token/lookup-self"},
		},
		"denied, but the plan read": {scene: with(&fakeVault{self: denied}, false, token)},
		"sealed is another rule's":  {scene: with(&fakeVault{self: sealed}, true, token)},
		"batch": {
			scene: with(&fakeVault{self: batch}, true, token), want: refused, says: []string{"batch token"},
		},
		"batch, with no child": {
			scene: with(&fakeVault{self: batch}, true, token, "TERRAFORM_VAULT_SKIP_CHILD_TOKEN=true"),
		},
		"may not make a child": {
			scene: with(&fakeVault{capabilities: weak}, true, token), want: refused, says: []string{"skip_child_token"},
		},
		"may not ask what it may": {scene: with(&fakeVault{capabilities: denied}, true, token)},
	})
}

func TestVaultIsAskedOnlyWhatThePlanLeavesOpen(t *testing.T) {
	for recording, want := range map[string]int64{
		"expired":       0, // no Vault in it
		"module":        2, // the login
		"vault-revoked": 3, // the login, and the token that is gone
	} {
		vault := &fakeVault{}
		diagnose(t, scene{recording: recording, vault: vault, env: rootLogin}.pass(t))
		if got := vault.calls.Load(); got != want {
			t.Errorf("%s: %d requests, want %d", recording, got, want)
		}
	}
}
