package adopt_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/lab"
)

const (
	rootCert   = "vault_pki_secret_backend_root_cert.root"
	webRequest = `vault_pki_secret_backend_intermediate_cert_request.ca["web"]`
	webSigned  = `vault_pki_secret_backend_root_sign_intermediate.ca["web"]`
)

func TestAVaultCAIsKeptAfterALostState(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	vault := lab.StartVault(t)
	s := lab.NewStack(t, fixture(t, "authority.tf"), vault)
	s.Apply()
	applied := s.State()
	contents := func() [][]string {
		return [][]string{
			vault.List("pki/issuers"), vault.List("pki/keys"), vault.List("pki/certs"),
			vault.List("issuing/issuers"), vault.List("issuing/keys"),
		}
	}
	before := contents()
	loseState(s)

	s.Fix(adoptAll...).Want(0)
	recovered := s.State()
	for address, want := range applied.Instances {
		got := recovered.Instances[address]
		if strings.Contains(address, "intermediate") {
			delete(want.Attributes, "csr")
			delete(got.Attributes, "csr")
		}
		if strings.Contains(address, "_intermediate_") { // the provider ends these IDs with a random UUID
			delete(want.Attributes, "id")
			delete(got.Attributes, "id")
		}
		isRebuilt := strings.Contains(address, "intermediate") || address == rootCert
		if diff := cmp.Diff(want.Attributes, got.Attributes); diff != "" && isRebuilt {
			t.Errorf("%s (-applied +recovered):\n%s", address, diff)
		}
	}
	s.Apply().WantOutput("0 added", "0 destroyed")
	if diff := cmp.Diff(before, contents()); diff != "" {
		t.Errorf("Vault has changed (-before +after):\n%s", diff)
	}

	// A new signature needs a new request, and the finding says how to get one.
	s.Replace("authority.tf", `"${each.key}.example.test"`, `"new-${each.key}.example.test"`)
	wantSays(t, s.Check().Finding("vault-csr-empty:"+webSigned), "-replace="+webRequest)
	s.Apply("-replace="+webRequest, "-replace="+strings.Replace(webRequest, "web", "mail", 1))
}

func TestAVaultCAIsNotRecoveredIfThatWouldDoHarm(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	vault := lab.StartVault(t)
	s := lab.NewStack(t, fixture(t, "authority.tf"), vault)
	s.Check("--adopt").Want(0, unchecked("vault_pki_secret_backend_crl_config.root")) // nothing exists yet
	s.Apply()
	wantReason := func(report lab.Report, address, reason string) {
		t.Helper()
		wantRefused(t, report.Finding(orphan(address)), reason)
	}

	s.Terraform("workspace", "new", "other").WantExit(0)
	wantReason(s.Check("--adopt", "--ignore", "environment-mismatch"), webRequest, "already manages it")
	s.Terraform("workspace", "select", "default").WantExit(0)
	loseState(s)

	s.Write("more.tf", `output "request" { value = `+webRequest+`.csr }`)
	s.Replace("authority.tf", `"Example, Inc."`, `"Other"`)
	report := s.Check("--adopt")
	wantReason(report, rootCert, "differs in its organization")
	wantReason(report, webRequest, "empty value to the output request")
	wantReason(report, strings.Replace(webRequest, "web", "mail", 1), "csr cannot be read back")

	s.Replace("authority.tf", `"Other"`, `"Example, Inc."`)
	s.Replace("authority.tf", `ttl            = "10h"`, `revoke         = true`)
	s.Write("more.tf", `
resource "vault_pki_secret_backend_root_cert" "twin" {
  for_each    = { a = "shared", b = "shared", c = "twice" }
  backend     = each.value
  type        = "internal"
  common_name = "twin"
}`)
	vault.Mount("shared", "pki")
	vault.Mount("twice", "pki")
	for _, mount := range []string{"shared", "twice", "twice"} {
		vault.Write(mount+"/root/generate/internal", lab.Data{"common_name": "twin"})
	}
	report = s.Check("--adopt").WantOffer(orphan(rootCert), "import", "review")
	wantReason(report, webRequest, "would revoke the CA")
	wantReason(report, `vault_pki_secret_backend_root_cert.twin["a"]`, `twin["b"] fits`)
	wantReason(report, `vault_pki_secret_backend_root_cert.twin["c"]`, "several issuers")
}

func TestACertificateRequestIsReadBackFromItsFile(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	s := lab.NewStack(t, fixture(t, "authority.tf"), lab.StartVault(t), lab.Main(`
resource "local_file" "request" {
  for_each = vault_pki_secret_backend_intermediate_cert_request.ca
  filename = "${each.key}.csr"
  content  = vault_pki_secret_backend_intermediate_cert_request.ca[each.key].csr
}`))
	s.Apply()
	request := s.Read("web.csr")
	loseState(s)

	s.Write("web.csr", s.Read("mail.csr"))
	wantRefused(t, s.Check("--adopt").Finding(orphan(webRequest)), "empty value to local_file.request")

	s.Write("web.csr", request)
	s.Fix(adoptAll...).Want(0)
	s.Apply("-replace=" + webSigned)
	if s.State().Attr(webRequest, "csr") != request || s.Read("web.csr") != request {
		t.Error("the request has changed")
	}
}

// A destroy of a vault_pki_secret_backend_issuer or of a root certificate deletes the issuer that it has.
func TestARecoveredEntryNeverPointsAtAnotherIssuer(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	vault := lab.StartVault(t)
	s := lab.NewStack(t, fixture(t, "authority.tf"), vault)
	const (
		signed    = "vault_pki_secret_backend_root_sign_intermediate.ca[each.key].certificate"
		setSigned = `vault_pki_secret_backend_intermediate_set_signed.ca["web"]`
	)
	s.Replace("authority.tf", `{ web = "pem", mail = "pem_bundle" }`, `{ web = "pem" }`)
	s.Replace("authority.tf", signed, `join("\n", [`+rootCert+".certificate, "+signed+"])")
	s.Apply()
	loseState(s)
	s.Write("more.tf", `
resource "vault_pki_secret_backend_root_cert" "new" {
  backend     = "shared"
  type        = "internal"
  common_name = "twin"
}`)
	vault.Mount("shared", "pki")
	vault.Write("shared/root/generate/internal", lab.Data{"common_name": "twin", "issuer_name": "theirs"})

	report := s.Check("--adopt")
	wantRefused(t, report.Finding(orphan(setSigned)), "at another CA")
	wantRefused(t, report.Finding(orphan("vault_pki_secret_backend_root_cert.new")), "belong to someone else")
}

func TestAKeyInAFileIsNotConfirmedByItsAlgorithm(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	s := lab.NewStack(t, lab.StartVault(t), lab.Main(`
resource "tls_private_key" "it" { algorithm = "ED25519" }
resource "local_sensitive_file" "it" {
  filename = "key.pem"
  content  = tls_private_key.it.private_key_pem
}
resource "vault_identity_oidc_scope" "it" {
  name        = "keys"
  description = tls_private_key.it.algorithm
}`))
	s.Apply()
	loseState(s)

	wantRefused(t, s.Check("--adopt").Finding(orphan("tls_private_key.it")), "no existing object confirms")
}
