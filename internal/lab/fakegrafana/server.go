// Package fakegrafana is a stand-in for Grafana and the Grafana Cloud API: enough
// for the real provider to manage service accounts, their tokens, folders and
// dashboards. Every stack slug is the same organisation, and roles are not enforced.
package fakegrafana

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"time"

	"tfrepair/internal/lab/observer"
)

// The fixed logins, for the provider's auth and cloud_access_policy_token.
const (
	Admin      = "admin:admin"
	CloudToken = "cloud-token"
)

// Server is a running stand-in. Its methods are safe for concurrent use.
type Server struct {
	URL string // for both url and cloud_api_url

	http *httptest.Server

	mu         sync.Mutex
	offset     time.Duration
	lastID     int
	accounts   map[int]*account
	tokens     map[int]*Token
	folders    map[string]*folder
	dashboards map[string]*dashboard
	calls      []Call
}

// Start serves on a free loopback port until Close.
func Start() *Server {
	s := &Server{
		lastID:   1,
		accounts: map[int]*account{}, tokens: map[int]*Token{},
		folders: map[string]*folder{}, dashboards: map[string]*dashboard{},
	}
	s.http = httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = s.http.URL
	return s
}

// Close stops the server.
func (s *Server) Close() { s.http.Close() }

// Call is one request.
type Call struct {
	Method, Path string
	As           string // "admin", "cloud", "token:NAME" or "refused"
	Status       int
}

// object is a JSON object in a reply.
type object map[string]any

type answer struct {
	status int
	body   any
}

func ok(body any) answer { return answer{http.StatusOK, body} }

// refuse is an error in the long form, which has a message ID.
func refuse(status int, message, id string) answer {
	return answer{status, object{
		"message": message, "messageId": id, "statusCode": status, "extra": nil, "traceID": "",
	}}
}

func say(status int, message string) answer { return answer{status, object{"message": message}} }

var badRequest = say(http.StatusBadRequest, "bad request data")

var routes = []struct {
	path   *regexp.Regexp
	handle func(s *Server, r *http.Request, args []string) answer
}{
	{regexp.MustCompile(`^/api/serviceaccounts/(\d+)/tokens(?:/(\d+))?$`), (*Server).serveTokens},
	{regexp.MustCompile(`^/api/serviceaccounts(?:/(\d+))?$`), (*Server).serveAccounts},
	{regexp.MustCompile(`^/api/folders(?:/([^/]+))?$`), (*Server).serveFolders},
	{regexp.MustCompile(`^/api/search$`), (*Server).searchFolders},
	{regexp.MustCompile(`^/api/dashboards/(?:db|uid/([^/]+))$`), (*Server).serveDashboards},
}

var cloudPath = regexp.MustCompile(`^/api/instances/([^/]+)(/api/serviceaccounts.*)?$`)

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	unlogged := observer.Sent(r)
	s.mu.Lock()
	defer s.mu.Unlock()
	reply := ok(object{"database": "ok", "version": "12.0.0"})
	if r.URL.Path != "/api/health" && r.URL.Path != "/login" {
		var as string
		as, reply = s.answer(r)
		if !unlogged {
			s.calls = append(s.calls, Call{r.Method, r.URL.Path, as, reply.status})
		}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(reply.status)
	_ = json.NewEncoder(w).Encode(reply.body)
}

func (s *Server) answer(r *http.Request) (as string, reply answer) {
	const refused = "refused"
	cloud := cloudPath.FindStringSubmatch(r.URL.Path)
	switch {
	case cloud == nil:
		as, reply = s.login(r)
		if as == "" {
			return refused, reply
		}
		return as, s.route(r, r.URL.Path)
	case r.Header.Get("Authorization") != "Bearer "+CloudToken:
		return refused, answer{
			http.StatusUnauthorized, object{"code": "InvalidCredentials", "message": "Token could not be parsed"},
		}
	case cloud[2] == "":
		return "cloud", ok(object{"id": 1, "slug": cloud[1], "name": cloud[1], "status": "active", "url": s.URL})
	}
	return "cloud", s.route(r, cloud[2])
}

func (s *Server) route(r *http.Request, path string) answer {
	for _, route := range routes {
		if m := route.path.FindStringSubmatch(path); m != nil {
			return route.handle(s, r, m[1:])
		}
	}
	return say(http.StatusNotFound, "Not found")
}

// login returns the caller's name, or Grafana's refusal.
func (s *Server) login(r *http.Request) (as string, refusal answer) {
	unauthorized := func(message, id string) (string, answer) {
		return "", refuse(http.StatusUnauthorized, message, id)
	}
	if user, password, basic := r.BasicAuth(); basic {
		if user+":"+password != Admin {
			return unauthorized("Invalid username or password", "password-auth.failed")
		}
		return "admin", answer{}
	}
	key, bearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	token := find(s.tokens, func(t *Token) bool { return t.Key == key })
	switch {
	case !bearer:
		return unauthorized("Unauthorized", "auth.unauthorized")
	case token == nil:
		return unauthorized("Invalid API key", "api-key.invalid")
	case s.expired(token):
		return unauthorized("Expired API key", "api-key.expired")
	case token.Revoked:
		return unauthorized("Revoked API key", "api-key.revoked")
	}
	return "token:" + token.Name, answer{}
}

func (s *Server) now() time.Time { return time.Now().Add(s.offset).UTC().Truncate(time.Second) }

func (s *Server) nextID() int {
	s.lastID++
	return s.lastID
}

func decode(r *http.Request, into any) bool { return json.NewDecoder(r.Body).Decode(into) == nil }

func find[K comparable, V any](rows map[K]*V, match func(*V) bool) *V {
	for _, row := range rows {
		if match(row) {
			return row
		}
	}
	return nil
}
