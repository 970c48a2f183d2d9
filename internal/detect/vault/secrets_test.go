package vault_test

import (
	"strings"
	"testing"
)

// Vault never shows a config's secrets, so the import leaves them out of the state and the next apply writes them.
func TestAnOrphanNamesTheSecretThatTheNextApplyRewrites(t *testing.T) {
	const (
		oidc, writeOnly = "vault_jwt_auth_backend.oidc", "vault_jwt_auth_backend.write_only"
		configured      = `{"oidc_client_id":"vault"}`
	)
	for name, tt := range map[string]struct{ subject, path, kind, config, want string }{
		"a configured mount":     {oidc, "auth/sso", "oidc", configured, "`oidc_client_secret`"},
		"a write-only secret":    {writeOnly, "auth/wo", "jwt", configured, "`oidc_client_secret_wo`"},
		"a mount with no config": {oidc, "auth/sso", "oidc", "", ""},
		"a mount with no secret": {"vault_jwt_auth_backend.unknown_url", "auth/later", "jwt", configured, ""},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "creates", "5.9.0")
			w.mount(tt.path, tt.kind)
			w.answers["GET "+tt.path+"/config"] = tt.config
			got := w.run(tt.subject)
			if len(got.findings) != 1 || !strings.Contains(strings.Join(got.commands, "\n"), " import ") {
				t.Fatalf("want one finding that imports the mount, got %+v", got)
			}
			_, rest, _ := strings.Cut(got.text, "the next apply writes the configured secret: ")
			if named, _, _ := strings.Cut(rest, "\n"); named != tt.want {
				t.Errorf("the rewritten secrets are %q, want %q, in\n%s", named, tt.want, got.text)
			}
			if strings.Contains(got.text, "-marker") {
				t.Errorf("a secret is in\n%s", got.text)
			}
		})
	}
}
