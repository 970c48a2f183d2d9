// Package pki compares the issuers of a Vault PKI mount with the blocks that create them, and rebuilds the state
// entries of those blocks. The provider cannot import them, and never reads their certificates again.
package pki

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"net"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/words"
)

// Differences lists the arguments that do not describe the certificate. An entry with such a certificate would
// hide a change in the configuration from the next plan. subject is the block that gave the certificate its
// subject and its alternative names, and signer is the block that gave it its constraints.
func Differences(certificate *x509.Certificate, subject, signer attr.Value) []string {
	var differences []string
	compare := func(block attr.Value, argument string, live []string) {
		if !slices.Equal(normalized(configured(block.Get(argument))), normalized(live)) {
			differences = append(differences, argument)
		}
	}
	name := certificate.Subject
	if name.CommonName != subject.Get("common_name").Text() {
		differences = append(differences, "common_name")
	}
	for argument, live := range map[string][]string{
		"ou": name.OrganizationalUnit, "organization": name.Organization, "country": name.Country,
		"locality": name.Locality, "province": name.Province, "street_address": name.StreetAddress,
		"postal_code": name.PostalCode, "ip_sans": words.Of(certificate.IPAddresses),
		"uri_sans": words.Of(certificate.URIs),
	} {
		compare(subject, argument, live)
	}
	// Vault adds the common name to these names if it has the form of a host name or an email address.
	withCommonName := func(names ...[]string) []string {
		return normalized(append(slices.Concat(names...), name.CommonName))
	}
	if !slices.Equal(withCommonName(configured(subject.Get("alt_names"))),
		withCommonName(certificate.DNSNames, certificate.EmailAddresses)) {
		differences = append(differences, "alt_names")
	}
	for argument, live := range map[string][]string{
		"permitted_dns_domains":     certificate.PermittedDNSDomains,
		"excluded_dns_domains":      certificate.ExcludedDNSDomains,
		"permitted_ip_ranges":       words.Of(certificate.PermittedIPRanges),
		"excluded_ip_ranges":        words.Of(certificate.ExcludedIPRanges),
		"permitted_email_addresses": certificate.PermittedEmailAddresses,
		"excluded_email_addresses":  certificate.ExcludedEmailAddresses,
		"permitted_uri_domains":     certificate.PermittedURIDomains,
		"excluded_uri_domains":      certificate.ExcludedURIDomains,
	} {
		compare(signer, argument, live)
	}
	// Without a limit in the block, Vault derives one from the CA that signs.
	if limit, set := signer.Get("max_path_length").Int(); set && limit >= 0 && int64(certificate.MaxPathLen) != limit {
		differences = append(differences, "max_path_length")
	}
	slices.Sort(differences)
	return differences
}

// configured returns the values of an argument as Vault reads them: it splits a text at each comma.
func configured(argument attr.Value) []string {
	return strings.Split(strings.Join(append(argument.Strings(), argument.Text()), ","), ",")
}

// normalized removes the differences that have no meaning: order, repetition, space and the spelling of an address.
func normalized(values []string) []string {
	values = lists.Map(values, func(value string) string {
		if value = strings.TrimSpace(value); net.ParseIP(value) != nil {
			return net.ParseIP(value).String()
		}
		return value
	})
	slices.Sort(values)
	return lists.Where(slices.Compact(values), func(value string) bool { return value != "" })
}

// KeyDifferences lists the arguments that do not describe the certificate's key, which has that ID and name.
func KeyDifferences(certificate *x509.Certificate, id, name string, block attr.Value) []string {
	switch block.Get("type").Text() {
	case "existing":
		if ref := block.Get("key_ref").Text(); !slices.Contains([]string{"", "default", id, name}, ref) {
			return []string{"key_ref"}
		}
		return nil
	case "kms":
		return []string{"type"} // the list of keys does not show which managed key it is
	}
	kind, bits := describeKey(certificate)
	wanted, _ := block.Get("key_bits").Int()
	switch configuredName := block.Get("key_name").Text(); {
	case configuredName != "" && configuredName != name:
		return []string{"key_name"}
	case kind != block.Get("key_type").Text():
		return []string{"key_type"}
	// The provider plans 2048 bits for every kind of key, and then lets Vault choose the size of an EC key.
	case kind != "ed25519" && wanted != 0 && wanted != int64(bits) && (kind != "ec" || wanted != 2048):
		return []string{"key_bits"}
	}
	return nil
}

func describeKey(certificate *x509.Certificate) (kind string, bits int) {
	switch key := certificate.PublicKey.(type) {
	case *rsa.PublicKey:
		return "rsa", key.N.BitLen()
	case *ecdsa.PublicKey:
		return "ec", key.Params().BitSize
	case ed25519.PublicKey:
		return "ed25519", 0
	}
	return "", 0
}

// Signed reports whether the CA has signed the certificate. A root CA has signed its own certificate.
func Signed(ca, certificate *x509.Certificate) bool {
	return bytes.Equal(ca.RawSubject, certificate.RawIssuer) &&
		ca.CheckSignature(certificate.SignatureAlgorithm, certificate.RawTBSCertificate, certificate.Signature) == nil
}
