package vault_test

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/lab"
	"tfrepair/internal/service/vaultapi"
)

func connect(t *testing.T, settings string, env lab.Env) *vaultapi.Client {
	t.Helper()
	parsed, err := attr.Parse([]byte(settings))
	if err != nil {
		t.Fatal(err)
	}
	client, err := vaultapi.Connect(t.Context(), parsed, func(name string) string { return env[name] })
	if err != nil {
		t.Fatal(err)
	}
	return client
}

// If an endpoint in the table of layouts were mistyped, a mount of that type would never count as empty.
func TestEveryBuiltInTypeIsEmptyWhenNew(t *testing.T) {
	t.Parallel()
	v := lab.StartVault(t)
	for kind := range strings.FieldsSeq(
		"alicloud approle aws azure cert cf gcp github jwt kerberos kubernetes ldap oci oidc okta radius userpass") {
		v.Write("sys/auth/"+kind, lab.Data{"type": kind})
	}
	blind := strings.Fields("gcpkms rabbitmq terraform")
	for _, kind := range append(strings.Fields(
		"ad alicloud aws azure consul database gcp kubernetes kv ldap mongodbatlas nomad openldap pki ssh totp transit"), blind...) {
		v.Write("sys/mounts/"+kind, lab.Data{"type": kind})
	}
	client := connect(t, "{}", lab.Env{"VAULT_ADDR": v.Addr, "VAULT_TOKEN": lab.RootToken, "VAULT_MAX_RETRIES": "0"})
	for _, table := range []vaultapi.Table{vaultapi.Auth, vaultapi.Engines} {
		mounts, err := client.Mounts(t.Context(), table)
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range slices.DeleteFunc(mounts, vaultapi.Mount.BuiltIn) {
			found := client.Contents(t.Context(), m, func() ([]vaultapi.Alias, error) {
				return client.Aliases(t.Context())
			})
			if found.Holds() || found.Empty() == slices.Contains(blind, m.Type) {
				t.Errorf("%s: %+v", m.FullPath(), found)
			}
		}
	}
}

func wantPolicy(t *testing.T, client *vaultapi.Client, policy string) {
	t.Helper()
	if self, err := client.LookupSelf(t.Context()); err != nil || !slices.Contains(self.Policies, policy) {
		t.Errorf("logged in as %+v (%v), want the policy %s", self, err, policy)
	}
}

func TestJWTAndAWSLogins(t *testing.T) {
	t.Parallel()
	v := lab.StartVault(t)

	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	public, err := x509.MarshalPKIXPublicKey(key.Public())
	if err != nil {
		t.Fatal(err)
	}
	v.Mount("auth/ci", "jwt")
	v.Write("auth/ci/config", lab.Data{
		"jwt_validation_pubkeys": string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: public})),
		"jwt_supported_algs":     "EdDSA",
	})
	v.Write("auth/ci/role/deploy",
		lab.Data{"role_type": "jwt", "user_claim": "sub", "bound_subject": "job", "token_policies": "by-jwt"})
	encode := base64.RawURLEncoding.EncodeToString
	jwt := encode([]byte(`{"alg":"EdDSA"}`)) + "." + encode([]byte(`{"sub":"job","nbf":1,"iat":1,"exp":99999999999}`))
	jwt += "." + encode(ed25519.Sign(key, []byte(jwt)))
	wantPolicy(t, connect(t, `{"auth_login_jwt":[{"mount":"ci","role":"deploy"}]}`,
		lab.Env{"VAULT_ADDR": v.Addr, "TERRAFORM_VAULT_AUTH_JWT": jwt}), "by-jwt")

	const arn = "arn:aws:iam::123456789012:user/deploy"
	sts := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.Header.Get("Authorization"), "Credential="+lab.AccessKey+"/") {
			w.WriteHeader(http.StatusForbidden)
		}
		w.Header().Set("Content-Type", "text/xml")
		_, _ = io.WriteString(w,
			`<GetCallerIdentityResponse xmlns="https://sts.amazonaws.com/doc/2011-06-15/"><GetCallerIdentityResult><Arn>`+arn+
				`</Arn><UserId>AIDADEPLOY</UserId><Account>123456789012</Account></GetCallerIdentityResult></GetCallerIdentityResponse>`)
	}))
	defer sts.Close()
	v.Mount("auth/aws", "aws")
	v.Write("auth/aws/config/client", lab.Data{
		"access_key": lab.AccessKey, "secret_key": lab.SecretKey, "iam_server_id_header_value": "vault.test",
		"endpoint": sts.URL, "iam_endpoint": sts.URL, "sts_endpoint": sts.URL, "sts_region": "us-east-1",
	})
	v.Write("auth/aws/role/deploy", lab.Data{
		"auth_type": "iam", "bound_iam_principal_arn": arn, "resolve_aws_unique_ids": false, "token_policies": "by-aws",
	})
	settings := fmt.Sprintf(`{"auth_login_aws":[{"role":"deploy","header_value":"vault.test","aws_sts_endpoint":%q}]}`,
		sts.URL)
	wantPolicy(t, connect(t, settings, lab.Env{"VAULT_ADDR": v.Addr, "AWS_ACCESS_KEY_ID": lab.AccessKey,
		"AWS_SECRET_ACCESS_KEY": lab.SecretKey}), "by-aws")
}
