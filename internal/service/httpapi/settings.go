package httpapi

import (
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"

	"tfrepair/internal/attr"
	"tfrepair/internal/disk"
	"tfrepair/internal/refusal"
)

// ErrLogin means that tfrepair cannot log in as the engine would. It then tries no other identity.
const ErrLogin refusal.Reason = "tfrepair cannot log in as the backend does"

// LoginFailed returns an ErrLogin with its cause.
func LoginFailed(backend string, cause error) error {
	return ErrLogin.About(backend, "tfrepair cannot log in as the %s backend does: %w", backend, cause)
}

// Settings are a backend's block, and the run of the engine that reads it.
type Settings struct {
	Block    attr.Value
	Dir      string // the root module, where relative paths start
	Getenv   func(string) string
	Environ  []string // for a helper program that the login starts
	OpenTofu bool
	// Transport, if it is set, carries every request in place of the network.
	Transport http.RoundTripper
}

// Text returns a setting, or else the first of the variables that is set.
func (s Settings) Text(name string, variables ...string) string {
	text := s.Block.Get(name).Text()
	for i := 0; text == "" && i < len(variables); i++ {
		text = s.Getenv(variables[i])
	}
	return text
}

// Flag returns a boolean setting, or else the variable, or else the default.
func (s Settings) Flag(name, variable string, fallback bool) bool {
	if value := s.Block.Get(name); !value.IsNull() {
		return value.True()
	}
	if value, err := strconv.ParseBool(s.Getenv(variable)); err == nil {
		return value
	}
	return fallback
}

// Path returns the file that the engine would open for a name, which may start with "~".
func (s Settings) Path(name string) string {
	if rest, inHome := strings.CutPrefix(name, "~"); inHome {
		home := s.Getenv("HOME")
		if home == "" {
			home = s.Getenv("USERPROFILE")
		}
		return filepath.Join(home, rest)
	}
	return disk.Resolve(s.Dir, name)
}

// RequireOwn is for variables that a library reads from tfrepair's own environment. If the root has other
// values, the library would log in as another identity, so RequireOwn returns an error.
func (s Settings) RequireOwn(variables ...string) error {
	for _, name := range variables {
		if s.Getenv(name) != os.Getenv(name) {
			return ErrLogin.About(name, "%s has another value for this root module than for tfrepair; export the "+
				"same value for tfrepair", name)
		}
	}
	return nil
}

// Proxy chooses a request's proxy by the root's environment.
func (s Settings) Proxy(request *http.Request) (*url.URL, error) {
	config := httpproxy.Config{
		HTTPProxy: s.Text("", "HTTP_PROXY", "http_proxy"), HTTPSProxy: s.Text("", "HTTPS_PROXY", "https_proxy"),
		NoProxy: s.Text("", "NO_PROXY", "no_proxy"),
	}
	return config.ProxyFunc()(request.URL)
}

// HTTPClient returns a client that gives up on a silent server. It follows no
// redirect, since a login goes only to the address that the settings name.
func (s Settings) HTTPClient(adjust ...func(*http.Transport)) *http.Client {
	if s.Transport != nil {
		return WithoutRedirects(s.Transport)
	}
	const toConnect, toAnswer = 10 * time.Second, 30 * time.Second
	transport := &http.Transport{
		Proxy: s.Proxy, DialContext: (&net.Dialer{Timeout: toConnect}).DialContext,
		TLSHandshakeTimeout: toConnect, ResponseHeaderTimeout: toAnswer, IdleConnTimeout: toAnswer,
	}
	for _, change := range adjust {
		change(transport)
	}
	return WithoutRedirects(transport)
}

// WithoutRedirects returns a client that hands a redirect back as the answer.
func WithoutRedirects(transport http.RoundTripper) *http.Client {
	return &http.Client{
		Transport: transport, Timeout: 5 * time.Minute,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}
