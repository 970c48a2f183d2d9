package cliconfig

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/sumdb/dirhash"

	"tfrepair/internal/disk"
	"tfrepair/internal/terraform/addrs"
)

// A Kind is the name of a block in provider_installation.
type Kind string

// The kinds that `providers lock` can fetch from. OpenTofu has others.
const (
	Direct           Kind = "direct"
	FilesystemMirror Kind = "filesystem_mirror"
	NetworkMirror    Kind = "network_mirror"
)

// A Method is one place that init may take providers from.
type Method struct {
	Kind Kind
	// Location is a mirror's absolute path, or its URL, which may contain a password.
	Location string

	include, exclude []string
}

// ShownLocation returns Location without a user name and password.
func (m Method) ShownLocation() string {
	address, err := url.Parse(m.Location)
	if m.Kind != NetworkMirror || err != nil {
		return m.Location
	}
	address.User = nil
	return address.String()
}

// Password returns the password in a mirror's URL, or "".
func (m Method) Password() string {
	address, err := url.Parse(m.Location)
	if err != nil {
		return ""
	}
	password, _ := address.User.Password()
	return password
}

// String describes the method for use in a sentence.
func (m Method) String() string {
	switch m.Kind {
	case Direct:
		return "the provider's registry"
	case FilesystemMirror, NetworkMirror:
		return "the mirror " + m.ShownLocation()
	}
	return "the " + string(m.Kind)
}

// A Source is where init installs one provider package from.
type Source struct {
	Method
	// Path is the package, if it is on this machine: a directory or a zip file.
	Path string
}

// Source returns the first place that may have a provider's version for a platform such as linux_amd64.
func (r Run) Source(methods []Method, provider addrs.Provider, version, platform string) (Source, bool) {
	matches := func(pattern string) bool { return r.matches(pattern, provider) }
	for _, method := range methods {
		if slices.ContainsFunc(method.exclude, matches) ||
			len(method.include) > 0 && !slices.ContainsFunc(method.include, matches) {
			continue
		}
		if method.Kind != FilesystemMirror {
			return Source{Method: method}, true
		}
		dir := filepath.Join(method.Location, provider.Hostname.ForDisplay(), provider.Namespace, provider.Type)
		packed := fmt.Sprintf("terraform-provider-%s_%s_%s.zip", provider.Type, version, platform)
		for _, path := range []string{filepath.Join(dir, version, platform), filepath.Join(dir, packed)} {
			if disk.Exists(path) {
				return Source{method, path}, true
			}
		}
	}
	return Source{}, false
}

// matches tests a pattern such as example.com/*/*. A pattern without a host means the engine's default registry.
func (r Run) matches(pattern string, provider addrs.Provider) bool {
	parts := strings.Split(pattern, "/")
	if len(parts) == 2 {
		parts = slices.Insert(parts, 0, addrs.ParseProvider("any/any", r.OpenTofu).Hostname.ForDisplay())
	}
	return slices.EqualFunc(parts, []string{provider.Hostname.ForDisplay(), provider.Namespace, provider.Type},
		func(part, name string) bool { return part == "*" || strings.EqualFold(part, name) })
}

// Packed reports whether the package is a zip file, which a zh: hash can verify.
func (s Source) Packed() bool { return s.Path == "" || filepath.Ext(s.Path) == ".zip" }

// Hashes returns the hashes that a lock file would record for the package at Path. An unpacked package has no zh: hash.
func (s Source) Hashes() (h1, zh string, err error) {
	path, err := filepath.EvalSymlinks(s.Path)
	if err != nil {
		return "", "", err
	}
	if !s.Packed() {
		h1, err = dirhash.HashDir(path, "", dirhash.Hash1)
		return h1, "", err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", "", err
	}
	defer file.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return "", "", err
	}
	h1, err = dirhash.HashZip(path, dirhash.Hash1)
	return h1, fmt.Sprintf("zh:%x", sum.Sum(nil)), err
}
