// Package fakegitlab stands in for one state that GitLab stores for the http backend. It keeps one version for each
// serial, serves the highest, and releases the lock if an unlock request has no ID.
package fakegitlab

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"
)

// The state's address, and the one user who may use it.
const (
	Path     = "/api/v4/projects/7/terraform/state/prod"
	Username = "dana"
	Token    = "made-up-gitlab-token"
)

type lock struct {
	ID, Who string
	Created time.Time
}

type state struct {
	versions map[int][]byte
	lock     *lock
}

// Handler serves a state that does not exist yet. Its GraphQL answers every query with the lock.
func Handler() http.Handler {
	s := state{versions: map[int][]byte{}}
	var mutex sync.Mutex
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+Path, s.get)
	mux.HandleFunc("GET "+Path+"/versions/{serial}", s.get)
	mux.HandleFunc("POST "+Path, s.put)
	mux.HandleFunc("POST "+Path+"/lock", s.take)
	mux.HandleFunc("DELETE "+Path+"/lock", s.release)
	mux.HandleFunc("GET /api/graphql", s.describe)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		_, password, _ := r.BasicAuth()
		known := password == Token
		if r.URL.Path == "/api/graphql" {
			known = r.Header.Get("Authorization") == "Bearer "+Token
		}
		if !known {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		mux.ServeHTTP(w, r)
	})
}

func (s *state) get(w http.ResponseWriter, r *http.Request) {
	serial, err := strconv.Atoi(r.PathValue("serial"))
	if err != nil && len(s.versions) > 0 {
		serial = slices.Max(slices.Collect(maps.Keys(s.versions)))
	}
	if s.versions[serial] == nil {
		w.WriteHeader(http.StatusNotFound)
	}
	_, _ = w.Write(s.versions[serial])
}

func (s *state) put(w http.ResponseWriter, r *http.Request) {
	content, _ := io.ReadAll(r.Body) // a truncated body is refused as invalid JSON
	var head struct{ Serial int }
	switch {
	case json.Unmarshal(content, &head) != nil, s.versions[head.Serial] != nil:
		w.WriteHeader(http.StatusUnprocessableEntity)
	case s.lock != nil && s.lock.ID != r.URL.Query().Get("ID"):
		w.WriteHeader(http.StatusConflict)
	default:
		s.versions[head.Serial] = content
	}
}

func idIn(r *http.Request) string {
	var sent lock
	_ = json.NewDecoder(r.Body).Decode(&sent) // force-unlock may send no body
	return sent.ID
}

func (s *state) take(w http.ResponseWriter, r *http.Request) {
	if s.lock == nil {
		s.lock = &lock{idIn(r), Username, time.Now()}
	} else {
		w.WriteHeader(http.StatusConflict)
	}
	_ = json.NewEncoder(w).Encode(s.lock)
}

func (s *state) release(w http.ResponseWriter, r *http.Request) {
	if id := idIn(r); id != "" && s.lock != nil && id != s.lock.ID {
		w.WriteHeader(http.StatusConflict)
		return
	}
	s.lock = nil
}

func (s *state) describe(w http.ResponseWriter, _ *http.Request) {
	fields := `"lockedAt": null, "lockedByUser": null`
	if s.lock != nil {
		fields = fmt.Sprintf(`"lockedAt": %q, "lockedByUser": {"username": %q}`,
			s.lock.Created.Format(time.RFC3339), s.lock.Who)
	}
	fmt.Fprintf(w, `{"data": {"projects": {"nodes": [{"terraformState": {%s}}]}}}`, fields)
}
