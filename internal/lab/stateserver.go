package lab

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A StateServer stores states. As an [Option] it becomes a stack's backend.
type StateServer struct {
	t       T
	options []Option
	// call makes a request for a workspace's state, and returns the status.
	call func(method, workspace string) int
}

func (s *StateServer) apply(stack *Stack) {
	for _, option := range s.options {
		option.apply(stack)
	}
}

// Has asks the server directly whether it has a workspace's state.
func (s *StateServer) Has(workspace string) bool {
	s.t.Helper()
	status := s.call(http.MethodGet, workspace)
	if status != http.StatusOK && status != http.StatusNotFound {
		s.t.Fatalf("looking for the state of %s returned status %d", workspace, status)
	}
	return status == http.StatusOK
}

// Delete removes a workspace's state directly on the server.
func (s *StateServer) Delete(workspace string) {
	s.t.Helper()
	if status := s.call(http.MethodDelete, workspace); status >= http.StatusMultipleChoices {
		s.t.Fatalf("deleting the state of %s returned status %d", workspace, status)
	}
}

// Empty overwrites a workspace's state with zero bytes. Only Azurite accepts that.
func (s *StateServer) Empty(workspace string) {
	s.t.Helper()
	if status := s.call(http.MethodPut, workspace); status != http.StatusCreated {
		s.t.Fatalf("emptying the state of %s returned status %d", workspace, status)
	}
}

// statusOf makes a request, and returns 0 if there is no answer.
func statusOf(t T, transport http.RoundTripper, method, url, body string, header http.Header) int {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	check(t, err)
	request.Header, request.Host = header, header.Get("Host")
	response, err := (&http.Client{Transport: transport}).Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body)
	return response.StatusCode
}

// A certificate is self-signed, and is valid for loopback and for the names that it was given.
type certificate struct {
	file, keyFile string
	pool          *x509.CertPool
}

func newCertificate(t T, names ...string) certificate {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(t, err)
	template := &x509.Certificate{
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
		DNSNames: names, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true,
	}
	template.Subject.CommonName = "lab"
	public, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	check(t, err)
	private, err := x509.MarshalECPrivateKey(key)
	check(t, err)
	dir := tempDir(t)
	c := certificate{
		file: filepath.Join(dir, "cert.pem"), keyFile: filepath.Join(dir, "key.pem"), pool: x509.NewCertPool(),
	}
	text := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: public})
	check(t, os.WriteFile(c.file, text, 0o600))
	check(t, os.WriteFile(c.keyFile, pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: private}), 0o600))
	c.pool.AppendCertsFromPEM(text)
	return c
}
