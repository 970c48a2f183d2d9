package lab_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

func TestProxy(t *testing.T) {
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(w, r.Body)
	}))
	defer echo.Close()
	proxy := lab.StartProxy(t, echo.URL)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	want := func(method, path, want string) {
		t.Helper()
		request, _ := http.NewRequestWithContext(ctx, method, proxy.URL+path, strings.NewReader("echo"))
		request.Close = true // the client retries on a connection that it has reused
		var got []byte
		if response, err := http.DefaultClient.Do(request); err != nil {
			got = []byte(err.Error())
		} else {
			defer response.Body.Close()
			got, _ = io.ReadAll(response.Body)
		}
		if !strings.Contains(string(got), want) {
			t.Errorf("%s %s gave %s, want %s", method, path, got, want)
		}
	}

	proxy.Fail("LIST /v1/*", lab.Fault{Status: http.StatusForbidden, Times: 1})
	proxy.Fail("PUT *", lab.Fault{Drop: true})
	want("GET", "/v1/a/b", "echo")
	want("GET", "/v1/a/b?list=true", "permission denied")
	want("GET", "/v1/a/b?list=true", "echo")
	want("PUT", "/v1/a", "EOF")
	want("PUT", "/v1/a", "EOF")
	proxy.Heal()
	want("PUT", "/v1/a", "echo")
	if lists, writes := proxy.Requests("LIST *"), proxy.Writes(); len(lists) != 2 || len(writes) != 3 {
		t.Errorf("logged the lists %v and the writes %v", lists, writes)
	}

	proxy.Fail("*", lab.Fault{Hang: true})
	proxy.Once("*", func(lab.Request) { cancel() })
	want("GET", "/", "context canceled")
}
