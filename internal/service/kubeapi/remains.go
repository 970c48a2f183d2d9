package kubeapi

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"tfrepair/internal/parallel"
	"tfrepair/internal/service/httpapi"
)

// Remains is what a namespace that is being deleted still waits for.
type Remains struct {
	// Finalizers are the finalizers in the namespace's spec. No other kind has them there.
	Finalizers []string
	// Complaints are the messages of the namespace controller.
	Complaints []string
	Objects    []Remnant
	// Unread says what could not be listed. An API that is down is itself a common cause.
	Unread []error
}

// A Remnant is an object in such a namespace.
type Remnant struct {
	Kind string
	Metadata
}

// Remains lists every kind in the namespace, so it takes a hundred calls or so.
func (c *Cluster) Remains(ctx context.Context, namespace string) (remains Remains) {
	type condition struct{ Status, Message string }
	whole, err := httpapi.JSON[struct {
		Spec   struct{ Finalizers []string }
		Status struct{ Conditions []condition }
	}](ctx, c.client, httpapi.Request{URL: c.url + "/api/v1/namespaces/" + url.PathEscape(namespace)})
	remains.note("the namespace", err)
	remains.Finalizers = whole.Spec.Finalizers
	for _, condition := range whole.Status.Conditions {
		if condition.Status == "True" {
			remains.Complaints = append(remains.Complaints, condition.Message)
		}
	}
	versions, err := c.apiVersions(ctx)
	remains.note("the API groups", err)
	const atOnce = 8
	parts := parallel.Map(versions, atOnce, func(v string) Remains { return c.remainsOf(ctx, v, namespace) })
	for _, part := range parts {
		remains.Objects = append(remains.Objects, part.Objects...)
		remains.Unread = append(remains.Unread, part.Unread...)
	}
	return remains
}

func (c *Cluster) remainsOf(ctx context.Context, apiVersion, namespace string) (remains Remains) {
	resources, err := c.Resources(ctx, apiVersion)
	remains.note("the API "+apiVersion, err)
	for _, r := range resources {
		// The controller waits only for what it can delete. Events are numerous, and never block a deletion.
		deletable := slices.Contains(r.Verbs, "list") && slices.Contains(r.Verbs, "delete")
		if !r.Namespaced || !deletable || r.Kind == "Event" {
			continue
		}
		objects, err := c.List(ctx, r, namespace, "")
		remains.note(r.Name, err)
		for _, object := range objects {
			remains.Objects = append(remains.Objects, Remnant{r.Kind, object})
		}
	}
	return remains
}

func (r *Remains) note(what string, err error) {
	if err != nil {
		r.Unread = append(r.Unread, fmt.Errorf("could not read %s: %w", what, err))
	}
}
