package pki

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"math/big"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/service/vaultapi"
)

func newRoot(t *testing.T) *x509.Certificate {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P384(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{
		SerialNumber: big.NewInt(0x10a0b), IsCA: true, BasicConstraintsValid: true, MaxPathLen: 2,
		Subject:  pkix.Name{CommonName: "a.test", Organization: []string{"Example", "Inc."}},
		DNSNames: []string{"a.test", "b.test"}, PermittedDNSDomains: []string{"test"},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		t.Fatal(err)
	}
	certificate, err := x509.ParseCertificate(der)
	if err != nil {
		t.Fatal(err)
	}
	return certificate
}

func TestEachChangedArgumentIsADifference(t *testing.T) {
	certificate := newRoot(t)
	block := attr.OfJSON(`{"type": "internal", "common_name": "a.test", "organization": "Inc., Example",
		"alt_names": ["b.test"], "permitted_dns_domains": ["test"], "max_path_length": -1,
		"key_type": "ec", "key_bits": 384, "key_name": "name"}`)
	differences := func(block attr.Value) []string {
		return append(Differences(certificate, block, block), KeyDifferences(certificate, "id", "name", block)...)
	}
	if got := differences(block); len(got) > 0 {
		t.Errorf("the block that made the certificate differs in %v", got)
	}
	for argument, value := range map[string]string{
		"common_name": `"b.test"`, "organization": `"Example"`, "ou": `"new"`, "alt_names": `null`,
		"ip_sans": `["127.0.0.1"]`, "permitted_dns_domains": `[]`, "excluded_dns_domains": `["x.test"]`,
		"max_path_length": `0`, "key_type": `"rsa"`, "key_bits": `256`, "key_name": `"other"`, "type": `"kms"`,
	} {
		if got := differences(block.With(argument, attr.OfJSON(value))); !slices.Equal(got, []string{argument}) {
			t.Errorf("with %s = %s, the block differs in %v", argument, value, got)
		}
	}
}

func TestACAWithTheSameSubjectHasNotSigned(t *testing.T) {
	if root := newRoot(t); !Signed(root, root) || Signed(newRoot(t), root) {
		t.Error("want only the root's own key to verify its signature")
	}
}

func TestABundleCountsOnlyIfTheMountHasAllItsCertificates(t *testing.T) {
	a, b := newRoot(t), newRoot(t)
	mounted := []vaultapi.Issuer{{ID: "a", Certificate: a}, {ID: "b", Certificate: b}}
	bundle := strings.Join([]string{encode(b), encode(a), encode(b)}, "\n")
	ids := lists.Map(IssuersIn(bundle, mounted), func(issuer vaultapi.Issuer) string { return issuer.ID })
	if !slices.Equal(ids, []string{"b", "a"}) {
		t.Errorf("the bundle has the issuers %v", ids)
	}
	if got := IssuersIn(bundle, mounted[1:]); len(got) > 0 {
		t.Errorf("found %d issuers in a mount that lacks one", len(got))
	}
}

// A vault_pki_secret_backend_issuer takes imported_issuers[0], and its destroy deletes that issuer.
func TestAnImportOmitsTheCAThatTheMountHadBefore(t *testing.T) {
	ca := newRoot(t)
	root := vaultapi.Issuer{ID: "root", KeyID: "r", Certificate: ca}
	copied := vaultapi.Issuer{ID: "copy", Certificate: ca}
	signed := vaultapi.Issuer{ID: "signed", KeyID: "s"}
	signed.Certificate = &x509.Certificate{ // the root's key verifies it, and it has signed nothing
		RawIssuer: ca.RawIssuer, RawTBSCertificate: ca.RawTBSCertificate,
		Signature: ca.Signature, SignatureAlgorithm: ca.SignatureAlgorithm,
	}
	other := vaultapi.Issuer{ID: "other", KeyID: "o", Certificate: newRoot(t)}
	for _, tt := range []struct {
		bundle  []vaultapi.Issuer
		want    string
		certain bool
	}{
		{[]vaultapi.Issuer{signed}, "signed", true},
		{[]vaultapi.Issuer{root, signed}, "signed", true},
		{[]vaultapi.Issuer{signed, root}, "signed", true},
		{[]vaultapi.Issuer{signed, copied}, "signed copy", true},
		{[]vaultapi.Issuer{copied, signed}, "copy signed", false},
		{[]vaultapi.Issuer{other, signed}, "other signed", false},
		{nil, "", false},
	} {
		issuers, certain := Imported(tt.bundle)
		ids := lists.Map(issuers, func(issuer vaultapi.Issuer) string { return issuer.ID })
		if strings.Join(ids, " ") != tt.want || certain != tt.certain {
			t.Errorf("got %v and %t, want %s and %t", ids, certain, tt.want, tt.certain)
		}
	}
}

// A destroy deletes the path in the id. With "/root/generate/" in the id, it would delete every issuer of the mount.
func TestARootEntryNamesItsOwnIssuer(t *testing.T) {
	planned := attr.OfJSON(`{"backend": "pki"}`)
	for _, name := range []string{"id", "serial_number", "key_ref"} {
		planned = planned.With(name, attr.Unknown())
	}
	entry := RootCertEntry(planned, vaultapi.Issuer{ID: "7", Certificate: newRoot(t)})
	want := attr.OfJSON(`{"backend": "pki", "id": "pki/issuer/7", "key_ref": null, "serial_number": "01:0a:0b"}`)
	if entry.HasUnknown() || len(attr.Diff(want, entry)) > 0 {
		t.Errorf("the entry is %s", entry)
	}
}
