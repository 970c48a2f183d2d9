package vaultapi_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/service/vaultapi"
)

const lookupSelf = "GET auth/token/lookup-self"

var loggedIn = reply{http.StatusOK, `{"auth":{"client_token":"from-login"}}`}

func writeFile(t *testing.T, dir, name, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o700); err != nil {
		t.Fatal(err)
	}
}

func TestConnectFindsTheProvidersToken(t *testing.T) {
	for _, tc := range []struct {
		name, settings string
		env            env
		files          map[string]string
		login, body    string
		token          string
	}{
		{
			name: "argument before environment", settings: `{"token":"literal"}`, env: env{"VAULT_TOKEN": "shell"},
			token: "literal",
		},
		{
			name: "environment before file", env: env{"VAULT_TOKEN": "shell"},
			files: map[string]string{".vault-token": "file"}, token: "shell",
		},
		{name: "token file", files: map[string]string{".vault-token": "file\r\n"}, token: "file"},
		{
			name: "token helper", token: "helper-get",
			files: map[string]string{
				".vault": `token_helper = "helper"`, "helper": "#!/bin/sh\necho helper-$1\n", ".vault-token": "file",
			},
		},
		{
			name: "auth_login_token_file", settings: `{"auth_login_token_file":[{"filename":"sink"}]}`,
			files: map[string]string{"sink": "agent\n"}, token: "agent",
		},
		{
			name: "AppRole", env: env{"VAULT_TOKEN": "shell"}, token: "from-login",
			settings: `{"auth_login":[{"path":"auth/ci/login","parameters":{"role_id":"r","secret_id":"s"}}]}`,
			login:    "PUT auth/ci/login", body: `{"role_id":"r","secret_id":"s"}`,
		},
		{
			name: "JWT", settings: `{"auth_login_jwt":[{"role":"ci"}]}`, env: env{"TERRAFORM_VAULT_AUTH_JWT": "a.b.c"},
			token: "from-login",
			login: "PUT auth/jwt/login", body: `{"distributed_claim_access_token":"","jwt":"a.b.c","role":"ci"}`,
		},
		{
			name:     "userpass",
			settings: `{"auth_login_userpass":[{"mount":"people","username":"ann","password_file":"pw"}]}`,
			files:    map[string]string{"pw": "hunter2"}, token: "from-login", login: "PUT auth/people/login/ann",
			body: `{"password":"hunter2"}`,
		},
		{
			name: "OIDC on the caller's own server", settings: `{"auth_login_oidc":[{"role":"x"}]}`,
			env: env{"VAULT_TOKEN": "shell"}, token: "shell",
		},
		{name: "an empty list is no block", settings: `{"auth_login_oidc":[],"token":"literal"}`, token: "literal"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if tc.files["helper"] != "" && runtime.GOOS == "windows" {
				t.Skip("the helper is a shell script")
			}
			s, dir := newServer(t).on(tc.login, loggedIn), t.TempDir()
			for name, content := range tc.files {
				writeFile(t, dir, name, content)
			}
			settings, _ := attr.Parse([]byte(tc.settings))
			c, err := vaultapi.Connect(t.Context(), settings, func(name string) string {
				return env{"VAULT_ADDR": s.URL + "/", "HOME": dir, "PWD": dir}[name] + tc.env[name]
			})
			if err != nil {
				t.Fatal(err)
			}
			if got := s.received(lookupSelf)[0].header.Get("X-Vault-Token"); got != tc.token ||
				!slices.Contains(c.Secrets(), got) {
				t.Errorf("used token %q with secrets %q, want %q in both", got, c.Secrets(), tc.token)
			}
			if tc.login != "" {
				login := s.received(tc.login)[0]
				if login.body.String() != tc.body || login.header.Get("X-Vault-Token") != "" {
					t.Errorf("logged in with %s and headers %v, want %s and no token", login.body, login.header,
						tc.body)
				}
			}
		})
	}
}

func TestAWSLoginSendsASignedRequest(t *testing.T) {
	for _, block := range []string{
		`"auth_login_aws":[{"role":"ci","aws_region":"eu-west-1","header_value":"vault.test","aws_sts_endpoint":"STS"}]`,
		`"auth_login":[{"path":"auth/aws/login","method":"aws",
		  "parameters":{"role":"ci","sts_region":"eu-west-1","header_value":"vault.test","aws_sts_endpoint":"STS"}}]`,
	} {
		s := newServer(t).on("PUT auth/aws/login", loggedIn)
		settings := parse(t, "{"+strings.Replace(block, "STS", s.URL, 1)+"}")
		shell := env{"VAULT_ADDR": s.URL, "AWS_ACCESS_KEY_ID": "AKIDTEST", "AWS_SECRET_ACCESS_KEY": "very-secret"}
		if _, err := vaultapi.Connect(t.Context(), settings, shell.get); err != nil {
			t.Fatal(err)
		}
		body := s.received("PUT auth/aws/login")[0].body
		headers, _ := base64.StdEncoding.DecodeString(body.Get("iam_request_headers").Text())
		for _, want := range []string{
			"Credential=AKIDTEST/", "/eu-west-1/sts/", ";x-vault-aws-iam-server-id", "vault.test",
		} {
			if !strings.Contains(string(headers), want) {
				t.Errorf("signed headers %s lack %q", headers, want)
			}
		}
		if body.Get("role").Text() != "ci" || strings.Contains(body.String()+string(headers), "very-secret") {
			t.Errorf("login body = %s", body)
		}
	}
}

