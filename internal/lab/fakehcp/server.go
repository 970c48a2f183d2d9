// Package fakehcp stands in for HCP Terraform, well enough for the real CLI's cloud block
// and remote backend. It has one organization, and makes its runs with a local engine.
//
// Its answers follow the API reference and go-tfe's models. Behaviour that neither describes is marked as a guess.
package fakehcp

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// The organization, and the one user who may use it.
const (
	Organization = "org"
	Username     = "dana"
	Token        = "made-up-hcp-token"
)

// A Server has two addresses. As on the real service, the second stores states, plans and logs, and needs no token.
type Server struct {
	API, archivist *httptest.Server
	engine         Engine
	working        sync.WaitGroup

	mu             sync.Mutex
	serial         int
	workspaces     []*workspace
	configurations map[string]*configuration
	runs           []*run
	blobs          map[string][]byte
	requests       []string
	throttled      int
	strayTokens    int
}

// Start starts a server with no workspaces. The caller must Close it.
func Start(engine Engine) *Server {
	s := &Server{engine: engine, configurations: map[string]*configuration{}, blobs: map[string][]byte{}}
	api, store := http.NewServeMux(), http.NewServeMux()
	routes := func(mux *http.ServeMux, prefix string, table map[string]handler) {
		for pattern, handle := range table {
			method, path, _ := strings.Cut(pattern, " ")
			mux.Handle(method+" "+prefix+path, s.serve(handle))
		}
	}
	routes(api, "/", map[string]handler{
		"GET .well-known/terraform.json": func(*call) answer {
			return ok(object{"tfe.v2": "/api/v2/", "tfe.v2.1": "/api/v2/", "state.v2": "/api/v2/"})
		},
		"GET api/v2/ping":                          func(*call) answer { return answer{status: http.StatusNoContent} },
		"GET api/state-versions/{id}/hosted_state": s.downloadState,
	})
	for _, table := range []map[string]handler{s.workspaceRoutes(), s.stateRoutes(), s.runRoutes()} {
		routes(api, "/api/v2/", table)
	}
	routes(store, "/", map[string]handler{"GET v1/object/{id}": s.getBlob, "PUT v1/object/{id}": s.putBlob})
	s.API, s.archivist = listen(api), listen(store)
	return s
}

func listen(handler http.Handler) *httptest.Server {
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0) // a client that exits leaves a handshake unfinished
	server.StartTLS()
	return server
}

// Close stops the runs and the servers.
func (s *Server) Close() {
	s.mu.Lock()
	for _, r := range s.runs {
		r.stop()
	}
	s.mu.Unlock()
	s.working.Wait()
	s.API.Close()
	s.archivist.Close()
}

// Host is the hostname for a backend's settings.
func (s *Server) Host() string { return s.API.Listener.Addr().String() }

type (
	object  = map[string]any
	handler func(*call) answer
)

type call struct {
	*http.Request
	body []byte
}

// decode reads the attributes of a request's document, and returns the IDs in its relationships.
func (c *call) decode(attributes any) map[string]string {
	var document struct {
		Data struct {
			Attributes    json.RawMessage
			Relationships map[string]struct{ Data struct{ ID string } }
		}
	}
	// A body that is not JSON leaves every attribute unset, and is refused for that reason.
	_ = json.Unmarshal(c.body, &document)
	_ = json.Unmarshal(document.Data.Attributes, attributes)
	related := map[string]string{}
	for name, relation := range document.Data.Relationships {
		related[name] = relation.Data.ID
	}
	return related
}

func (c *call) includes(name string) bool {
	return slices.Contains(strings.Split(c.URL.Query().Get("include"), ","), name)
}

type answer struct {
	status   int
	body     []byte
	location string
}

func ok(document object) answer { return reply(http.StatusOK, document) }

func reply(status int, document object) answer {
	body, _ := json.Marshal(document) // it is made of plain values
	return answer{status: status, body: body}
}

func refuse(status int, title string) answer {
	return reply(status, object{"errors": []object{{"status": strconv.Itoa(status), "title": title}}})
}

// notFound also answers a request that the user has no right to make.
func notFound() answer { return refuse(http.StatusNotFound, "not found") }

func relation(kind, id string) object { return object{"data": object{"type": kind, "id": id}} }

func user(name string) object {
	return object{"type": "users", "id": "user-" + name, "attributes": object{"username": name}}
}

// page answers with the part of a list that the call asks for.
func page(c *call, items []object, included ...object) answer {
	const usual, most = 20, 100
	size, err := strconv.Atoi(c.URL.Query().Get("page[size]"))
	if err != nil {
		size = usual
	}
	size = min(max(size, 1), most)
	number, _ := strconv.Atoi(c.URL.Query().Get("page[number]"))
	number = max(number, 1)
	pagination := object{
		"current-page": number, "next-page": nil,
		"total-pages": max(1, (len(items)+size-1)/size), "total-count": len(items),
	}
	if number*size < len(items) {
		pagination["next-page"] = number + 1
	}
	items = append([]object{}, items[min((number-1)*size, len(items)):min(number*size, len(items))]...)
	return ok(object{"data": items, "included": included, "meta": object{"pagination": pagination}})
}

func (s *Server) newID(kind string) string {
	s.serial++
	return fmt.Sprintf("%s-%016d", kind, s.serial)
}

func (s *Server) serve(handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a truncated body is refused as malformed
		s.mu.Lock()
		a := s.admit(&call{r, body}, handle)
		s.mu.Unlock()
		for name, value := range map[string]string{
			"Content-Type": "application/json", "TFP-API-Version": "2.6", "TFP-AppName": "HCP Terraform",
		} {
			w.Header().Set(name, value)
		}
		if a.status == http.StatusTooManyRequests {
			w.Header().Set("X-RateLimit-Reset", "0.01")
		}
		if a.location != "" {
			w.Header().Set("Location", a.location)
		}
		w.WriteHeader(a.status)
		_, _ = w.Write(a.body)
	}
}

func (s *Server) admit(c *call, handle handler) answer {
	own, token := c.UserAgent() == "tfrepair", c.Header.Get("Authorization")
	if own && token != "" && c.Host != s.Host() {
		s.strayTokens++
	}
	if own {
		s.requests = append(s.requests, c.Method+" "+strings.TrimPrefix(c.URL.Path, "/api/v2/"))
		if s.throttled > 0 && len(s.requests)%s.throttled == 0 {
			return refuse(http.StatusTooManyRequests, "Too many requests")
		}
	}
	if strings.HasPrefix(c.URL.Path, "/api/") && c.URL.Path != "/api/v2/ping" && token != "Bearer "+Token {
		return refuse(http.StatusUnauthorized, "unauthorized")
	}
	return handle(c)
}

func (s *Server) blobURL(id string) string { return s.archivist.URL + "/v1/object/" + id }

func (s *Server) redirect(id string) answer {
	return answer{status: http.StatusTemporaryRedirect, location: s.blobURL(id)}
}

func (s *Server) putBlob(c *call) answer {
	s.blobs[c.PathValue("id")] = c.body
	return answer{status: http.StatusOK}
}

func (s *Server) getBlob(c *call) answer {
	content, found := s.blobs[c.PathValue("id")]
	if !found {
		return notFound()
	}
	offset, _ := strconv.Atoi(c.URL.Query().Get("offset"))
	content = content[min(offset, len(content)):]
	if limit, err := strconv.Atoi(c.URL.Query().Get("limit")); err == nil {
		content = content[:min(limit, len(content))]
	}
	return answer{status: http.StatusOK, body: content}
}
