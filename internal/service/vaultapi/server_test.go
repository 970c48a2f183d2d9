package vaultapi_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/service/vaultapi"
)

// A reply is a canned response. Status 0 drops the connection.
type reply struct {
	status int
	body   string
}

func data(json string) reply { return reply{http.StatusOK, `{"data":` + json + `}`} }

func refused(status int, reason string) reply {
	return reply{status, `{"errors":["` + reason + `"]}`}
}

// A call is a request as the server saw it: "LIST sys/policies/acl".
type call struct {
	line   string
	header http.Header
	body   attr.Value
}

// A server answers as Vault does: 404 with no errors where it has no reply.
type server struct {
	*httptest.Server
	mu      sync.Mutex
	replies map[string][]reply // used in turn; the last one repeats
	calls   []call
}

func newServer(t *testing.T) *server {
	t.Helper()
	s := unstartedServer(t)
	s.Start()
	return s
}

func unstartedServer(t *testing.T) *server {
	t.Helper()
	s := &server{replies: map[string][]reply{"GET auth/token/lookup-self": {data(`{"ttl":0}`)}}}
	s.Server = httptest.NewUnstartedServer(s)
	t.Cleanup(s.Close)
	return s
}

func (s *server) on(line string, replies ...reply) *server {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replies[line] = replies
	return s
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	method := r.Method
	if r.URL.Query().Has("list") {
		method = "LIST"
	}
	line := method + " " + strings.TrimPrefix(r.URL.Path, "/v1/")
	raw, _ := io.ReadAll(r.Body)
	body, _ := attr.Parse(raw)
	s.calls = append(s.calls, call{line, r.Header, body})

	answer := reply{http.StatusNotFound, `{"errors":[]}`}
	if queue := s.replies[line]; len(queue) > 0 {
		answer = queue[0]
		s.replies[line] = queue[min(1, len(queue)-1):]
	}
	switch answer.status {
	case 0:
		panic(http.ErrAbortHandler)
	case http.StatusTemporaryRedirect:
		w.Header().Set("Location", answer.body)
	}
	w.WriteHeader(answer.status)
	_, _ = io.WriteString(w, answer.body)
}

// received returns the calls whose line begins with prefix.
func (s *server) received(prefix string) []call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.calls), func(c call) bool { return !strings.HasPrefix(c.line, prefix) })
}

type env map[string]string

func (e env) get(name string) string { return e[name] }

func parse(t *testing.T, json string) attr.Value {
	t.Helper()
	value, err := attr.Parse([]byte(json))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func (s *server) client(t *testing.T) *vaultapi.Client {
	t.Helper()
	c, err := vaultapi.Connect(t.Context(), attr.Value{},
		env{"VAULT_ADDR": s.URL, "VAULT_TOKEN": "mine", "VAULT_MAX_RETRIES": "1"}.get)
	if err != nil {
		t.Fatal(err)
	}
	return c
}
