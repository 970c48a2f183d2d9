package awsapi

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"
)

func refuse(status int, code, message string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(status)
		format := "<ErrorResponse><Error><Code>%s</Code><Message>%s</Message></Error></ErrorResponse>"
		if strings.HasPrefix(r.URL.Path, "/key-value-stores") {
			format = `{"__type":%q,"Message":%q}`
		}
		_, _ = fmt.Fprintf(w, format, code, message)
	}
}

func connected(t *testing.T, answer http.HandlerFunc) (*Client, *service) {
	t.Helper()
	s := newService(t, answer)
	s.setUp(t, envKeys)
	client, err := s.connect(t, `{}`, nil)
	if err != nil {
		t.Fatal(err)
	}
	return client, s
}

func TestDataPlaneRefusals(t *testing.T) {
	tests := map[string]struct {
		answer http.HandlerFunc
		want   error
		calls  int
	}{
		"no permission":     {refuse(403, "AccessDeniedException", "User: arn:aws:iam::1:user/u is not authorized to perform: x"), ErrDenied, 1},
		"a version 1 token": {refuse(403, "AccessDeniedException", "Authentication failed"), ErrTokenUnusable, 1},
		"a deleted store": {refuse(409, "ConflictException", "Key-Value-Store was not in expected state"),
			ErrNotReady, 1},
		"an unknown store": {refuse(404, "ResourceNotFoundException", "No such Key-Value-Store exists"),
			ErrNotFound, 1},
		"throttling":        {refuse(429, "ThrottlingException", "slow down"), ErrFailed, maxAttempts},
		"an outage":         {refuse(503, "ServiceUnavailable", ""), ErrFailed, maxAttempts},
		"a proxy's own 404": {http.NotFound, ErrFailed, 1},
		"a dropped connection": {func(http.ResponseWriter, *http.Request) {
			panic(http.ErrAbortHandler)
		}, ErrUnreachable, maxAttempts},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			client, s := connected(t, tt.answer)
			_, err := client.Contents(t.Context(), storeARN)
			s.Close()
			r, ok := errors.AsType[*Refusal](err)
			if !ok || !errors.Is(err, tt.want) || r.Action != ActionDescribeContents || len(s.calls) != tt.calls {
				t.Fatalf("got %v after %d calls, want %v after %d", err, len(s.calls), tt.want, tt.calls)
			}
			if errors.Is(err, ErrDenied) != (r.Principal == "arn:aws:iam::1:user/u") ||
				errors.Is(err, ErrUnreachable) != strings.HasPrefix(r.Host, "123456789012.") {
				t.Errorf("principal %q, host %q", r.Principal, r.Host)
			}
		})
	}
}

func TestGivesUpOnASilentServer(t *testing.T) {
	client, _ := connected(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	client.timeout = 50 * time.Millisecond
	if _, err := client.Store(t.Context(), "edge"); !errors.Is(err, ErrUnreachable) {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := client.Store(ctx, "edge"); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupt gave %v", err)
	}
}

func TestKeysStopsAtARepeatedPage(t *testing.T) {
	client, s := connected(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `{"NextToken":"again"}`)
	})
	if _, err := client.Keys(t.Context(), storeARN); !errors.Is(err, ErrFailed) || len(s.calls) != 2 {
		t.Errorf("got %v after %d calls", err, len(s.calls))
	}
}

func TestDeadCredentials(t *testing.T) {
	tests := map[string]struct {
		block  string
		env    variables
		answer http.HandlerFunc
		want   error
	}{
		"none":             {`{}`, nil, nil, ErrNoCredentials},
		"no such profile":  {`{"profile":"absent"}`, nil, nil, ErrNoCredentials},
		"half a key":       {`{"access_key":"k"}`, nil, nil, ErrNoCredentials},
		"a broken program": {`{"profile":"program"}`, nil, nil, ErrNoCredentials},
		"not logged in":    {`{"profile":"sso"}`, nil, nil, ErrCredentialsExpired},
		"expired":          {`{}`, envKeys, refuse(403, "ExpiredToken", "expired"), ErrCredentialsExpired},
		"deleted":          {`{}`, envKeys, refuse(403, "InvalidClientTokenId", "invalid"), ErrCredentialsInvalid},
		"a wrong clock":    {`{}`, envKeys, refuse(403, "SignatureDoesNotMatch", "Signature expired: ..."), ErrFailed},
		"an untrusted role": {`{"assume_role":[{"role_arn":"r"}]}`, envKeys, refuse(403, "AccessDenied", "no"),
			ErrRoleRefused},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			s := newService(t, tt.answer)
			s.setUp(t, tt.env)
			client, err := s.connect(t, tt.block, nil)
			if err == nil {
				_, err = client.Identity(t.Context())
			}
			if !errors.Is(err, tt.want) || strings.Contains(err.Error(), "MARKER") {
				t.Errorf("got %v, want %v", err, tt.want)
			}
		})
	}
}
