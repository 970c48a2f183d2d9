package kubeapi

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"tfrepair/internal/refusal"
	"tfrepair/internal/service/httpapi"
)

// ErrDriver means that Helm's records are not in the cluster.
const ErrDriver refusal.Reason = "the Helm driver is not supported"

// A Record is the Secret or ConfigMap in which Helm keeps one revision of a release.
type Record struct {
	Resource  string `json:"resource"` // secrets or configmaps
	Namespace string `json:"namespace"`
	Release   string `json:"release"`
	Revision  int    `json:"revision"`
	UID       string `json:"uid"`
}

// Name returns the name of the Secret or ConfigMap.
func (r Record) Name() string { return fmt.Sprintf("sh.helm.release.v1.%s.v%d", r.Release, r.Revision) }

func (r Record) resource() Resource {
	return Resource{APIVersion: "v1", Name: r.Resource, Namespaced: true}
}

// A Revision is what a record's labels say.
type Revision struct {
	Record
	Status string // such as deployed or pending-upgrade
	Began  time.Time
	// ResourceVersion changes with each write, as when Helm sets the status.
	ResourceVersion string
}

// IsPending reports whether a release with this status lets no other operation start.
func IsPending(status string) bool { return strings.HasPrefix(status, "pending-") }

// Releases returns, in one call, the revisions of each release in a namespace, newest first.
func (c *Cluster) Releases(ctx context.Context, namespace string) (map[string][]Revision, error) {
	store := Record{Namespace: namespace}
	switch driver := strings.ToLower(c.helmDriver.Text()); {
	case c.helmDriver.IsUnknown():
		return nil, ErrUnknownSetting
	case driver == "" || driver == "secret" || driver == "secrets":
		store.Resource = "secrets"
	case driver == "configmap" || driver == "configmaps":
		store.Resource = "configmaps"
	default:
		return nil, ErrDriver.Errorf("the Helm driver %q keeps its releases outside the cluster", driver)
	}
	records, err := c.List(ctx, store.resource(), namespace, "owner=helm")
	releases := map[string][]Revision{}
	for _, m := range records {
		r := Revision{Record: store, Status: m.Labels["status"], Began: began(m), ResourceVersion: m.ResourceVersion}
		r.Release, r.UID = m.Labels["name"], m.UID
		r.Revision, _ = strconv.Atoi(m.Labels["version"])
		if r.Name() == m.Name { // anyone may use the label
			releases[r.Release] = append(releases[r.Release], r)
		}
	}
	for _, revisions := range releases {
		slices.SortFunc(revisions, func(a, b Revision) int { return cmp.Compare(b.Revision, a.Revision) })
	}
	return releases, err
}

// began prefers Helm's own label, which does not change when the record is restored.
func began(m Metadata) time.Time {
	if seconds, err := strconv.ParseInt(m.Labels["createdAt"], 10, 64); err == nil {
		return time.Unix(seconds, 0)
	}
	return m.CreationTimestamp
}

// A Copy is a whole record, without the fields that the server adds, so that it can be created
// again. It holds the release's values, secrets included.
type Copy struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name        string            `json:"name"`
		Namespace   string            `json:"namespace"`
		Labels      map[string]string `json:"labels,omitempty"`
		Annotations map[string]string `json:"annotations,omitempty"`
	} `json:"metadata"`
	Type string            `json:"type,omitempty"`
	Data map[string]string `json:"data"`
}

// JSON is the form that `kubectl create -f` takes. Equal records give equal bytes.
func (c *Copy) JSON() []byte {
	text, _ := json.Marshal(c) // it holds only strings
	return text
}

// CopyOf returns nil if the record is gone.
func (c *Cluster) CopyOf(ctx context.Context, r Record) (*Copy, error) {
	return get[Copy](ctx, c.server, httpapi.Request{URL: c.url + r.resource().pathOf(r.Namespace, r.Name())})
}
