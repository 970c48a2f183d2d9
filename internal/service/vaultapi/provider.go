package vaultapi

import (
	"cmp"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/vault/api"
	"golang.org/x/net/http/httpproxy"

	"tfrepair/internal/attr"
)

const (
	defaultTimeout = time.Minute
	defaultRetries = 2
	mostRetries    = 5 // even if max_retries is higher, so that a diagnosis ends
)

// connectionSettings decide which server is reached, and how.
var connectionSettings = []string{
	"address", "namespace", "ca_cert_file", "ca_cert_dir", "skip_tls_verify", "tls_server_name", "client_auth",
	"headers",
}

// A provider is a provider block, or a block nested in one, with the
// environment that supplies its defaults.
type provider struct {
	settings attr.Value
	getenv   func(string) string
}

// block returns the nested block of that name, and whether there is one.
func (p provider) block(name string) (provider, bool) {
	return provider{p.settings.Get(name, "0"), p.getenv}, !p.settings.Get(name).IsEmpty()
}

func (p provider) text(name, variable string) string {
	return cmp.Or(p.settings.Get(name).Text(), p.getenv(variable))
}

func (p provider) flag(name, variable string, fallback bool) bool {
	if set, err := strconv.ParseBool(p.text(name, variable)); err == nil {
		return set
	}
	return fallback
}

// file returns a setting that names a file, as seen from the provider's directory.
func (p provider) file(name, variable string) string { return p.resolve(p.text(name, variable)) }

func (p provider) resolve(file string) string {
	if file == "" || filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(p.getenv("PWD"), file)
}

// client builds a client that has no token yet.
func (p provider) client() (*Client, error) {
	c := &Client{timeout: defaultTimeout, retries: defaultRetries}
	for _, name := range connectionSettings {
		if p.settings.Get(name).HasUnknown() {
			return nil, c.unknown(name)
		}
	}
	// An agent's address overrides even the provider block's.
	address := cmp.Or(p.getenv(api.EnvVaultAgentAddr), p.text("address", api.EnvVaultAddress))
	if address == "" {
		return nil, c.failure(ErrBadSetting, "the provider has no address, and VAULT_ADDR is not set")
	}
	c.address = canonicalAddress(address)
	if c.address == "" {
		return nil, c.failure(ErrBadSetting, "the provider's address is not an http, https or unix URL")
	}
	if err := p.configure(c, address); err != nil {
		return nil, c.failure(ErrBadSetting, err.Error())
	}
	return c, nil
}

func (c *Client) unknown(setting string) *Error {
	return c.failure(ErrUnknownSetting, fmt.Sprintf("the provider's %s is known only after apply", setting))
}

func (p provider) configure(c *Client, address string) error {
	if n, err := strconv.Atoi(p.text("max_retries", api.EnvVaultMaxRetries)); err == nil {
		c.retries = min(n, mostRetries)
	}
	if text := p.getenv(api.EnvVaultClientTimeout); text != "" {
		if _, err := strconv.Atoi(text); err == nil {
			text += "s"
		}
		timeout, err := time.ParseDuration(text)
		if err != nil || timeout < 0 {
			return fmt.Errorf("%s is %q, which is not a duration", api.EnvVaultClientTimeout, text)
		}
		c.timeout = cmp.Or(timeout, defaultTimeout)
	}

	// Not api.DefaultConfig, which reads the process's environment. Retries
	// are left to send, which knows what is safe to repeat. As for the provider,
	// the library follows one redirect from a standby, and no redirect from HTTPS to HTTP.
	config := &api.Config{Address: address, HttpClient: p.httpClient()}
	if err := config.ConfigureTLS(p.tlsSettings()); err != nil {
		return fmt.Errorf("loading the provider's TLS files: %w", err)
	}
	headers, err := p.headers()
	if err != nil {
		return err
	}
	c.api, err = api.NewClient(config)
	if err != nil {
		return err
	}
	// NewClient has taken these three from the process's environment.
	c.api.ClearToken()
	c.api.SetHeaders(headers)
	c.api.SetWrappingLookupFunc(func(string, string) string { return "" })
	c.ambientNamespace = CleanPath(p.getenv(api.EnvVaultNamespace))
	c.api = c.api.WithNamespace(CleanPath(p.text("namespace", api.EnvVaultNamespace)))
	return nil
}

func (p provider) httpClient() *http.Client {
	either := func(name string) string { return cmp.Or(p.getenv(name), p.getenv(strings.ToLower(name))) }
	general := httpproxy.Config{
		HTTPProxy: either("HTTP_PROXY"), HTTPSProxy: either("HTTPS_PROXY"), NoProxy: either("NO_PROXY"),
	}
	proxyFor := general.ProxyFunc()
	if own := cmp.Or(p.getenv(api.EnvVaultProxyAddr), p.getenv(api.EnvHTTPProxy)); own != "" {
		proxyFor = func(*url.URL) (*url.URL, error) { return url.Parse(own) }
	}
	const connectTimeout = 10 * time.Second
	dialer := net.Dialer{Timeout: connectTimeout}
	return &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			Proxy:               func(r *http.Request) (*url.URL, error) { return proxyFor(r.URL) },
			DialContext:         dialer.DialContext,
			TLSClientConfig:     &tls.Config{MinVersion: tls.VersionTLS12},
			TLSHandshakeTimeout: connectTimeout,
			ForceAttemptHTTP2:   true,
			MaxIdleConnsPerHost: 16,
			IdleConnTimeout:     time.Minute,
		},
	}
}

func (p provider) tlsSettings() *api.TLSConfig {
	identity, ok := p.block("auth_login_cert")
	if !ok {
		identity, _ = p.block("client_auth")
	}
	return &api.TLSConfig{
		CACert:        p.file("ca_cert_file", api.EnvVaultCACert),
		CAPath:        p.file("ca_cert_dir", api.EnvVaultCAPath),
		CACertBytes:   []byte(p.getenv(api.EnvVaultCACertBytes)),
		ClientCert:    identity.file("cert_file", api.EnvVaultClientCert),
		ClientKey:     identity.file("key_file", api.EnvVaultClientKey),
		TLSServerName: p.text("tls_server_name", api.EnvVaultTLSServerName),
		// Either the argument or the variable turns verification off, and the other cannot turn it on again.
		Insecure: p.settings.Get("skip_tls_verify").True() || p.flag("", api.EnvVaultSkipVerify, false),
	}
}

func (p provider) headers() (http.Header, error) {
	headers := http.Header{api.RequestHeaderName: {"true"}}
	if text := p.getenv(api.EnvVaultHeaders); text != "" {
		extra, err := attr.Parse([]byte(text))
		if err != nil {
			return nil, fmt.Errorf("%s is not a JSON object", api.EnvVaultHeaders)
		}
		for _, name := range extra.Keys() {
			headers.Add(name, extra.Get(name).Text())
		}
	}
	for _, header := range p.settings.Get("headers").Items() {
		headers.Add(header.Get("name").Text(), header.Get("value").Text())
	}
	return headers, nil
}

// canonicalAddress spells a server's URL in one way, without any password in
// it. It returns "" if the address is not a server's URL.
func canonicalAddress(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	if u.Scheme == "unix" {
		return address
	}
	defaultPort, ok := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	if !ok || u.Host == "" {
		return ""
	}
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort) + strings.TrimRight(u.Path, "/")
}
