// Package fakegcs stands in for one versioned bucket of Cloud Storage, as far as the gcs backend uses it. It checks no
// credentials, and returns every listing in one page.
package fakegcs

import (
	"encoding/json"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

type object struct {
	Name        string    `json:"name"`
	Generation  int       `json:"generation,string"`
	Size        int       `json:"size,string"`
	TimeCreated time.Time `json:"timeCreated"`
	TimeDeleted time.Time `json:"timeDeleted,omitzero"`
	content     []byte
}

type bucket struct{ objects []*object } // the oldest first

// Handler serves an empty bucket under any name.
func Handler() http.Handler {
	var b bucket
	var mutex sync.Mutex
	mux := http.NewServeMux()
	mux.HandleFunc("GET /storage/v1/b/{bucket}/o", b.list)
	mux.HandleFunc("GET /storage/v1/b/{bucket}/o/{name...}", b.get)
	mux.HandleFunc("DELETE /storage/v1/b/{bucket}/o/{name...}", b.remove)
	mux.HandleFunc("POST /upload/storage/v1/b/{bucket}/o", b.upload)
	mux.HandleFunc("GET /{bucket}/{name...}", b.get)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		mux.ServeHTTP(w, r)
	})
}

// find returns the live generation, unless another is named.
func (b *bucket) find(name, generation string) *object {
	for _, o := range b.objects {
		if o.Name == name && (generation == "" && o.TimeDeleted.IsZero() || generation == strconv.Itoa(o.Generation)) {
			return o
		}
	}
	return nil
}

func (b *bucket) list(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	items := slices.DeleteFunc(slices.Clone(b.objects), func(o *object) bool {
		return !strings.HasPrefix(o.Name, query.Get("prefix")) || query.Get("softDeleted") == "true" ||
			!o.TimeDeleted.IsZero() && query.Get("versions") != "true"
	})
	_ = json.NewEncoder(w).Encode(map[string][]*object{"items": items})
}

func (b *bucket) get(w http.ResponseWriter, r *http.Request) {
	switch o := b.find(r.PathValue("name"), r.URL.Query().Get("generation")); {
	case o == nil:
		http.NotFound(w, r)
	case r.URL.Query().Get("alt") == "media" || !strings.HasPrefix(r.URL.Path, "/storage/"):
		_, _ = w.Write(o.content)
	default:
		_ = json.NewEncoder(w).Encode(o)
	}
}

// refuses answers a request whose precondition on the live generation fails.
func refuses(w http.ResponseWriter, r *http.Request, live *object) bool {
	generation := 0
	if live != nil {
		generation = live.Generation
	}
	wanted := r.URL.Query().Get("ifGenerationMatch")
	if wanted == "" || wanted == strconv.Itoa(generation) {
		return false
	}
	w.WriteHeader(http.StatusPreconditionFailed)
	return true
}

func (b *bucket) remove(w http.ResponseWriter, r *http.Request) {
	if live := b.find(r.PathValue("name"), ""); live == nil {
		http.NotFound(w, r)
	} else if !refuses(w, r, live) {
		live.TimeDeleted = time.Now()
		w.WriteHeader(http.StatusNoContent)
	}
}

func (b *bucket) upload(w http.ResponseWriter, r *http.Request) {
	_, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	parts := multipart.NewReader(r.Body, parameters["boundary"])
	o := &object{Name: r.URL.Query().Get("name"), Generation: len(b.objects) + 1, TimeCreated: time.Now()}
	for part, err := parts.NextPart(); err == nil; part, err = parts.NextPart() {
		o.content, _ = io.ReadAll(part) // the content follows its description
	}
	o.Size = len(o.content)
	live := b.find(o.Name, "")
	if refuses(w, r, live) {
		return
	}
	if live != nil {
		live.TimeDeleted = o.TimeCreated
	}
	b.objects = append(b.objects, o)
	_ = json.NewEncoder(w).Encode(o)
}
