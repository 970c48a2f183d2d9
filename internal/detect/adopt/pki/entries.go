package pki

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/service/vaultapi"
)

// The resource types whose entries can be rebuilt.
const (
	RootCert    = "vault_pki_secret_backend_root_cert"
	CertRequest = "vault_pki_secret_backend_intermediate_cert_request"
	Sign        = "vault_pki_secret_backend_root_sign_intermediate"
	SetSigned   = "vault_pki_secret_backend_intermediate_set_signed"
)

// Supports reports whether entries of the type can be rebuilt.
func Supports(resourceType string) bool {
	return slices.Contains([]string{RootCert, CertRequest, Sign, SetSigned}, resourceType)
}

// RootCertEntry returns the entry of the block that generated the issuer. A destroy deletes the path in its id.
func RootCertEntry(planned attr.Value, issuer vaultapi.Issuer) attr.Value {
	certificate := attr.String(encode(issuer.Certificate))
	return complete(planned, map[string]attr.Value{
		"id":          attr.String(planned.Get("backend").Text() + "/issuer/" + issuer.ID),
		"certificate": certificate, "issuing_ca": certificate, "serial_number": serialNumber(issuer.Certificate),
		"issuer_id": attr.String(issuer.ID), "key_id": attr.String(issuer.KeyID),
	})
}

// CertRequestEntry returns the entry of the block that generated the key. A lost csr is empty and not null,
// because a plan rejects a null csr in the block that signs the request. The provider ends the id with a random
// UUID, and the key's ID takes that place.
func CertRequestEntry(planned attr.Value, keyID, csr string) attr.Value {
	id := fmt.Sprintf("%s/issuers/generate/intermediate/%s/%s", mount(planned), planned.Get("type").Text(), keyID)
	return complete(planned, map[string]attr.Value{
		"id": attr.String(id), "key_id": attr.String(keyID), "csr": attr.String(csr),
	})
}

// RequestIn returns the certificate request in a file, if the block has made that request with the certificate's key.
func RequestIn(file []byte, planned attr.Value, certificate *x509.Certificate) (csr string, ok bool) {
	block, _ := pem.Decode(file)
	if block == nil || planned.Get("format").Text() != "pem" {
		return "", false
	}
	request, err := x509.ParseCertificateRequest(block.Bytes)
	if err != nil || request.CheckSignature() != nil ||
		request.Subject.CommonName != planned.Get("common_name").Text() ||
		!bytes.Equal(request.RawSubjectPublicKeyInfo, certificate.RawSubjectPublicKeyInfo) {
		return "", false
	}
	return strings.TrimSpace(string(pem.EncodeToMemory(block))), true
}

// SignEntry returns the entry of the block that had the CA sign the certificate.
func SignEntry(planned attr.Value, certificate *x509.Certificate, ca vaultapi.Issuer) attr.Value {
	id := planned.Get("backend").Text()
	if ref := planned.Get("issuer_ref").Text(); ref != "" {
		id = mount(planned) + "/issuer/" + ref + "/sign-intermediate"
	}
	chain := append([]string{encode(certificate)}, ca.Chain...)
	text, bundle := chain[0], []string{chain[0], encode(ca.Certificate)}
	if planned.Get("format").Text() == "pem_bundle" {
		text, bundle = strings.Join(chain, "\n"), chain
	}
	return complete(planned, map[string]attr.Value{
		"id":          attr.String(id + "/" + planned.Get("common_name").Text()),
		"certificate": attr.String(text), "certificate_bundle": attr.String(strings.Join(bundle, "\n")),
		"issuing_ca": attr.String(encode(ca.Certificate)), "ca_chain": attr.List(lists.Map(chain, attr.String)...),
		"serial_number": serialNumber(certificate),
	})
}

// SetSignedEntry returns the entry of the block that put the issuers into their mount. The first issuer's ID takes
// the place of the random UUID in the id.
func SetSignedEntry(planned attr.Value, issuers []vaultapi.Issuer) attr.Value {
	ids := lists.Map(issuers, func(issuer vaultapi.Issuer) attr.Value { return attr.String(issuer.ID) })
	return complete(planned, map[string]attr.Value{
		"id":               attr.String(mount(planned) + "/intermediate/set-signed/" + issuers[0].ID),
		"imported_issuers": attr.List(ids...), "imported_keys": attr.List(),
	})
}

// IssuersIn returns the issuers for the certificates of a PEM bundle, in its order. It returns none unless the mount
// has all of them.
func IssuersIn(bundle string, mounted []vaultapi.Issuer) (issuers []vaultapi.Issuer) {
	for block, rest := pem.Decode([]byte(bundle)); block != nil; block, rest = pem.Decode(rest) {
		isBlock := func(issuer vaultapi.Issuer) bool { return bytes.Equal(issuer.Certificate.Raw, block.Bytes) }
		i := slices.IndexFunc(mounted, isBlock)
		if i < 0 {
			return nil
		}
		if !slices.ContainsFunc(issuers, isBlock) {
			issuers = append(issuers, mounted[i])
		}
	}
	return issuers
}

// Imported returns the issuers of a bundle that its import may have added, because imported_issuers omits those
// that the mount had before. A CA that has signed in this mount was there before. certain is set if the first issuer
// is the only one with a key, so that the import has added it and listed it first.
func Imported(bundle []vaultapi.Issuer) (issuers []vaultapi.Issuer, certain bool) {
	hasKey := func(issuer vaultapi.Issuer) bool { return issuer.KeyID != "" }
	issuers = lists.Where(bundle, func(ca vaultapi.Issuer) bool {
		return !hasKey(ca) || !slices.ContainsFunc(bundle, func(other vaultapi.Issuer) bool {
			return other.ID != ca.ID && Signed(ca.Certificate, other.Certificate)
		})
	})
	return issuers, len(lists.Where(issuers, hasKey)) == 1 && hasKey(issuers[0])
}

// Fingerprints returns keys that two entries share only if they describe one certificate or key.
func Fingerprints(resourceType string, entry attr.Value) []string {
	name := map[string]attr.Path{
		RootCert: {"serial_number"}, Sign: {"serial_number"}, CertRequest: {"key_id"},
		SetSigned: {"imported_issuers", "0"},
	}[resourceType]
	if name == nil || entry.Get(name...).Text() == "" {
		return nil
	}
	return []string{resourceType + " " + entry.Get(name...).Text()}
}

// complete fills in the unknown attributes. Those that are not given become null, as they do in a create.
func complete(planned attr.Value, computed map[string]attr.Value) attr.Value {
	for _, name := range planned.Keys() {
		if planned.Get(name).HasUnknown() {
			planned = planned.With(name, computed[name])
		}
	}
	return planned
}

func mount(planned attr.Value) string { return strings.Trim(planned.Get("backend").Text(), "/") }

func encode(certificate *x509.Certificate) string {
	return strings.TrimSpace(string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Raw})))
}

func serialNumber(certificate *x509.Certificate) attr.Value {
	return attr.String(strings.ReplaceAll(fmt.Sprintf("% x", certificate.SerialNumber.Bytes()), " ", ":"))
}
