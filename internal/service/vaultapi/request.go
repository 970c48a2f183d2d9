package vaultapi

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/vault/api"

	"tfrepair/internal/attr"
)

const (
	maxResponseBytes = 256 << 20
	firstRetryWait   = 250 * time.Millisecond
	longestRetryWait = 2 * time.Second
)

type verb string

const (
	read     verb = "read"
	list     verb = "list"
	describe verb = "path-help"
	lookUp   verb = "look up" // a POST that changes nothing
	write    verb = "write"
	remove   verb = "delete"
)

type request struct {
	verb verb
	path string
	body attr.Value
}

// repeatable reports whether the request may be sent again after this failure.
// A write that failed may still have taken effect, unless a rate limit rejected it.
func (r request) repeatable(e *Error) bool {
	if r.verb == write || r.verb == remove {
		return e.Status == http.StatusTooManyRequests
	}
	return e.transient
}

// send makes a request, with bounded retries, and returns the response's body.
func (c *Client) send(ctx context.Context, r request) (attr.Value, error) {
	if slices.Contains(strings.Split(r.path, "/"), "..") {
		// The URL would be cleaned, and so name another endpoint.
		return attr.Value{}, c.failure(nil, fmt.Sprintf("%q is not a valid Vault path", r.path))
	}
	wait := firstRetryWait
	for attempt := 0; ; attempt++ {
		body, e := c.sendOnce(ctx, r)
		switch {
		case e == nil:
			return body, nil
		case ctx.Err() != nil:
			return attr.Value{}, ctx.Err()
		case attempt >= c.retries || !r.repeatable(e):
			e.Request = string(r.verb) + " " + r.path
			return attr.Value{}, e
		}
		if err := pause(ctx, wait); err != nil {
			return attr.Value{}, err
		}
		wait = min(2*wait, longestRetryWait)
	}
}

func (c *Client) sendOnce(ctx context.Context, r request) (attr.Value, *Error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	resp, err := c.roundTrip(ctx, r)
	if resp == nil {
		return attr.Value{}, c.noResponse(err)
	}
	defer func() { _ = resp.Body.Close() }()
	raw, err := io.ReadAll(io.LimitReader(resp.Body, maxResponseBytes+1))
	if err != nil {
		return attr.Value{}, c.noResponse(err)
	}
	return c.interpret(resp.Response, raw)
}

func (c *Client) roundTrip(ctx context.Context, r request) (*api.Response, error) {
	logical := c.api.Logical()
	switch r.verb {
	case read:
		return logical.ReadRawWithContext(ctx, r.path)
	case list:
		return logical.ReadRawWithDataWithContext(ctx, r.path, url.Values{"list": {"true"}})
	case describe:
		return logical.ReadRawWithDataWithContext(ctx, r.path, url.Values{"help": {"1"}})
	case remove:
		return logical.DeleteRawWithContext(ctx, r.path)
	default:
		return logical.WriteRawWithContext(ctx, r.path, r.body.Reveal())
	}
}

func (c *Client) interpret(resp *http.Response, raw []byte) (attr.Value, *Error) {
	status := resp.StatusCode
	if len(raw) > maxResponseBytes {
		return attr.Value{}, c.failure(nil, fmt.Sprintf("the response is larger than %d MiB", maxResponseBytes>>20))
	}
	if status == http.StatusNoContent {
		return attr.Value{}, nil
	}
	target, err := resp.Location()
	if err == nil && status >= http.StatusMultipleChoices && status < http.StatusBadRequest {
		return attr.Value{}, c.refusal(status, fmt.Sprintf(
			"redirected to %s://%s, and tfrepair does not follow this redirect; give the provider the active "+
				"node's address", target.Scheme,
			target.Host))
	}
	body, err := attr.Parse(raw)
	switch {
	case err != nil:
		// The text comes from a proxy, and may echo the request's headers.
		return attr.Value{}, c.refusal(status, fmt.Sprintf("the response (HTTP %d) is not from Vault", status))
	case status < http.StatusMultipleChoices:
		return body, nil
	}
	reasons := body.Get("errors")
	e := c.refusal(status, strings.Join(append(reasons.Texts(), body.Get("warnings").Texts()...), "; "))
	// A 404 also answers a wrong route. Only an empty list of errors means "nothing here".
	e.absent = status == http.StatusNotFound && reasons.Kind() == attr.KindList && reasons.Len() == 0
	return attr.Value{}, e
}

func (c *Client) noResponse(err error) *Error {
	if errors.Is(err, context.DeadlineExceeded) {
		return c.failure(ErrUnreachable, fmt.Sprintf("no answer within %s", c.timeout))
	}
	if inner, ok := errors.AsType[*url.Error](err); ok {
		err = inner.Err
	}
	e := c.failure(ErrUnreachable, err.Error())
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	e.transient = !untrusted
	return e
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
