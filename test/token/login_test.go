package token_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/hashicorp/vault/api"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/fakekvs"
)

func TestVaultLogin(t *testing.T) {
	t.Parallel()
	const id = "login-invalid:vault"
	vault := lab.StartVault(t)
	stack := lab.NewStack(t, lab.Case("vault/expired-token-clean-plan"), vault)
	issue := func(request api.TokenCreateRequest) *api.SecretAuth {
		secret, err := vault.Client.Auth().Token().Create(&request)
		if err != nil {
			t.Fatal(err)
		}
		return secret.Auth
	}
	as := func(token string) *lab.Stack { return stack.With(lab.Env{"VAULT_TOKEN": token}) }
	dead := issue(api.TokenCreateRequest{Policies: []string{"default"}, TTL: "1s"})
	lab.Eventually(t, "the token to expire", func() bool { return !isAlive(vault, dead.Accessor) })

	// With nothing to refresh, the plan passes.
	as(dead.ClientToken).WantPlan(lab.Changes{"vault_mount.new": "create"})
	report := wantNoRepair(as(dead.ClientToken), id)
	lab.WantSaid(t, report.Finding(id), "the token in VAULT_TOKEN is expired", "apply will fail", "`vault login`")
	report.WantNoOutput(dead.ClientToken)
	lab.WantSaid(t, as("").Check().Want(2, id).Finding(id), "there is no Vault token")
	weak := vault.Token(`path "sys/*" { capabilities = ["read", "list"] }`)
	lab.WantSaid(t, as(weak).Check().Want(2, id).Finding(id), "cannot create the child token", "auth/token/create")

	stack.Apply()
	lab.WantSaid(t, as(dead.ClientToken).Check().Want(2, id).Finding(id), "the plan fails at vault_mount.new")
	brief := issue(api.TokenCreateRequest{TTL: "9m"})
	lab.WantSaid(t, as(brief.ClientToken).Check().Want(0, id).Finding(id), "expires in", "vault token renew")
	stack.Check().Want(0)
}

func TestVaultLoginOnTheOldProvider(t *testing.T) {
	t.Parallel()
	stack := lab.NewStack(t, lab.Old, lab.StartVault(t), lab.Env{"VAULT_TOKEN": "mistyped"},
		lab.Main(`resource "vault_policy" "new" {
  name   = "new"
  policy = ""
}`))
	stack.Check().Want(2, "login-invalid:vault")
}

func TestAWSLogin(t *testing.T) {
	t.Parallel()
	const id = "login-invalid:aws"
	kvs := lab.StartKVS(t)
	stack := lab.NewStack(t, kvs, lab.Main(`
variable "skip" { default = true }
provider "aws" {
  skip_credentials_validation = var.skip
  skip_requesting_account_id  = var.skip
}
resource "aws_s3_bucket" "logs" { bucket = "logs" }`))

	ending := lab.Env{
		"AWS_SESSION_TOKEN":         "session",
		"AWS_CREDENTIAL_EXPIRATION": time.Now().Add(9 * time.Minute).Format(time.RFC3339),
	}
	lab.WantSaid(t, stack.With(ending).Check().Want(0, id).Finding(id), fakekvs.Caller+" expires in")

	kvs.Fail(fakekvs.Fault{
		Action: "*", Status: http.StatusForbidden, Code: "ExpiredToken",
		Message: "The security token included in the request is expired",
	})
	passing := stack.Check().Want(2, id)
	lab.WantSaid(t, passing.Finding(id), "in the environment have expired", "apply will fail", "Export fresh")
	passing.WantNoOutput(lab.SecretKey)
	lab.WantSaid(t, stack.Check("--var", "skip=false").Want(2, id).Finding(id), "no plan can run", "ExpiredToken")
}

func TestS3BackendLogin(t *testing.T) {
	t.Parallel()
	const id = "login-invalid:backend"
	kvs := lab.StartKVS(t)
	stack := lab.NewStack(t, lab.NoInit, kvs, lab.Main(`
terraform {
  backend "s3" {
    bucket                     = "state"
    key                        = "app"
    use_path_style             = true
    skip_requesting_account_id = true
    endpoints                  = { s3 = "`+emptyBucket(t)+`" }
  }
}`))
	stack.Init()

	kvs.Fail(fakekvs.Fault{Action: "*", Status: http.StatusForbidden, Code: "ExpiredToken", Message: "expired"})
	lab.WantSaid(t, stack.Check().Want(2, id).Finding(id), "the S3 backend cannot log in", "ExpiredToken", "Export fresh")
}

// emptyBucket serves as much of S3 as it takes to find that there is no state.
func emptyBucket(t *testing.T) (url string) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("list-type") {
			_, _ = io.WriteString(w, "<ListBucketResult/>")
		} else {
			w.WriteHeader(http.StatusNotFound)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}