func TestAWSLoginAssumesItsRoleFirst(t *testing.T) {
	s := newServer(t).on("PUT auth/aws/login", loggedIn).on("POST /",
		reply{http.StatusOK, `<AssumeRoleResponse><AssumeRoleResult><Credentials>
		<AccessKeyId>ASIAROLE</AccessKeyId><SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken>
		<Expiration>2100-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>`})
	settings := parse(t,
		`{"auth_login_aws":[{"role":"ci","aws_role_arn":"arn:aws:iam::123456789012:role/ci","aws_sts_endpoint":"`+s.URL+`"}]}`)
	shell := env{"VAULT_ADDR": s.URL, "AWS_ACCESS_KEY_ID": "AKIDTEST", "AWS_SECRET_ACCESS_KEY": "very-secret"}
	if _, err := vaultapi.Connect(t.Context(), settings, shell.get); err != nil {
		t.Fatal(err)
	}
	encoded := s.received("PUT auth/aws/login")[0].body.Get("iam_request_headers").Text()
	headers, _ := base64.StdEncoding.DecodeString(encoded)
	if !strings.Contains(string(headers), "Credential=ASIAROLE/") {
		t.Errorf("not signed as the role: %s", headers)
	}
}

func TestConnectNamesTheKindOfFailure(t *testing.T) {
	unknown := func(name string) attr.Value { return attr.Object(nil).With(name, attr.Unknown()) }
	appRole := parse(t, `{"auth_login":[{"path":"auth/approle/login","parameters":{"secret_id":"s3cr3t"}}]}`)
	for _, tc := range []struct {
		name     string
		settings attr.Value
		token    string
		self     reply
		want     error
	}{
		{name: "address unknown", settings: unknown("address"), want: vaultapi.ErrUnknownSetting},
		{name: "token unknown", settings: unknown("token"), token: "shell", want: vaultapi.ErrUnknownSetting},
		{name: "login unknown", settings: unknown("auth_login"), token: "shell", want: vaultapi.ErrUnknownSetting},
		{name: "address is no URL", settings: parse(t, `{"address":"vault:8200"}`), want: vaultapi.ErrBadSetting},
		{name: "CA file missing", settings: parse(t, `{"ca_cert_file":"none.pem"}`), want: vaultapi.ErrBadSetting},
		{name: "no token", want: vaultapi.ErrNoToken},
		{name: "login refused", settings: appRole, want: vaultapi.ErrLoginRefused},
		{name: "dead token", token: "x", self: refused(403,
			`2 errors occurred:\n\t* permission denied\n\t* invalid token\n\n`), want: vaultapi.ErrInvalidToken},
		{name: "weak token", token: "x", self: refused(403, "permission denied"), want: vaultapi.ErrDenied},
		{name: "sealed", token: "x", self: refused(503, "Vault is sealed"), want: vaultapi.ErrSealed},
		{name: "proxy without a backend", token: "x", self: reply{502, "<html>"}, want: vaultapi.ErrUnreachable},
		{name: "dropped connection", token: "x", want: vaultapi.ErrUnreachable},
		{
			name: "borrowed token is dead", settings: parse(t, `{"auth_login_oidc":[{}]}`), token: "x",
			self: refused(403, "invalid token"), want: vaultapi.ErrLoginUnsupported,
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s := newServer(t).on(lookupSelf, tc.self).on("PUT auth/approle/login",
				refused(400, "invalid secret id s3cr3t"))
			_, err := vaultapi.Connect(t.Context(), tc.settings,
				env{"VAULT_ADDR": s.URL, "VAULT_TOKEN": tc.token, "VAULT_MAX_RETRIES": "0"}.get)
			if !errors.Is(err, tc.want) {
				t.Fatalf("got %v, want %v", err, tc.want)
			}
			if strings.ContainsAny(err.Error(), "\n\t") || strings.Contains(err.Error(), "s3cr3t") {
				t.Errorf("%q is not one line without secrets", err)
			}
		})
	}
}

func TestOneServersTokenNeverReachesAnother(t *testing.T) {
	mine, other := newServer(t), newServer(t)
	shell := env{"VAULT_ADDR": mine.URL, "VAULT_TOKEN": "mine"}

	settings := parse(t, `{"auth_login_oidc":[{"role":"x"}]}`).With("address", attr.String(other.URL))
	if _, err := vaultapi.Connect(t.Context(), settings, shell.get); !errors.Is(err, vaultapi.ErrLoginUnsupported) {
		t.Errorf("OIDC on another server: got %v", err)
	}
	if calls := other.received(""); len(calls) > 0 {
		t.Errorf("the other server received %v", calls)
	}
}

