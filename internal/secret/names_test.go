package secret

import (
	"strings"
	"testing"

	"tfrepair/internal/attr"
)

func TestCredentialNames(t *testing.T) {
	for _, tt := range []struct {
		names          string
		setting, field bool
	}{
		{"token VAULT_TOKEN client_secret secret_id password PGPASSWORD passphrase auth jwt conn_str", true, true},
		{"credentials secret_key AWS_SECRET_ACCESS_KEY apikey api_key private_key sse_customer_key", true, true},
		{"bindpass encryption_key service_account_key", true, true},
		{"key TF_VAR_key STATE_KEY TF_VAR_state_key CACHE_KEY public_key TF_VAR_project_key", false, true},
		{"bucket monkey key_type token_ttl workspace_key_prefix AWS_ACCESS_KEY_ID", false, false},
	} {
		for name := range strings.FieldsSeq(tt.names) {
			setting, field := IsCredentialName(name), IsCredentialField(name)
			if setting != tt.setting || field != tt.field {
				t.Errorf("%s is a credential as a setting: %t, and as a field: %t", name, setting, field)
			}
		}
	}
}

func TestABackendsKeyStaysInClear(t *testing.T) {
	settings := attr.OfJSON([]byte(`{"key":"prod.tfstate","secret_key":"x","login":[{"bindpass":"y"}]}`))
	const want = `{"key":"prod.tfstate","login":[{"bindpass":"(sensitive)"}],"secret_key":"(sensitive)"}`
	if got := ConcealCredentials(settings).String(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
