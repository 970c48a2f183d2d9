package fakekvs

import (
	"crypto/rand"
	"encoding/hex"
	"maps"
	"slices"
	"time"
)

// Store is a key-value store. Its two etags change independently: the control plane's etag when the comment changes,
// and the data plane's etag when any key changes.
type Store struct {
	Name, ID, ARN, Comment string
	ControlETag, DataETag  string
	Keys                   map[string]string

	// Provisioning is the number of control-plane Describe calls until the store is ready. Until then, the data plane
	// refuses requests for the store.
	Provisioning int
	// Races is the number of upcoming key writes that lose a race with another writer.
	Races int

	created, modified, written time.Time
}

func (s *Server) create(name, comment string) *Store {
	id := uuid()
	store := &Store{
		Name: name, ID: id, ARN: "arn:aws:cloudfront::" + Account + ":key-value-store/" + id,
		Comment: comment, Keys: map[string]string{}, created: time.Now(),
	}
	store.touchControl()
	store.touchData()
	s.stores[name] = store
	return store
}

func (s *Server) remove(store *Store) {
	s.deleted[store.ARN] = true
	delete(s.stores, store.Name)
}

func (s *Store) touchControl() { s.ControlETag, s.modified = "E"+rand.Text()[:13], time.Now() }

func (s *Store) touchData() { s.DataETag, s.written = "KV"+rand.Text()[:13], time.Now() }

func (s *Store) clone() Store {
	clone := *s
	clone.Keys = maps.Clone(s.Keys)
	return clone
}

func size(keys map[string]string) (bytes int) {
	for key, value := range keys {
		bytes += len(key) + len(value)
	}
	return bytes
}

// page returns up to limit of the sorted names after the token, and the token of
// the next page, if there is one.
func page[V any](items map[string]V, token string, limit int) (names []string, next string) {
	after, _ := hex.DecodeString(token) // an invalid token starts at the first item
	names = slices.DeleteFunc(slices.Sorted(maps.Keys(items)), func(name string) bool { return name <= string(after) })
	if len(names) <= limit {
		return names, ""
	}
	return names[:limit], hex.EncodeToString([]byte(names[limit-1]))
}
