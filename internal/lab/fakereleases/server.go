// Package fakereleases is a stand-in for HashiCorp's release site and for a provider registry. It signs the files that
// it serves with a key that it generates.
package fakereleases

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
)

// Server is a running stand-in. Its methods are safe for concurrent use.
type Server struct {
	URL string
	Key string // the armoured public key

	http   *httptest.Server
	signer *openpgp.Entity

	mu        sync.Mutex
	files     map[string][]byte
	downloads int
}

type object map[string]any

// Start serves on a free loopback port until Close.
func Start() *Server {
	s := &Server{files: map[string][]byte{}}
	s.signer = must(openpgp.NewEntity("lab", "", "", &packet.Config{Algorithm: packet.PubKeyAlgoEdDSA}))
	var key strings.Builder
	armoured := must(armor.Encode(&key, openpgp.PublicKeyType, nil))
	check(s.signer.Serialize(armoured))
	check(armoured.Close())
	s.http = httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL, s.Key = s.http.URL, key.String()
	return s
}

// Close stops the server.
func (s *Server) Close() { s.http.Close() }

// Publish releases a product whose executable has this content, and returns the
// path of its archive.
func (s *Server) Publish(product, version string, executable []byte) string {
	dir := "/" + product + "/" + version + "/"
	name := fmt.Sprintf("%s_%s_%s_%s.zip", product, version, runtime.GOOS, runtime.GOARCH)
	sums := product + "_" + version + "_SHA256SUMS"

	var archive, signature bytes.Buffer
	zipped := zip.NewWriter(&archive)
	header := &zip.FileHeader{Name: product}
	header.SetMode(0o755)
	must(must(zipped.CreateHeader(header)).Write(executable))
	check(zipped.Close())
	checksums := fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(archive.Bytes()), name)
	check(openpgp.DetachSign(&signature, s.signer, bytes.NewReader(checksums), nil))

	s.Put(dir+name, archive.Bytes())
	s.Put(dir+sums, checksums)
	s.Put(dir+sums+".sig", signature.Bytes())
	s.Put(dir+"index.json", must(json.Marshal(object{
		"name": product, "version": version, "shasums": sums, "shasums_signature": sums + ".sig",
		"builds": []object{{"os": runtime.GOOS, "arch": runtime.GOARCH, "filename": name, "url": s.URL + dir + name}},
	})))
	return dir + name
}

// PublishProvider releases a provider in the registry that [Server.CLIConfig] names.
func (s *Server) PublishProvider(namespace, name, version string, executable []byte) {
	product := "terraform-provider-" + name
	archive := s.Publish(product, version, executable)
	sums := fmt.Sprintf("%s/%s/%s/%[2]s_%[3]s_SHA256SUMS", s.URL, product, version)
	base := "/providers/" + namespace + "/" + name + "/"
	s.Put(base+"versions", must(json.Marshal(object{"versions": []object{{"version": version}}})))
	s.Put(base+version+"/download/"+runtime.GOOS+"/"+runtime.GOARCH, must(json.Marshal(object{
		"os": runtime.GOOS, "arch": runtime.GOARCH, "filename": archive[strings.LastIndex(archive, "/")+1:],
		"download_url": s.URL + archive, "shasum": fmt.Sprintf("%x", sha256.Sum256(s.file(archive))),
		"shasums_url": sums, "shasums_signature_url": sums + ".sig",
		"signing_keys": object{"gpg_public_keys": []object{{"ascii_armor": s.Key}}},
	})))
}

// CLIConfig returns a Terraform CLI configuration that uses this server instead of a registry.
func (s *Server) CLIConfig(registry string) string {
	return fmt.Sprintf("host %q {\n  services = { \"providers.v1\" = %q }\n}\n", registry, s.URL+"/providers/")
}

// Put serves this content at the path, in place of whatever was there.
func (s *Server) Put(path string, content []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files[path] = content
}

// Downloads counts the archives served.
func (s *Server) Downloads() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.downloads
}

func (s *Server) file(path string) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.files[path]
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	content := s.file(r.URL.Path)
	if content == nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	if strings.HasSuffix(r.URL.Path, ".zip") {
		w.Header().Set("Content-Type", "application/zip")
		s.mu.Lock()
		s.downloads++
		s.mu.Unlock()
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(content)))
	_, _ = w.Write(content)
}

// check and must are for work in memory, which should never fail.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[V any](value V, err error) V {
	check(err)
	return value
}
