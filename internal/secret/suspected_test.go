package secret_test

import (
	"strings"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/secret"
)

func TestWhatLooksLikeACredentialIsConcealed(t *testing.T) {
	filler := strings.Repeat("x", 24)
	for document, want := range map[string]bool{
		`{"variables":{"DB_PASSWORD":"abc"}}`:                          true,
		`{"headers":{"x-api-key":"abc"}}`:                              true,
		`{"settings":{"smtpPass":"abc"}}`:                              true,
		`{"env":[{"name":"API_TOKEN","value":"abc"}]}`:                 true,
		`{"args":["--password","abc"]}`:                                true,
		`{"args":["--db-password=hunter2"]}`:                           true,
		`{"url":"postgres://app:abc@db/orders"}`:                       true,
		`{"note":"use ghp_` + filler + `"}`:                            true,
		`{"file":"user: app\npassword: hunter2\n"}`:                    true,
		`{"tasks":"[{\"env\":[{\"name\":\"PWD\",\"value\":\"a\"}]}]"}`: true,

		`{"env":[{"name":"DEBUG","value":"1"}]}`:                     false,
		`{"env":[{"name":"REQUIRE_AUTH","value":"true"}]}`:           false,
		`{"args":["--token","","--port","80"]}`:                      false,
		`{"secret":[{"secret_name":"db"}],"key":"a","token_ttl":60}`: false,
		`{"secret":"arn:aws:secretsmanager:r:1:secret:database"}`:    false,
		`{"url":"https://example.com:8443/a@b","image":"web:2"}`:     false,
		`{"policy":"path \"secret/*\" { capabilities = [\"a\"] }"}`:  false,
		`{"topology_key":"zone","public_key":"ssh-rsa AAAA"}`:        false,
	} {
		value, err := attr.Parse([]byte(document))
		concealed := secret.ConcealSuspected(value)
		if err != nil || concealed.IsSensitive() != want || string(concealed.Reveal()) != string(value.Reveal()) {
			t.Errorf("%s became %s: %v", document, concealed, err)
		}
	}
}
