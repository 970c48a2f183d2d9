package credential

import (
	"testing"
	"time"
)

func failedAt(address, message string) string {
	return "Error: " + message + "\n\n  with " + address + ",\n"
}

func TestChildTokenThatEnded(t *testing.T) {
	const (
		deniedText = "error writing to Vault: URL: PUT http://v/v1/pki/issue/a Code: 403. Errors:\n\t* permission denied"
		ended      = deniedText + "\n\t* invalid token"
	)
	// The time is an hour before the certificate expires, and the window is a minute, so there is no other finding.
	after := func(message string, vault *fakeVault, env ...string) scene {
		return scene{
			recording: "fixed-date", later: -2 * time.Hour, window: time.Minute,
			log: failedAt(cert, message), vault: vault, env: append(env, "VAULT_TOKEN=t"),
		}
	}
	configured := after(ended, nil, "TERRAFORM_VAULT_MAX_TTL=90")
	configured.edits = []string{
		`resource "vault_pki`, "provider \"vault\" { max_lease_ttl_seconds = 45 }\nresource \"vault_pki",
	}
	foreign := after(ended, nil)
	foreign.log = failedAt("vault_mount.of_another_root", ended)
	found := []string{"warning apply-failed child-token:vault"}
	check(t, map[string]expectation{
		"by default": {scene: after(ended, nil), want: found, says: []string{"max_lease_ttl_seconds", "20 minutes"}},
		"by the environment": {
			scene: after(ended, nil, "TERRAFORM_VAULT_MAX_TTL=90"), want: found, says: []string{"to 90"},
		},
		"by the block":  {scene: configured, want: found, says: []string{"is 45"}},
		"there is none": {scene: after(ended, nil, "TERRAFORM_VAULT_SKIP_CHILD_TOKEN=true"), unexplained: 1},
		"a policy denies it": {
			scene: after(deniedText, &fakeVault{capabilities: data(`{"capabilities":["update"]}`)}), unexplained: 1,
		},
		"an old server, whose policies allow it": {
			scene: after(deniedText, &fakeVault{capabilities: data(`{"capabilities":["create","update"]}`)}),
			want:  found, says: []string{"probably"},
		},
		"it was never made":  {scene: after("failed to lookup token, err="+ended, nil), unexplained: 1},
		"another root's log": {scene: foreign, unexplained: 1},
		"the login is dead too": {
			scene: after(ended, &fakeVault{self: invalidToken}), want: []string{"error login-invalid vault"},
		},
	})
}

// In the recording, the plan and the state have the same token from a data source, and a folder is not created yet.
func TestSuppliedCredentialInALog(t *testing.T) {
	const subject = " apply-failed credential:data.terraform_remote_state.login"
	refused := failedAt("grafana_folder.team", "failed to create folder: [POST /folders][401] createFolderUnauthorized")
	renewed := []string{`"token": "`, `"token": "earlier-`}
	check(t, map[string]expectation{
		"a new plan has another": {
			scene: scene{recording: "supplied", log: refused, stored: renewed},
			want:  []string{"warning" + subject},
			says:  []string{"provider grafana takes its auth from data.terraform_remote_state.login", "apply at once"},
		},
		"a new plan has the same": {
			scene: scene{recording: "supplied", log: refused},
			want:  []string{"error" + subject}, says: []string{"Renew the credential"},
		},
		"the saved plan that failed": {
			scene: scene{recording: "supplied", log: refused, saved: true, stale: true},
			want:  []string{"error" + subject}, says: []string{"apply at once"},
		},
		"a plan that was saved since": {
			scene: scene{recording: "supplied", log: refused, saved: true, stored: renewed},
			want:  []string{"warning" + subject},
		},
		"nothing is left to apply": {
			scene:       scene{recording: "supplied", log: refused, edits: []string{`["create"]`, `["no-op"]`}},
			unexplained: 1,
		},
		"it supplies only the address": {
			scene: scene{
				recording: "supplied", log: refused,
				edits: []string{"url  = var", "auth = var", "auth = data", "url = data"},
			},
			unexplained: 1,
		},
		"a lack of permission": {
			scene:       scene{recording: "supplied", log: failedAt("grafana_folder.team", "[403] Access denied")},
			unexplained: 1,
		},
	})
}

func TestSuppliedCredentialThatFailsThePlan(t *testing.T) {
	uncatalogued := []string{"grafana_service_account_token", "grafana_cluster"}
	check(t, map[string]expectation{
		"the log's error is the same finding's": {
			scene: scene{
				recording: "revoked", edits: uncatalogued,
				log: failedAt("grafana_folder.team", "[PUT /folders][401] updateFolderUnauthorized"),
			},
			want: []string{"error token-expired grafana_cluster.terraform"},
			says: []string{"grafana_cluster.terraform > provider grafana.stack"},
		},
		"an ephemeral resource supplies it": {
			scene: scene{recording: "revoked", edits: append([]string{
				"auth  = grafana_service_account_token.terraform.key\n}",
				"auth = ephemeral.vault_kv_secret_v2.login.data.key\n}\nephemeral \"vault_kv_secret_v2\" \"login\" {}",
			}, uncatalogued...)},
			want: []string{"error login-invalid grafana.stack"},
			says: []string{"takes it from ephemeral.vault_kv_secret_v2.login"},
		},
		"it reads other objects": {
			scene: scene{
				recording: "revoked",
				edits:     append([]string{"provider = grafana.admin", "provider = grafana.stack"}, uncatalogued...),
			},
			unexplained: 1,
		},
		"a lack of permission": {
			scene: scene{
				recording: "revoked",
				edits: append([]string{
					"[401] getFolderByUidUnauthorized", "[403] getFolderByUidForbidden", "Revoked API key", "No",
				}, uncatalogued...),
			},
			unexplained: 1,
		},
	})
}
