package config

import (
	"testing"
	"time"

	"tfrepair/internal/attr"
)

func tokenAndValues(t *testing.T, resourceType, values string) (Token, attr.Value) {
	t.Helper()
	token, ok := new(File).Token(resourceType)
	parsed, err := attr.Parse([]byte(values))
	if !ok || err != nil {
		t.Fatalf("%s: catalogued: %v, values: %v", resourceType, ok, err)
	}
	return token, parsed
}

func TestLife(t *testing.T) {
	end := time.Date(2026, 12, 25, 3, 0, 0, 0, time.UTC)
	for _, tt := range []struct {
		resourceType, values string
		want                 Life
	}{
		{
			"grafana_service_account_token", `{"expiration":"2026-12-25T03:00:00.000Z","seconds_to_live":3600}`,
			Life{end, time.Hour},
		},
		{"grafana_service_account_token", `{"expiration":"0001-01-01T00:00:00.000Z"}`, Life{}},
		{"grafana_cloud_stack_service_account_token", `{"expiration":"2026-12-25 04:00:00 +0100 CET"}`, Life{End: end}},
		{"vault_token", `{"lease_started":"2026-12-25T02:00:00Z","lease_duration":3600}`, Life{end, time.Hour}},
		{"vault_token", `{"lease_started":"2026-12-25T02:00:00Z","lease_duration":0}`, Life{}},
		{"vault_pki_secret_backend_cert", `{"expiration":1798167600,"ttl":"30d"}`, Life{end, 720 * time.Hour}},
		{
			"tls_self_signed_cert",
			`{"validity_start_time":"2026-12-25T01:00:00Z","validity_end_time":"2026-12-25T03:00:00Z"}`,
			Life{end, 2 * time.Hour},
		},
		{"gitlab_project_access_token", `{"expires_at":"2026-12-25"}`, Life{End: end.Add(-3 * time.Hour)}},
		{"aws_iam_service_specific_credential", `{"credential_age_days":2}`, Life{Length: 48 * time.Hour}},
		{"cloudflare_zero_trust_access_service_token", `{"duration":"forever"}`, Life{}},
		{"databricks_token", `{"lifetime_seconds":99999999999999}`, Life{}},
		{"databricks_token", `{"creation_time":1798164000000,"expiry_time":1798167600000}`, Life{end, time.Hour}},
		{"databricks_token", `{"creation_time":1798164000000,"expiry_time":-1}`, Life{}},
		{"digitalocean_kubernetes_cluster", `{"kube_config":[{"expires_at":"2026-12-25T03:00:00Z"}]}`, Life{End: end}},
	} {
		token, values := tokenAndValues(t, tt.resourceType, tt.values)
		if got, err := token.Life(values); err != nil || got != tt.want {
			t.Errorf("%s %s: got %v, %v; want %v", tt.resourceType, tt.values, got, err, tt.want)
		}
	}
}

func TestUnreadableExpiryIsAnErrorNotNever(t *testing.T) {
	token, values := tokenAndValues(t, "tfe_team_token", `{"expired_at":"next week"}`)
	if _, err := token.Life(values); err == nil || err.Error() != `expired_at is not a time in the format "rfc3339"` {
		t.Errorf("got %v", err)
	}
}

func TestTimeFormatsRoundTrip(t *testing.T) {
	want := time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)
	for _, format := range []TimeFormat{FormatRFC3339, FormatGo, FormatDate, FormatUnix, FormatUnixMilli} {
		if got, err := format.Parse(format.Format(want)); err != nil || !got.Equal(want) {
			t.Errorf("%s: got %v, %v", format, got, err)
		}
	}
}

func TestDead(t *testing.T) {
	for values, want := range map[string]bool{`{"active":false}`: true, `{"active":true}`: false, `{}`: false} {
		if token, parsed := tokenAndValues(t, "gitlab_group_access_token", values); token.Dead(parsed) != want {
			t.Errorf("%s: dead is not %v", values, want)
		}
	}
}

func TestFlagsInTheCatalogue(t *testing.T) {
	for _, tt := range []struct {
		resourceType, values string
		dead, spent          bool
	}{
		{"gitlab_user_impersonation_token", `{"active":false}`, true, false},
		{"gitlab_user_impersonation_token", `{"active":true}`, false, false},
		{"gitlab_project_deploy_token", `{"expired":false,"revoked":true}`, true, false},
		{"gitlab_project_deploy_token", `{"expired":false,"revoked":false}`, false, false},
		{"gitlab_group_deploy_token", `{"expired":true}`, true, false},
		{"gitlab_group_deploy_token", `{}`, false, false},
		{"tailscale_tailnet_key", `{"invalid":true,"reusable":true}`, true, false},
		{"tailscale_tailnet_key", `{"invalid":true,"reusable":false}`, false, true},
		{"tailscale_tailnet_key", `{"invalid":true}`, false, true},
		{"tailscale_tailnet_key", `{"invalid":false,"reusable":false}`, false, false},
	} {
		token, values := tokenAndValues(t, tt.resourceType, tt.values)
		if dead, spent := token.Dead(values), token.Spent(values); dead != tt.dead || spent != tt.spent {
			t.Errorf("%s %s: dead is %v and spent is %v", tt.resourceType, tt.values, dead, spent)
		}
	}
}

func TestFaultsInAToken(t *testing.T) {
	for _, argument := range []string{`spent_if = "used"`, "extends_in_place = true"} {
		source := "token \"a\" {\nsecrets = [\"key\"]\n" + argument + "\n}"
		if _, err := Parse(Name, []byte(source), nil); err == nil {
			t.Errorf("%s was accepted", argument)
		}
	}
}

func TestOwnTokensExtendAndReplaceTheCatalogue(t *testing.T) {
	file := mustParse(t, `
token "acme_key" { secrets = ["key"] }
token "vault_token" {
  secrets       = ["client_token"]
  never_replace = "it is in use elsewhere"
}`)
	if token, _ := file.Token("vault_token"); token.NeverReplace == "" || token.Verified != "" {
		t.Errorf("the built-in entry shows through: %+v", token)
	}
	if got, want := len(file.Tokens()), len(new(File).Tokens())+1; got != want {
		t.Errorf("%d types, want %d", got, want)
	}
}
