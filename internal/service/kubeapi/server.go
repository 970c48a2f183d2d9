// Package kubeapi talks to a Kubernetes API server, as the kubernetes backend or as the
// kubernetes and helm providers would. It takes only the login from client-go, whose
// clients are costly to build and to start.
package kubeapi

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"k8s.io/client-go/rest"

	"tfrepair/internal/service/httpapi"
)

// A server is an API server, with one login.
type server struct {
	client httpapi.Client
	url    string
}

// open sends no request, but runs the login's exec plugin if it has one.
func open(ctx context.Context, config *rest.Config, s httpapi.Settings) (server, *plugin, error) {
	switch {
	case config.Host == "":
		// The library would fall back on localhost.
		return server{}, nil, ErrUnconfigured
	case config.AuthProvider != nil:
		// An auth provider would write the tokens that it renews into the user's kubeconfig.
		return server{}, nil, fmt.Errorf("the auth-provider %q is not supported; use an exec plugin",
			config.AuthProvider.Name)
	case config.Proxy == nil:
		config.Proxy = s.Proxy
	}
	login, err := takePlugin(ctx, config, s)
	if err != nil {
		return server{}, nil, err
	}
	address, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return server{}, nil, err
	}
	if address.User != nil {
		return server{}, nil, errors.New("the cluster's address contains a user name, which is not supported")
	}
	transport, err := rest.TransportFor(config)
	if err != nil {
		return server{}, nil, err
	}
	client := httpapi.Client{HTTP: httpapi.WithoutRedirects(transport)}
	client.HTTP.Timeout = time.Minute // the library's transport waits for an answer for ever
	if login != nil {
		client.Sign = login.sign
	}
	return server{client, strings.TrimSuffix(address.String(), "/")}, login, nil
}

// get returns nil if the server has no such thing.
func get[T any](ctx context.Context, s server, request httpapi.Request) (*T, error) {
	object, err := httpapi.JSON[*T](ctx, s.client, request)
	if httpapi.HasStatus(err, http.StatusNotFound) {
		return nil, nil
	}
	return object, err
}
