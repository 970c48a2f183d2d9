package kubeapi

import (
	"context"
	"fmt"
	"net/http"

	"tfrepair/internal/service/httpapi"
)

// A Writer deletes and creates Helm's records, and nothing else.
type Writer struct{ server }

// NewWriter is for the executor alone.
func NewWriter(c *Cluster) *Writer { return &Writer{c.server} }

// Delete removes a record. The server refuses if anyone has written it since that version.
func (w *Writer) Delete(ctx context.Context, r Record, resourceVersion string) error {
	options := fmt.Appendf(nil, `{"preconditions": {"uid": %q, "resourceVersion": %q}}`, r.UID, resourceVersion)
	return w.send(ctx, http.MethodDelete, r.resource().pathOf(r.Namespace, r.Name()), options)
}

// Create makes a record from the JSON of its Copy. The server refuses if the name is taken.
func (w *Writer) Create(ctx context.Context, r Record, saved []byte) error {
	return w.send(ctx, http.MethodPost, r.resource().path(r.Namespace), saved)
}

// send tries once, since the answer to a second try would not show whether the first took effect.
func (w *Writer) send(ctx context.Context, method, path string, body []byte) error {
	_, err := w.client.Once(ctx, httpapi.Request{
		Method: method, URL: w.url + path, Body: body, Header: http.Header{"Content-Type": {"application/json"}},
	})
	return err
}
