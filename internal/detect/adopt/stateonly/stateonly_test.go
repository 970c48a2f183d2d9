package stateonly_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"math/big"
	"regexp"
	"testing"
	"time"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect/adopt/stateonly"
)

// test/adopt compares the rebuilt entries with those of the real providers. These tests are about the refusals.

func planned(arguments string, computed ...string) attr.Value {
	object := attr.OfJSON([]byte(arguments))
	for _, name := range computed {
		object = object.With(name, attr.Unknown())
	}
	return object
}

func TestAFormMatchesOnlyWhatTheBlockCanGenerate(t *testing.T) {
	for _, tt := range []struct{ resourceType, attribute, arguments, fits, misfit string }{
		{"random_pet", "id", `{"length": 2, "separator": "-"}`, "happy-cat", "very-happy-cat"},
		{"random_pet", "id", `{"length": 1, "separator": ".", "prefix": "app"}`, "app.cat", "app-cat"},
		{"random_id", "hex", `{"byte_length": 2, "prefix": "x-"}`, "x-0a1f", "x-prod"},
		{"random_string", "result", `{"length": 3, "lower": true}`, "abc", "ab1"},
		{"random_password", "result", `{"length": 2, "special": true, "override_special": "]^"}`, "^]", "^!"},
	} {
		form := stateonly.Forms(tt.resourceType, planned(tt.arguments))[tt.attribute]
		pattern := regexp.MustCompile("^(?:" + form.Pattern + ")$")
		if !pattern.MatchString(tt.fits) || pattern.MatchString(tt.misfit) {
			t.Errorf("%s must match %q and not %q", pattern, tt.fits, tt.misfit)
		}
	}
}

func TestRandomValuesMustAgree(t *testing.T) {
	id := planned(`{"byte_length": 2}`, "id", "hex", "dec", "b64_std", "b64_url")
	digits := planned(`{"min_numeric": 2}`, "id", "result")
	integer := planned(`{"min": 1, "max": 5}`, "id", "result")
	for name, tt := range map[string]struct {
		resourceType string
		planned      attr.Value
		read         stateonly.Values
		wantID       string
	}{
		"two encodings of one value": {"random_id", id, stateonly.Values{"hex": "00ff", "dec": "255"}, "AP8"},
		"two values":                 {"random_id", id, stateonly.Values{"hex": "00ff", "dec": "256"}, ""},
		"too many bytes":             {"random_id", id, stateonly.Values{"dec": "65536"}, ""},
		"an unknown attribute":       {"random_id", id.With("new", attr.Unknown()), stateonly.Values{"dec": "1"}, ""},
		"in range":                   {"random_integer", integer, stateonly.Values{"result": "5"}, "5"},
		"out of range":               {"random_integer", integer, stateonly.Values{"result": "6"}, ""},
		"enough digits":              {"random_string", digits, stateonly.Values{"result": "a12"}, "a12"},
		"too few digits":             {"random_string", digits, stateonly.Values{"result": "ab2"}, ""},
		"only a hash":                {"random_password", planned(`{}`), stateonly.Values{"bcrypt_hash": "$2a$"}, ""},
	} {
		object, err := stateonly.Rebuild(tt.resourceType, tt.planned, tt.read)
		if got := object.Get("id").Text(); got != tt.wantID || (err == nil) != (got != "") {
			t.Errorf("%s: got %q and %v, want %q", name, got, err, tt.wantID)
		}
	}
}

func newKey(t *testing.T) (*ecdsa.PrivateKey, string) {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	der, err := x509.MarshalECPrivateKey(key)
	if err != nil {
		t.Fatal(err)
	}
	return key, string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: der}))
}

func TestAKeyMustHaveTheConfiguredAlgorithm(t *testing.T) {
	_, text := newKey(t)
	for arguments, want := range map[string]bool{
		`{"algorithm": "ECDSA", "ecdsa_curve": "P256"}`: true,
		`{"algorithm": "ECDSA", "ecdsa_curve": "P384"}`: false,
		`{"algorithm": "RSA", "ecdsa_curve": "P256"}`:   false,
	} {
		_, err := stateonly.Rebuild("tls_private_key", planned(arguments), stateonly.Values{"private_key_pem": text})
		if (err == nil) != want {
			t.Errorf("%s: got %v", arguments, err)
		}
	}
}

func TestACertificateMustBeOneThatTheBlockCouldHaveIssued(t *testing.T) {
	key, keyText := newKey(t)
	_, otherKey := newKey(t)
	start := time.Unix(1e9, 0)
	template := &x509.Certificate{
		SerialNumber: big.NewInt(7), Subject: pkix.Name{CommonName: "app"}, DNSNames: []string{"app.test"},
		NotBefore: start, NotAfter: start.Add(time.Hour), ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		t.Fatal(err)
	}
	read := stateonly.Values{"cert_pem": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))}
	block := planned(`{"subject": [{"common_name": "app"}], "dns_names": ["app.test"], "validity_period_hours": 1,
		"allowed_uses": ["server_auth"]}`, "id").With("private_key_pem", attr.String(keyText))
	if object, err := stateonly.Rebuild("tls_self_signed_cert", block, read); object.Get("id").Text() != "7" {
		t.Fatalf("the block's own certificate gives %v", err)
	}
	for argument, other := range map[string]attr.Value{
		"private_key_pem": attr.String(otherKey), "subject": planned(`[{"common_name": "other"}]`),
		"dns_names": planned(`[]`), "validity_period_hours": attr.Int(2), "is_ca_certificate": attr.Bool(true),
		"allowed_uses": planned(`["server_auth", "cert_signing"]`),
	} {
		if _, err := stateonly.Rebuild("tls_self_signed_cert", block.With(argument, other), read); err == nil {
			t.Errorf("the certificate is accepted for a block with another %s", argument)
		}
	}
}

func TestTheDigestCoversASecretButNotItsSalt(t *testing.T) {
	digest := func(password string) string {
		block := planned(`{}`, "id", "bcrypt_hash").With("result", attr.Unknown().AsSensitive())
		object, err := stateonly.Rebuild("random_password", block, stateonly.Values{"result": password})
		if err != nil {
			t.Fatal(err)
		}
		return stateonly.Digest(object)
	}
	if first := digest("one"); first != digest("one") || first == digest("two") {
		t.Error("the digest must change with the password, and only with the password")
	}
}

func TestPetWords(t *testing.T) {
	for id, want := range map[string]bool{"app-precious-bunny": true, "prod-logs": false, "prod-bunny": false} {
		pet := planned(`{"length": 2, "separator": "-"}`).With("id", attr.String(id))
		if got := stateonly.HasPetWords(pet); got != want {
			t.Errorf("%s: got %t", id, got)
		}
	}
}
