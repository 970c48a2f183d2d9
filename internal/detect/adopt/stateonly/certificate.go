package stateonly

import (
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"time"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
)

func certificateForms(attr.Value) map[string]Form { return map[string]Form{"cert_pem": pemForm} }

func requestForms(attr.Value) map[string]Form { return map[string]Form{"cert_request_pem": pemForm} }

// requestOf returns the request that a block's arguments describe, with the public key of its private_key_pem.
func requestOf(planned attr.Value) (*x509.CertificateRequest, string, error) {
	key, err := parseKey(planned.Get("private_key_pem").Text())
	if err != nil {
		return nil, "", err
	}
	subject := planned.Get("subject", "0")
	if subject.Get("email_address").Text() != "" {
		return nil, "", errors.New("tfrepair cannot compare a subject that has an email_address")
	}
	single := func(name string) []string {
		return lists.Where([]string{subject.Get(name).Text()}, func(text string) bool { return text != "" })
	}
	template := &x509.CertificateRequest{
		Subject: pkix.Name{
			CommonName: subject.Get("common_name").Text(), SerialNumber: subject.Get("serial_number").Text(),
			Organization: single("organization"), OrganizationalUnit: single("organizational_unit"),
			Locality: single("locality"), Province: single("province"), Country: single("country"),
			PostalCode: single("postal_code"), StreetAddress: subject.Get("street_address").Strings(),
		},
		DNSNames:    planned.Get("dns_names").Strings(),
		IPAddresses: lists.Map(planned.Get("ip_addresses").Strings(), net.ParseIP),
	}
	for _, text := range planned.Get("uris").Strings() {
		uri, err := url.Parse(text)
		if err != nil {
			return nil, "", err
		}
		template.URIs = append(template.URIs, uri)
	}
	// With no source of randomness the signature is deterministic, so each diagnosis offers the same fix.
	der, err := x509.CreateCertificateRequest(nil, template, key)
	if err != nil {
		return nil, "", err
	}
	request, err := x509.ParseCertificateRequest(der)
	return request, algorithmOf(key), err
}

func deriveRequest(planned attr.Value, read Values) (Values, error) {
	request, algorithm, err := requestOf(planned)
	if err != nil {
		return nil, err
	}
	// A request that an object keeps may differ in its signature only.
	kept, err := x509.ParseCertificateRequest(decodePEM(read["cert_request_pem"]))
	if err == nil && slices.Equal(kept.RawTBSCertificateRequest, request.RawTBSCertificateRequest) {
		request = kept
	}
	return Values{
		"id": digestID(request.Raw), "key_algorithm": algorithm,
		"cert_request_pem": encodePEM("CERTIFICATE REQUEST", request.Raw),
	}, nil
}

func deriveSelfSigned(planned attr.Value, read Values) (Values, error) {
	request, algorithm, err := requestOf(planned)
	if err != nil {
		return nil, err
	}
	values, err := deriveCertificate(planned, read, request, &x509.Certificate{PublicKey: request.PublicKey})
	if err == nil {
		values["key_algorithm"] = algorithm
	}
	return values, err
}

func deriveSigned(planned attr.Value, read Values) (Values, error) {
	request, requestErr := x509.ParseCertificateRequest(decodePEM(planned.Get("cert_request_pem").Text()))
	issuer, issuerErr := x509.ParseCertificate(decodePEM(planned.Get("ca_cert_pem").Text()))
	key, keyErr := parseKey(planned.Get("ca_private_key_pem").Text())
	if errors.Join(requestErr, issuerErr, keyErr) != nil {
		return nil, errors.New("its request, its CA certificate or its CA key is not known")
	}
	values, err := deriveCertificate(planned, read, request, issuer)
	if err == nil {
		values["ca_key_algorithm"] = algorithmOf(key)
	}
	return values, err
}

// deriveCertificate accepts only a certificate that the block could have issued. The entry of any
// other certificate would hide a change in the configuration from the next plan.
func deriveCertificate(
	planned attr.Value, read Values, request *x509.CertificateRequest, issuer *x509.Certificate,
) (Values, error) {
	_, text, err := read.first("cert_pem")
	if err != nil {
		return nil, err
	}
	cert, err := x509.ParseCertificate(decodePEM(text))
	if err != nil {
		return nil, errors.New("the certificate cannot be parsed")
	}
	validity := time.Duration(number(planned, "validity_period_hours")) * time.Hour
	pathLength, limited := planned.Get("max_path_length").Int()
	agrees := map[string]bool{
		"key":     samePublicKey(cert.PublicKey, request.PublicKey),
		"issuer":  issuer.CheckSignature(cert.SignatureAlgorithm, cert.RawTBSCertificate, cert.Signature) == nil,
		"subject": cert.Subject.String() == request.Subject.String(),
		"alternative names": fmt.Sprint(cert.DNSNames, cert.IPAddresses, cert.URIs) ==
			fmt.Sprint(request.DNSNames, request.IPAddresses, request.URIs),
		"validity_period_hours": cert.NotAfter.Sub(cert.NotBefore) == validity,
		"is_ca_certificate":     cert.IsCA == planned.Get("is_ca_certificate").True(),
		"max_path_length":       !cert.IsCA || !limited || int64(cert.MaxPathLen) == pathLength,
		"allowed_uses":          allowsExactly(cert, planned.Get("allowed_uses").Strings()),
	}
	for _, part := range slices.Sorted(maps.Keys(agrees)) {
		if !agrees[part] {
			return nil, fmt.Errorf("the certificate that was read differs from the configuration in its %s", part)
		}
	}
	return Values{
		"id": cert.SerialNumber.String(), "cert_pem": encodePEM("CERTIFICATE", cert.Raw), "ready_for_renewal": "false",
		"validity_start_time": cert.NotBefore.Format(time.RFC3339),
		"validity_end_time":   cert.NotAfter.Format(time.RFC3339),
		"max_path_length":     "null", // it is unknown only if the block does not set it
	}, nil
}

// The values of allowed_uses. A value's index is its bit in an x509.KeyUsage, or its x509.ExtKeyUsage.
var (
	keyUsages = []string{
		"digital_signature", "content_commitment", "key_encipherment", "data_encipherment", "key_agreement",
		"cert_signing", "crl_signing", "encipher_only", "decipher_only",
	}
	extendedKeyUsages = []string{
		"any_extended", "server_auth", "client_auth", "code_signing", "email_protection", "ipsec_end_system",
		"ipsec_tunnel", "ipsec_user", "timestamping", "ocsp_signing", "microsoft_server_gated_crypto",
		"netscape_server_gated_crypto", "microsoft_commercial_code_signing", "microsoft_kernel_code_signing",
	}
)

func allowsExactly(cert *x509.Certificate, uses []string) bool {
	for bit, use := range keyUsages {
		if (cert.KeyUsage&(1<<bit) != 0) != slices.Contains(uses, use) {
			return false
		}
	}
	for usage, use := range extendedKeyUsages {
		if slices.Contains(cert.ExtKeyUsage, x509.ExtKeyUsage(usage)) != slices.Contains(uses, use) {
			return false
		}
	}
	return true
}
