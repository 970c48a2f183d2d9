package stateonly

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/sha1" //nolint:gosec // the provider makes its IDs with SHA-1
	"crypto/x509"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"strings"

	"golang.org/x/crypto/ssh"

	"tfrepair/internal/attr"
)

var pemForm = Form{Pattern: `-----BEGIN [A-Z ]+-----\n[^-]+-----END [A-Z ]+-----`, Sample: "A- \n+/=", Suffix: "\n"}

func keyForms(attr.Value) map[string]Form {
	return map[string]Form{
		"private_key_pem": pemForm, "private_key_pem_pkcs8": pemForm, "private_key_openssh": pemForm,
		"public_key_pem": pemForm,
	}
}

func parseKey(text string) (crypto.Signer, error) {
	key, _ := ssh.ParseRawPrivateKey([]byte(text)) // it reads the PEM formats of OpenSSL too
	if pointer, ok := key.(*ed25519.PrivateKey); ok {
		key = *pointer
	}
	if signer, ok := key.(crypto.Signer); ok {
		return signer, nil
	}
	return nil, errors.New("the private key cannot be parsed")
}

// algorithmOf returns the provider's name for the algorithm of a key.
func algorithmOf(key crypto.Signer) string {
	switch key.(type) {
	case *rsa.PrivateKey:
		return "RSA"
	case *ecdsa.PrivateKey:
		return "ECDSA"
	}
	return "ED25519"
}

func deriveKey(planned attr.Value, read Values) (Values, error) {
	_, text, err := read.first("private_key_pem", "private_key_pem_pkcs8", "private_key_openssh")
	if err != nil {
		return nil, err
	}
	key, err := parseKey(text)
	if err != nil {
		return nil, err
	}
	pkcs8, pkcs8Err := x509.MarshalPKCS8PrivateKey(key)
	public, publicErr := x509.MarshalPKIXPublicKey(key.Public())
	values := Values{
		"id": digestID(public), "public_key_pem": encodePEM("PUBLIC KEY", public),
		"private_key_pem": encodePEM("PRIVATE KEY", pkcs8), "private_key_pem_pkcs8": encodePEM("PRIVATE KEY", pkcs8),
	}
	fits := algorithmOf(key) == planned.Get("algorithm").Text()
	switch key := key.(type) {
	case *rsa.PrivateKey:
		fits = fits && int64(key.N.BitLen()) == number(planned, "rsa_bits")
		values["private_key_pem"] = encodePEM("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(key))
	case *ecdsa.PrivateKey:
		fits = fits && strings.ReplaceAll(key.Params().Name, "-", "") == planned.Get("ecdsa_curve").Text()
		var sec1 []byte
		sec1, err = x509.MarshalECPrivateKey(key)
		values["private_key_pem"] = encodePEM("EC PRIVATE KEY", sec1)
	}
	if !fits {
		return nil, errOtherArguments
	}
	return values, errors.Join(err, pkcs8Err, publicErr, values.addOpenSSH(key, read["private_key_openssh"]))
}

// addOpenSSH keeps the private key's text if that was read, because each encoding has other random check bytes.
func (v Values) addOpenSSH(key crypto.Signer, read string) error {
	v["private_key_openssh"], v["public_key_openssh"] = "", ""
	v["public_key_fingerprint_md5"], v["public_key_fingerprint_sha256"] = "", ""
	public, unsupported := ssh.NewPublicKey(key.Public())
	if unsupported != nil {
		return nil //nolint:nilerr // OpenSSH lacks the curve P224, for which the provider leaves these empty
	}
	v["public_key_openssh"] = string(ssh.MarshalAuthorizedKey(public))
	v["public_key_fingerprint_md5"] = ssh.FingerprintLegacyMD5(public)
	v["public_key_fingerprint_sha256"] = ssh.FingerprintSHA256(public)
	if other, err := parseKey(read); err == nil && samePublicKey(key.Public(), other.Public()) {
		v["private_key_openssh"] = read
		return nil
	}
	block, err := ssh.MarshalPrivateKey(key, "")
	if err == nil {
		v["private_key_openssh"] = string(pem.EncodeToMemory(block))
	}
	return err
}

func samePublicKey(a, b crypto.PublicKey) bool {
	key, ok := a.(interface{ Equal(crypto.PublicKey) bool })
	return ok && key.Equal(b)
}

func encodePEM(label string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: label, Bytes: der}))
}

// decodePEM returns nil for text that is not PEM, which every parser then refuses.
func decodePEM(text string) []byte {
	if block, _ := pem.Decode([]byte(text)); block != nil {
		return block.Bytes
	}
	return nil
}

// digestID is how the provider computes the id of a key or a request.
func digestID(der []byte) string {
	sum := sha1.Sum(bytes.TrimSpace(der)) //nolint:gosec // see the import
	return hex.EncodeToString(sum[:])
}
