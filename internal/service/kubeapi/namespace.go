package kubeapi

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"tfrepair/internal/service/httpapi"
)

// A Namespace is a client of the backend's namespace. It only reads.
type Namespace struct {
	server
	name string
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
func Connect(ctx context.Context, s httpapi.Settings) (*Namespace, error) {
	config, err := backendConfig(s)
	if err != nil {
		return nil, httpapi.LoginFailed("kubernetes", err)
	}
	server, _, err := open(ctx, config, s)
	if err != nil {
		return nil, httpapi.LoginFailed("kubernetes", err)
	}
	return &Namespace{server, cmp.Or(s.Text("namespace", "KUBE_NAMESPACE"), "default")}, nil
}

func (n *Namespace) request(group, path, needs string) httpapi.Request {
	return httpapi.Request{URL: n.url + group + "/namespaces/" + url.PathEscape(n.name) + "/" + path, Needs: needs}
}

// Secrets lists the Secrets that have all the labels, each given as NAME=VALUE.
func (n *Namespace) Secrets(ctx context.Context, labels []string) ([]Secret, error) {
	query := url.Values{"labelSelector": {strings.Join(labels, ",")}}
	request := n.request("/api/v1", "secrets?"+query.Encode(), "list secrets")
	list, err := httpapi.JSON[struct{ Items []Secret }](ctx, n.client, request)
	return list.Items, err
}

// Secret returns nil if there is none of that name.
func (n *Namespace) Secret(ctx context.Context, name string) (*Secret, error) {
	return get[Secret](ctx, n.server, n.request("/api/v1", "secrets/"+url.PathEscape(name), "get secrets"))
}

// Lease returns nil if there is none of that name.
func (n *Namespace) Lease(ctx context.Context, name string) (*Lease, error) {
	request := n.request("/apis/coordination.k8s.io/v1", "leases/"+url.PathEscape(name), "get leases")
	return get[Lease](ctx, n.server, request)
}
