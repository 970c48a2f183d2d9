// Package kubeapi reads the Secrets and the Leases of a kubernetes backend. It
// takes only the login from client-go, whose clients are costly to build and to start.
package kubeapi

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"k8s.io/client-go/rest"

	"tfrepair/internal/service/httpapi"
)

// A Namespace is a client of the backend's namespace. It only reads.
type Namespace struct {
	client       httpapi.Client
	server, name string
}

// A Secret holds a state, or one part of it.
type Secret struct {
	Metadata struct {
		Name   string
		Labels map[string]string
	}
	Data map[string][]byte
}

// A Lease is held while it has a holder.
type Lease struct {
	Metadata struct{ Annotations map[string]string }
	Spec     struct{ HolderIdentity *string }
}

// Connect logs in as the backend does.
func Connect(s httpapi.Settings) (*Namespace, error) {
	config, err := backendConfig(s)
	if err != nil {
		return nil, httpapi.LoginFailed("kubernetes", err)
	}
	server, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return nil, httpapi.LoginFailed("kubernetes", err)
	}
	transport, err := rest.TransportFor(config)
	if err != nil {
		return nil, httpapi.LoginFailed("kubernetes", err)
	}
	client := httpapi.WithoutRedirects(transport)
	client.Timeout = time.Minute // the library's transport waits for an answer for ever
	return &Namespace{
		client: httpapi.Client{HTTP: client}, server: strings.TrimSuffix(server.String(), "/"),
		name: cmp.Or(s.Text("namespace", "KUBE_NAMESPACE"), "default"),
	}, nil
}

func (n *Namespace) request(group, path, needs string) httpapi.Request {
	return httpapi.Request{URL: n.server + group + "/namespaces/" + url.PathEscape(n.name) + "/" + path, Needs: needs}
}

// Secrets lists those with all the labels, each given as NAME=VALUE.
func (n *Namespace) Secrets(ctx context.Context, labels []string) ([]Secret, error) {
	query := url.Values{"labelSelector": {strings.Join(labels, ",")}}
	request := n.request("/api/v1", "secrets?"+query.Encode(), "list secrets")
	list, err := httpapi.JSON[struct{ Items []Secret }](ctx, n.client, request)
	return list.Items, err
}

// Secret returns nil if there is none of that name.
func (n *Namespace) Secret(ctx context.Context, name string) (*Secret, error) {
	return get[Secret](ctx, n, n.request("/api/v1", "secrets/"+url.PathEscape(name), "get secrets"))
}

// Lease returns nil if there is none of that name.
func (n *Namespace) Lease(ctx context.Context, name string) (*Lease, error) {
	return get[Lease](ctx, n, n.request("/apis/coordination.k8s.io/v1", "leases/"+url.PathEscape(name), "get leases"))
}

func get[T any](ctx context.Context, n *Namespace, request httpapi.Request) (*T, error) {
	object, err := httpapi.JSON[*T](ctx, n.client, request)
	if httpapi.HasStatus(err, http.StatusNotFound) {
		return nil, nil
	}
	return object, err
}
