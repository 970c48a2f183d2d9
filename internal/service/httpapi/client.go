// Package httpapi has the code that the clients of the gcs, azurerm, kubernetes and GitLab
// backends share: their settings, a login that waits until it is needed, and requests.
package httpapi

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"tfrepair/internal/parallel"
)

// maxAnswer is the largest answer that is read, in bytes. It may be a whole state.
const maxAnswer = 1 << 30

// A Client makes requests as one identity.
type Client struct {
	HTTP *http.Client
	// Sign, if it is set, adds the login to a request that is otherwise complete.
	Sign func(*http.Request) error
}

// A Request is one HTTP request. Only URL is required.
type Request struct {
	Method string // GET if empty
	URL    string
	Header http.Header
	Body   []byte
	// Needs is the permission that the request requires, as the service names it.
	Needs string
}

// An Answer is the response to a request that succeeded.
type Answer struct {
	Header http.Header
	Body   []byte
}

// A StatusError is a response with a status of 300 or above.
type StatusError struct {
	Status  int
	Needs   string
	Header  http.Header
	Message string
	host    string
}

func (e *StatusError) Error() string {
	text := fmt.Sprintf("%s answered %d %s", e.host, e.Status, http.StatusText(e.Status))
	if e.Message != "" {
		text += ": " + e.Message
	}
	return text
}

// HasStatus reports whether an error is an answer with one of these codes.
func HasStatus(err error, codes ...int) bool {
	refused, ok := errors.AsType[*StatusError](err)
	return ok && slices.Contains(codes, refused.Status)
}

// Do makes a request, and repeats it twice while the service is too busy.
func (c Client) Do(ctx context.Context, r Request) (Answer, error) {
	for pause := 200 * time.Millisecond; ; pause *= 4 {
		answer, err := c.Once(ctx, r)
		busy := HasStatus(err, http.StatusTooManyRequests, http.StatusInternalServerError, http.StatusBadGateway,
			http.StatusServiceUnavailable)
		if !busy || pause > time.Second {
			return answer, err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return Answer{}, ctx.Err()
		}
	}
}

// JSON is Do for an answer that is a T.
func JSON[T any](ctx context.Context, c Client, r Request) (document T, err error) {
	answer, err := c.Do(ctx, r)
	if err != nil {
		return document, err
	}
	if err := json.Unmarshal(answer.Body, &document); err != nil {
		return document, fmt.Errorf("the answer is not the expected JSON: %w", err)
	}
	return document, nil
}

// Once is Do with no second try.
func (c Client) Once(ctx context.Context, r Request) (Answer, error) {
	request, err := http.NewRequestWithContext(ctx, r.Method, r.URL, bytes.NewReader(r.Body))
	if err != nil {
		return Answer{}, withoutURL(err)
	}
	if r.Header != nil {
		request.Header = r.Header.Clone()
	}
	host := request.URL.Host
	if c.Sign != nil {
		if err := c.Sign(request); err != nil {
			return Answer{}, err
		}
	}
	response, err := c.HTTP.Do(request)
	if err != nil {
		return Answer{}, fmt.Errorf("calling %s: %w", host, withoutURL(err))
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer+1))
	switch {
	case err != nil:
		return Answer{}, fmt.Errorf("reading the answer of %s: %w", host, err)
	case len(body) > maxAnswer:
		return Answer{}, fmt.Errorf("the answer of %s is larger than the limit of %d MiB", host, maxAnswer>>20)
	case response.StatusCode >= http.StatusMultipleChoices:
		return Answer{}, &StatusError{response.StatusCode, r.Needs, response.Header, messageIn(body), host}
	}
	return Answer{response.Header, body}, nil
}

// withoutURL leaves out a request's address, which may hold a password or a signature.
func withoutURL(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}

var message = regexp.MustCompile(`"message"\s*:\s*"((?:\\.|[^"\\])+)|<Message>([^<\n]+)`)

// messageIn finds the sentence in an error's JSON or XML.
func messageIn(body []byte) string {
	match := message.FindSubmatch(body[:min(len(body), 1<<10)])
	if match == nil {
		return ""
	}
	return strings.ReplaceAll(string(match[1])+string(match[2]), `\"`, `"`)
}

// Lazy returns a function that connects at its first call, and again only after a
// failure. A cancelled caller does not wait for a library that takes no context.
func Lazy[T any](connect func(context.Context) (*T, error)) func(context.Context) (*T, error) {
	var mutex sync.Mutex
	var connected *T
	return func(ctx context.Context) (*T, error) {
		return parallel.Await(ctx, func() (_ *T, err error) {
			mutex.Lock()
			defer mutex.Unlock()
			if connected == nil {
				connected, err = connect(ctx)
			}
			return connected, err
		})
	}
}
