// Package vaultapi reaches a Vault server as the Terraform provider would. A
// Client only reads; everything that changes the server is on Writer.
package vaultapi

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/vault/api"

	"tfrepair/internal/attr"
)

// A Client reads from one Vault server under one identity. It is safe for
// concurrent use and caches nothing: a rule that is run again just before
// a write must see the server as it is then.
type Client struct {
	api     *api.Client
	address string
	timeout time.Duration
	retries int
	secrets []string

	// ambientNamespace is VAULT_NAMESPACE, the only namespace that the provider's client has until it has a
	// token. tokenNamespace is that token's namespace.
	ambientNamespace, tokenNamespace string
	// namespacesFromRoot is set if a resource's namespace does not start at the client's.
	namespacesFromRoot bool
}

// Connect logs in as a vault provider with these settings would, and checks
// that the token works. The settings are the provider block's arguments by
// name, with nested blocks as lists of objects. getenv gives the provider's
// environment; relative file names are resolved against its PWD.
//
// Every failure is an *Error, or the context's.
func Connect(ctx context.Context, settings attr.Value, getenv func(string) string) (*Client, error) {
	p := provider{settings, getenv}
	c, err := p.client()
	if err != nil {
		return nil, err
	}
	token, err := c.obtainToken(ctx, p)
	if err != nil {
		return nil, err
	}
	c.secrets = append(c.secrets, token)
	c.api.SetToken(token)

	// The provider logs in late, so a plan can pass with an invalid token.
	self, err := c.LookupSelf(ctx)
	if err != nil {
		return nil, err
	}
	c.tokenNamespace = CleanPath(self.namespace)
	if c.Namespace() == "" && p.flag("set_namespace_from_token", "VAULT_SET_NAMESPACE_FROM_TOKEN", true) {
		c = c.inNamespace(self.namespace)
	}
	return c, nil
}

// Address returns the server's URL in a form that is safe to show and compare.
func (c *Client) Address() string { return c.address }

// Namespace returns the namespace that requests go to; the root's is "".
func (c *Client) Namespace() string { return CleanPath(c.api.Namespace()) }

// In returns a client for a namespace below this client's, which is how a
// resource's namespace argument is meant.
func (c *Client) In(namespace string) *Client {
	if c.namespacesFromRoot && namespace != "" {
		return c.inNamespace(namespace)
	}
	return c.inNamespace(path.Join(c.Namespace(), namespace))
}

// AsProvider returns a client that behaves like a release of the provider. A nil release means the newest.
// Until 5.11, set_namespace_from_token = false did not keep the provider out of its token's namespace. Until
// 5.2, that setting also made a resource's namespace relative to the root namespace.
func (c *Client) AsProvider(release *version.Version) *Client {
	before := func(fixed string) bool {
		return release != nil && release.LessThan(version.Must(version.NewVersion(fixed)))
	}
	if c.Namespace() != "" || !before("5.11.0") {
		return c
	}
	older := c.inNamespace(c.tokenNamespace)
	older.namespacesFromRoot = before("5.2.0")
	return older
}

func (c *Client) inNamespace(namespace string) *Client {
	moved := *c
	moved.api = c.api.WithNamespace(CleanPath(namespace))
	return &moved
}

// Secrets returns the credentials that the client holds, for masking.
func (c *Client) Secrets() []string { return slices.Clone(c.secrets) }

// Read returns the data at path, or null if Vault says that there is none.
// Some of Vault's GET endpoints rotate keys, so path must be of a known kind.
func (c *Client) Read(ctx context.Context, path string) (attr.Value, error) {
	body, err := c.send(ctx, request{verb: read, path: path})
	if isAbsent(err) {
		return attr.Value{}, nil
	}
	return body.Get("data"), err
}

// List returns the keys directly under path. A folder's key ends in a slash.
func (c *Client) List(ctx context.Context, path string) ([]string, error) {
	data, err := c.list(ctx, path)
	return data.Get("keys").Texts(), err
}

// ListDetails returns an object with what Vault says about each key under path, where it says anything.
func (c *Client) ListDetails(ctx context.Context, path string) (attr.Value, error) {
	data, err := c.list(ctx, path)
	return data.Get("key_info"), err
}

func (c *Client) list(ctx context.Context, path string) (attr.Value, error) {
	body, err := c.send(ctx, request{verb: list, path: path})
	if isAbsent(err) {
		return attr.Value{}, nil
	}
	return body.Get("data"), err
}

// Parameters returns the names that the endpoint at path accepts in a write.
func (c *Client) Parameters(ctx context.Context, path string) ([]string, error) {
	body, err := c.send(ctx, request{verb: describe, path: path})
	if err != nil {
		return nil, err
	}
	doc := body.Get("openapi")
	for _, endpoint := range doc.Get("paths").Keys() {
		schema := doc.Get("paths", endpoint, "post", "requestBody", "content", "application/json", "schema")
		if ref, ok := strings.CutPrefix(schema.Get("$ref").Text(), "#/"); ok {
			schema = doc.Get(strings.Split(ref, "/")...)
		}
		if names := schema.Get("properties").Keys(); len(names) > 0 {
			return names, nil
		}
	}
	return nil, c.failure(nil, fmt.Sprintf("%s does not describe its parameters", path))
}
