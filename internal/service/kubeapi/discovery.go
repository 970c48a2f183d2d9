package kubeapi

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"tfrepair/internal/service/httpapi"
)

// A Resource is a kind, as the server serves it.
type Resource struct {
	APIVersion string `json:"-"`
	Kind       string
	Name       string // the plural, as in a path
	Namespaced bool
	Verbs      []string
}

// Resources lists the kinds of one API version, such as apps/v1. A custom API version that is not served has no kinds.
func (c *Cluster) Resources(ctx context.Context, apiVersion string) ([]Resource, error) {
	list, err := get[struct{ Resources []Resource }](ctx, c.server, httpapi.Request{URL: c.url + apiPath(apiVersion)})
	switch {
	case err != nil:
		return nil, err
	case (list == nil || len(list.Resources) == 0) && kindsByVersion[apiVersion] != "":
		// Every cluster serves this version, so the answer does not show that an object is absent.
		return nil, fmt.Errorf("the server at %s does not serve the Kubernetes API %s", c.url, apiVersion)
	case list == nil:
		return nil, nil
	}
	var resources []Resource
	for _, r := range list.Resources {
		if isSubresource := strings.Contains(r.Name, "/"); !isSubresource {
			r.APIVersion = apiVersion
			resources = append(resources, r)
		}
	}
	return resources, nil
}

// apiVersions lists the preferred version of each API group.
func (c *Cluster) apiVersions(ctx context.Context) ([]string, error) {
	type group struct{ PreferredVersion struct{ GroupVersion string } }
	list, err := httpapi.JSON[struct{ Groups []group }](ctx, c.client, httpapi.Request{URL: c.url + "/apis"})
	versions := []string{"v1"}
	for _, g := range list.Groups {
		versions = append(versions, g.PreferredVersion.GroupVersion)
	}
	return versions, err
}

func apiPath(apiVersion string) string {
	if group, version, ok := strings.Cut(apiVersion, "/"); ok {
		return "/apis/" + url.PathEscape(group) + "/" + url.PathEscape(version)
	}
	return "/api/" + url.PathEscape(apiVersion)
}

func (r Resource) path(namespace string) string {
	if r.Namespaced {
		return apiPath(r.APIVersion) + "/namespaces/" + url.PathEscape(namespace) + "/" + r.Name
	}
	return apiPath(r.APIVersion) + "/" + r.Name
}

func (r Resource) pathOf(namespace, name string) string {
	return r.path(namespace) + "/" + url.PathEscape(name)
}
