package kubeapi

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"tfrepair/internal/attr"
	"tfrepair/internal/service/httpapi"
)

// A Cluster is a client of the cluster that a provider reaches. It only reads, and caches nothing.
type Cluster struct {
	server
	plugin     *plugin
	token      string
	helmDriver attr.Value
}

// Metadata is all that is read of most objects. An annotation may hold a copy of a Secret's data, so
// annotations are never shown.
type Metadata struct {
	Name, GenerateName                   string
	UID, ResourceVersion                 string
	CreationTimestamp, DeletionTimestamp time.Time
	Labels, Annotations                  map[string]string
	Finalizers                           []string
	OwnerReferences                      []OwnerReference
	ManagedFields                        []FieldManager
}

// An OwnerReference names an object with which this one is deleted.
type OwnerReference struct {
	Kind, Name string
	Controller bool
}

// IsDeleting reports whether the object's deletion has been asked for, and has not ended.
func (m Metadata) IsDeleting() bool { return !m.DeletionTimestamp.IsZero() }

// Server returns the cluster's address.
func (c *Cluster) Server() string { return c.url }

// Secrets returns the tokens of the login, for masking.
func (c *Cluster) Secrets() []string {
	if c.plugin != nil {
		return c.plugin.tokens()
	}
	return []string{c.token}
}

// CheckLogin reads an endpoint that a cluster allows for every authenticated user, and for nobody else.
func (c *Cluster) CheckLogin(ctx context.Context) error {
	_, err := c.client.Do(ctx, httpapi.Request{URL: c.url + "/api"})
	return err
}

// RefusesLogin reports whether an error means that the cluster did not authenticate the caller.
func RefusesLogin(err error) bool {
	return httpapi.HasStatus(err, http.StatusUnauthorized) ||
		httpapi.HasStatus(err, http.StatusForbidden) && strings.Contains(err.Error(), `"system:anonymous"`)
}

// IsForbidden reports whether an error means that the login works, and lacks a permission.
func IsForbidden(err error) bool {
	return httpapi.HasStatus(err, http.StatusForbidden) && !RefusesLogin(err)
}

func accept(kind string) http.Header {
	return http.Header{"Accept": {"application/json;as=" + kind + ";g=meta.k8s.io;v=v1,application/json"}}
}

type object struct{ Metadata Metadata }

// List returns, in one call, the objects of a namespace that have the labels, or all objects if labels is "".
func (c *Cluster) List(ctx context.Context, r Resource, namespace, labels string) ([]Metadata, error) {
	request := httpapi.Request{URL: c.url + r.path(namespace), Header: accept("PartialObjectMetadataList")}
	if labels != "" {
		request.URL += "?" + url.Values{"labelSelector": {labels}}.Encode()
	}
	list, err := httpapi.JSON[struct{ Items []object }](ctx, c.client, request)
	all := make([]Metadata, len(list.Items))
	for i, item := range list.Items {
		all[i] = item.Metadata
	}
	return all, err
}

// Get returns nil if there is no such object.
func (c *Cluster) Get(ctx context.Context, r Resource, namespace, name string) (*Metadata, error) {
	found, err := get[object](ctx, c.server, httpapi.Request{
		URL: c.url + r.pathOf(namespace, name), Header: accept("PartialObjectMetadata"),
	})
	if found == nil {
		return nil, err
	}
	return &found.Metadata, err
}
