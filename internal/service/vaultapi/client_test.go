package vaultapi_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/attr"
	"tfrepair/internal/service/vaultapi"
)

func TestOnlyVaultsOwnEmptyAnswerMeansAbsent(t *testing.T) {
	for name, tc := range map[string]struct {
		reply  reply
		absent bool
	}{
		"empty":           {reply{404, `{"errors":[]}`}, true},
		"no route":        {refused(404, "no handler for route"), false},
		"wrong KV prefix": {reply{404, `{"data":null,"warnings":["Invalid path for a versioned K/V secrets engine"]}`}, false},
		"a proxy's 404":   {reply{404, "not found"}, false},
		"a login page":    {reply{200, "<html>"}, false},
		"denied":          {refused(403, "permission denied"), false},
	} {
		keys, err := newServer(t).on("LIST kv", tc.reply).client(t).List(t.Context(), "kv")
		if len(keys) > 0 || (err == nil) != tc.absent {
			t.Errorf("%s: got %q, %v", name, keys, err)
		}
	}
}

func TestRetriesAreBoundedAndSpareWrites(t *testing.T) {
	failing := refused(500, "internal error")
	for name, tc := range map[string]struct {
		method  string
		replies []reply
		calls   int
		works   bool
	}{
		"read recovers":      {"GET", []reply{failing, data(`{}`)}, 2, true},
		"read gives up":      {"GET", []reply{failing}, 2, false},
		"denial is final":    {"GET", []reply{refused(403, "permission denied")}, 1, false},
		"write is sent once": {"PUT", []reply{failing, {204, ""}}, 1, false},
		"write is dropped":   {"PUT", []reply{{}, {204, ""}}, 1, false},
		"write is throttled": {"PUT", []reply{refused(429, "rate limit quota exceeded"), {204, ""}}, 2, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newServer(t).on(tc.method+" x", tc.replies...)
			c := s.client(t)
			var err error
			if tc.method == "PUT" {
				err = vaultapi.NewWriter(c).Write(t.Context(), "x", attr.Object(nil))
			} else {
				_, err = c.Read(t.Context(), "x")
			}
			if calls := len(s.received(tc.method + " x")); calls != tc.calls || (err == nil) != tc.works {
				t.Errorf("got %d calls and %v, want %d", calls, err, tc.calls)
			}
		})
	}
}

func TestAServerThatHangs(t *testing.T) {
	s := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	defer s.Close()
	shell := env{"VAULT_ADDR": s.URL, "VAULT_TOKEN": "x", "VAULT_CLIENT_TIMEOUT": "50ms"}
	if _, err := vaultapi.Connect(t.Context(), attr.Value{}, shell.get); !errors.Is(err, vaultapi.ErrUnreachable) {
		t.Errorf("timed out: got %v", err)
	}

	delete(shell, "VAULT_CLIENT_TIMEOUT")
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(20*time.Millisecond, cancel)
	if _, err := vaultapi.Connect(ctx, attr.Value{}, shell.get); !errors.Is(err, context.Canceled) {
		t.Errorf("interrupted: got %v", err)
	}
}

func TestAPathCannotClimb(t *testing.T) {
	s := newServer(t)
	if _, err := s.client(t).Read(t.Context(), "kv/../pki/crl/rotate"); err == nil || len(s.received("GET pki")) > 0 {
		t.Errorf("got %v after %v", err, s.received(""))
	}
}

func TestAnEmptyMountTableIsNotBelieved(t *testing.T) {
	c := newServer(t).on("GET sys/mounts", data(`{}`)).on("GET sys/audit", data(`{}`)).client(t)
	if _, err := c.Mounts(t.Context(), vaultapi.Engines); err == nil {
		t.Error("a table without the built-in mounts was accepted")
	}
	if devices, err := c.Mounts(t.Context(), vaultapi.Audit); err != nil || len(devices) > 0 {
		t.Errorf("audit devices = %v, %v", devices, err)
	}
}

func TestCleanPath(t *testing.T) {
	if got := vaultapi.CleanPath("//Teams//pay/"); got != "Teams/pay" {
		t.Errorf("got %q", got)
	}
}

func TestLookupAccessor(t *testing.T) {
	c := newServer(t).on("PUT auth/token/lookup-accessor",
		data(`{"ttl":90}`),
		refused(400, "invalid accessor"),
		refused(403, "permission denied"),
	).client(t)

	token, alive, err := c.LookupAccessor(t.Context(), "a")
	if !alive || err != nil || token.TTL != 90*time.Second {
		t.Errorf("live: got %+v, %v, %v", token, alive, err)
	}
	if _, alive, err := c.LookupAccessor(t.Context(), "a"); alive || err != nil {
		t.Errorf("gone: got %v, %v", alive, err)
	}
	if _, _, err := c.LookupAccessor(t.Context(), "a"); !errors.Is(err, vaultapi.ErrDenied) {
		t.Errorf("not allowed to look: got %v", err)
	}
}

func TestParametersFollowsTheSchemasReference(t *testing.T) {
	c := newServer(t).on("GET auth/jwt/config", reply{200, `{"openapi":{
		"paths":{"/config":{"post":{"requestBody":{"content":{"application/json":{"schema":{"$ref":"#/components/schemas/Jwt"}}}}}}},
		"components":{"schemas":{"Jwt":{"properties":{"jwks_url":{},"bound_issuer":{}}}}}}}`}).client(t)
	got, err := c.Parameters(t.Context(), "auth/jwt/config")
	if diff := cmp.Diff([]string{"bound_issuer", "jwks_url"}, got); diff != "" || err != nil {
		t.Errorf("%v\n%s", err, diff)
	}
}
