package vaultapi_test

import (
	"encoding/base64"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfrepair/internal/service/vaultapi"
)

func TestAWSLoginFindsItsRegionAsTheProviderDoes(t *testing.T) {
	const generic = `{"auth_login":[{"path":"auth/aws/login","method":"aws","parameters":{"aws_sts_endpoint":"STS"}}]}`
	const specific = `{"auth_login_aws":[{"aws_sts_endpoint":"STS"}]}`
	for _, name := range []string{"AWS_REGION", "AWS_DEFAULT_REGION", "AWS_PROFILE", "AWS_EC2_METADATA_DISABLED"} {
		t.Setenv(name, "")
	}
	home := t.TempDir()
	config := filepath.Join(home, "config")
	if err := os.WriteFile(config, []byte("[profile p]\nregion=eu-north-1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, tt := range []struct{ block, variable, value, want string }{
		{generic, "AWS_DEFAULT_REGION", "eu-west-3", "eu-west-3"},
		{generic, "AWS_PROFILE", "p", "eu-north-1"},
		{generic, "AWS_PROFILE", "", "ap-south-1"},
		{generic, "AWS_EC2_METADATA_DISABLED", "true", "us-east-1"},
		{specific, "AWS_PROFILE", "p", "us-east-1"},
	} {
		// The server is Vault, and stands in for the instance's metadata service.
		s := newServer(t).on("PUT auth/aws/login", loggedIn).
			on("GET /latest/dynamic/instance-identity/document", reply{http.StatusOK, `{"region":"ap-south-1"}`})
		t.Setenv("AWS_EC2_METADATA_SERVICE_ENDPOINT", s.URL)
		shell := env{
			"VAULT_ADDR": s.URL, "AWS_EC2_METADATA_SERVICE_ENDPOINT": s.URL, "HOME": home, "AWS_CONFIG_FILE": config,
			"AWS_ACCESS_KEY_ID": "AKIDTEST", "AWS_SECRET_ACCESS_KEY": "s", tt.variable: tt.value,
		}
		settings := parse(t, strings.Replace(tt.block, "STS", s.URL, 1))
		if _, err := vaultapi.Connect(t.Context(), settings, shell.get); err != nil {
			t.Fatal(err)
		}
		encoded := s.received("PUT auth/aws/login")[0].body.Get("iam_request_headers").Text()
		if headers, _ := base64.StdEncoding.DecodeString(encoded); !strings.Contains(string(headers), tt.want+"/sts/") {
			t.Errorf("with %s=%s it is not signed for %s: %s", tt.variable, tt.value, tt.want, headers)
		}
	}
}