func TestOneRedirectIsFollowedAsTheProviderDoes(t *testing.T) {
	standby, active, third := newServer(t), newServer(t), newServer(t)
	to := func(s *server) reply {
		return reply{http.StatusTemporaryRedirect, s.URL + "/v1/auth/token/lookup-self"}
	}
	standby.on(lookupSelf, to(active))
	shell := env{"VAULT_ADDR": standby.URL, "VAULT_TOKEN": "mine"}
	if _, err := vaultapi.Connect(t.Context(), attr.Value{}, shell.get); err != nil || len(active.received("")) != 1 {
		t.Errorf("the active node received %v: %v", active.received(""), err)
	}
	active.on(lookupSelf, to(third))
	_, err := vaultapi.Connect(t.Context(), attr.Value{}, shell.get)
	if err == nil || !strings.Contains(err.Error(), third.URL) || len(third.received("")) > 0 {
		t.Errorf("a second redirect gives %v, after %v", err, third.received(""))
	}
}

func TestOnlyTheGivenEnvironmentCounts(t *testing.T) {
	s, other := newServer(t).on("PUT auth/jwt/login", loggedIn), newServer(t)
	for name, value := range (env{
		"VAULT_ADDR": other.URL, "VAULT_AGENT_ADDR": other.URL, "VAULT_PROXY_ADDR": other.URL, "VAULT_TOKEN": "leak",
		"VAULT_NAMESPACE": "leak", "VAULT_HEADERS": `{"X-Extra":"leak"}`, "VAULT_WRAP_TTL": "leak",
	}) {
		t.Setenv(name, value)
	}
	_, err := vaultapi.Connect(t.Context(), parse(t, `{"auth_login_jwt":[{}]}`), env{"VAULT_ADDR": s.URL}.get)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range s.received("") {
		for name, values := range c.header {
			if slices.Contains(values, "leak") {
				t.Errorf("%s carried the process's %s", c.line, name)
			}
		}
	}
	if calls := other.received(""); len(calls) > 0 {
		t.Errorf("the process's server received %v", calls)
	}
}

func TestNamespacesAndHeaders(t *testing.T) {
	s := newServer(t).on("PUT auth/jwt/login", loggedIn)
	settings := parse(t,
		`{"namespace":"org/","headers":[{"name":"X-Team","value":"a"}],"auth_login_jwt":[{"use_root_namespace":true}]}`)
	c, err := vaultapi.Connect(t.Context(), settings, env{"VAULT_ADDR": s.URL}.get)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := c.In("team").List(t.Context(), "kv"); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{"PUT auth/jwt/login": "", lookupSelf: "", "LIST kv": "org/team"} {
		header := s.received(line)[0].header
		if got := header.Get("X-Vault-Namespace"); got != want || header.Get("X-Team") != "a" {
			t.Errorf("%s: headers %v, want namespace %q and X-Team", line, header, want)
		}
	}

	s.on(lookupSelf, data(`{"namespace_path":"admin/"}`))
	if got := s.client(t).Namespace(); got != "admin" {
		t.Errorf("namespace taken from the token = %q", got)
	}
}

func TestTLSFilesAreRelativeToTheProvidersDirectory(t *testing.T) {
	s, dir := unstartedServer(t).on("PUT auth/cert/login", loggedIn), t.TempDir()
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.TLS = &tls.Config{ClientAuth: tls.RequireAnyClientCert}
	s.StartTLS()
	key, err := x509.MarshalPKCS8PrivateKey(s.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	writeFile(t, dir, "cert.pem", string(pem.EncodeToMemory(&pem.Block{
		Type: "CERTIFICATE", Bytes: s.Certificate().Raw,
	})))
	writeFile(t, dir, "key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))

	const identity = `"client_auth":[{"cert_file":"cert.pem","key_file":"key.pem"}]`
	for settings, want := range map[string]error{
		`{"ca_cert_file":"cert.pem",` + identity + `}`:                                                  nil,
		`{"ca_cert_file":"cert.pem","auth_login_cert":[{"cert_file":"cert.pem","key_file":"key.pem"}]}`: nil,
		`{"skip_tls_verify":true,` + identity + `}`:                                                     nil,
		`{` + identity + `}`:          vaultapi.ErrUnreachable,
		`{"ca_cert_file":"cert.pem"}`: vaultapi.ErrUnreachable,
	} {
		shell := env{"VAULT_ADDR": s.URL, "VAULT_TOKEN": "x", "VAULT_MAX_RETRIES": "0", "PWD": dir}
		if _, err := vaultapi.Connect(t.Context(), parse(t, settings), shell.get); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", settings, err, want)
		}
	}
}
