// Package gitlabapi reads a state that GitLab serves to the http backend.
package gitlabapi

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"tfrepair/internal/service/httpapi"
)

const readState = "read_terraform_state"

var stateAddress = regexp.MustCompile(`^(https?://[^?#]+)/api/v4/projects/([^/?#]+)/terraform/state/([^/?#]+)$`)

func address(s httpapi.Settings) string { return s.Text("address", "TF_HTTP_ADDRESS") }

// Serves reports whether an http backend's address is a GitLab address.
func Serves(s httpapi.Settings) bool { return stateAddress.MatchString(address(s)) }

// A State is a client of one state. It only reads.
type State struct {
	client                     *http.Client
	header                     http.Header // OpenTofu's headers
	url, server, project, name string
	username, password         string
}

// Connect logs in as the backend does. Call it only if Serves returns true.
func Connect(s httpapi.Settings) (*State, error) {
	config, err := tlsConfig(s)
	if err != nil {
		return nil, httpapi.LoginFailed("http", err)
	}
	parsed, err := url.Parse(address(s))
	if err != nil {
		return nil, httpapi.LoginFailed("http", errors.New("the address is not valid"))
	}
	state := &State{
		client: s.HTTPClient(func(t *http.Transport) { t.TLSClientConfig = config }), header: http.Header{},
		username: s.Text("username", "TF_HTTP_USERNAME"), password: s.Text("password", "TF_HTTP_PASSWORD"),
	}
	if state.username == "" {
		state.username = parsed.User.Username()
		state.password, _ = parsed.User.Password()
	}
	parsed.User = nil
	parts := stateAddress.FindStringSubmatch(parsed.String())
	state.url, state.server = parts[0], parts[1]
	state.project, _ = url.PathUnescape(parts[2]) // Parse has checked the escapes
	state.name, _ = url.PathUnescape(parts[3])
	for _, name := range s.Block.Get("headers").Keys() {
		state.header.Set(name, s.Block.Get("headers", name).Text())
	}
	return state, nil
}

func tlsConfig(s httpapi.Settings) (*tls.Config, error) {
	config := &tls.Config{InsecureSkipVerify: s.Block.Get("skip_cert_verification").True()}
	if authority := s.Text("client_ca_certificate_pem", "TF_HTTP_CLIENT_CA_CERTIFICATE_PEM"); authority != "" {
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM([]byte(authority)) {
			return nil, errors.New("client_ca_certificate_pem contains no certificate")
		}
	}
	certificate := s.Text("client_certificate_pem", "TF_HTTP_CLIENT_CERTIFICATE_PEM")
	if certificate == "" {
		return config, nil
	}
	key := s.Text("client_private_key_pem", "TF_HTTP_CLIENT_PRIVATE_KEY_PEM")
	pair, err := tls.X509KeyPair([]byte(certificate), []byte(key))
	config.Certificates = []tls.Certificate{pair}
	return config, err
}

// Host is the server's name, as the glab command takes it.
func (s *State) Host() string {
	_, host, _ := strings.Cut(s.server, "://")
	return host
}

// Current returns the state that is served now, or nothing if there is none or it was deleted.
func (s *State) Current(ctx context.Context) ([]byte, error) {
	content, err := s.get(ctx, s.url)
	if httpapi.HasStatus(err, http.StatusNotFound, http.StatusUnprocessableEntity) {
		return nil, nil
	}
	return content, err
}

// Version returns the version with that serial.
func (s *State) Version(ctx context.Context, serial uint64) ([]byte, error) {
	return s.get(ctx, s.url+"/versions/"+strconv.FormatUint(serial, 10))
}

func (s *State) get(ctx context.Context, address string) ([]byte, error) {
	client := httpapi.Client{HTTP: s.client, Sign: func(request *http.Request) error {
		if s.username != "" {
			request.SetBasicAuth(s.username, s.password)
		}
		return nil
	}}
	answer, err := client.Do(ctx, httpapi.Request{URL: address, Header: s.header, Needs: readState})
	return answer.Body, err
}
