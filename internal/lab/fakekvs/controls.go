package fakekvs

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
)

// Fault makes calls fail. If only Action is set, the call is denied as by IAM.
type Fault struct {
	Action    string // "*" is a wildcard
	AccessKey string // only calls signed with this key, if set
	Times     int    // 0 means all calls, until Allow

	Status        int
	Code, Message string
	Drop          bool // close the connection without an answer
	Hang          bool // never answer
}

// Fail adds a fault. If several faults match a call, the first applies.
func (s *Server) Fail(fault Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = append(s.faults, &fault)
}

// Deny answers the action as IAM does when no policy allows it.
func (s *Server) Deny(action string) { s.Fail(Fault{Action: action}) }

// Allow removes every fault.
func (s *Server) Allow() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = nil
}

func (s *Server) fault(call Call) *Fault {
	for i, f := range s.faults {
		if !matches(f.Action, call) || f.AccessKey != "" && f.AccessKey != call.AccessKey {
			continue
		}
		f.Times--
		if f.Times == 0 {
			s.faults = slices.Delete(s.faults, i, i+1)
		}
		return f
	}
	return nil
}

func matches(pattern string, call Call) bool {
	ok, err := path.Match(pattern, call.Action)
	return ok && err == nil
}

func (s *Server) refusal(f *Fault, call Call) answer {
	code := "AccessDenied"
	if strings.HasPrefix(call.Action, Data) {
		code += "Exception"
	}
	denied := fmt.Sprintf(
		"User: %s is not authorized to perform: %s on resource: %s "+
			"because no identity-based policy allows the %[2]s action",
		s.identity(call.AccessKey), call.Action, cmp.Or(call.Store, "*"))
	return refuse(cmp.Or(f.Status, http.StatusForbidden), cmp.Or(f.Code, code), cmp.Or(f.Message, denied))
}

// OnCall runs hook before each later call is handled. The hook may use the server's methods.
func (s *Server) OnCall(hook func(Call)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hooks = append(s.hooks, hook)
}

// Calls lists the calls since ClearCalls whose action matches; "*" is a wildcard.
func (s *Server) Calls(action string) []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.calls), func(call Call) bool { return !matches(action, call) })
}

// Writes lists the calls since ClearCalls that tried to change something.
func (s *Server) Writes() []Call {
	return slices.DeleteFunc(s.Calls("*"), func(call Call) bool { return !call.Write })
}

// ClearCalls empties the call log.
func (s *Server) ClearCalls() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls = nil
}

// CreateStore makes a ready store with these keys, as someone else would.
func (s *Server) CreateStore(name, comment string, keys map[string]string) Store {
	s.mu.Lock()
	defer s.mu.Unlock()
	store := s.create(name, comment)
	maps.Copy(store.Keys, keys)
	return store.clone()
}

// HasStore reports whether the store exists. The methods below panic if it does not.
func (s *Server) HasStore(name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stores[name] != nil
}

// Edit changes the store in place, and leaves its etags alone.
func (s *Server) Edit(name string, edit func(*Store)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	store := s.stores[name]
	if store == nil {
		panic("fakekvs: no store is named " + name)
	}
	edit(store)
}

// Store returns a copy of the store.
func (s *Server) Store(name string) (clone Store) {
	s.Edit(name, func(store *Store) { clone = store.clone() })
	return clone
}

// DeleteStore deletes the store and its keys.
func (s *Server) DeleteStore(name string) { s.Edit(name, s.remove) }

// SetComment edits the store as the console would, which changes the control plane's etag.
func (s *Server) SetComment(name, comment string) {
	s.Edit(name, func(store *Store) {
		store.Comment = comment
		store.touchControl()
	})
}

// Touch changes the control plane's etag and no configurable attribute.
func (s *Server) Touch(name string) { s.Edit(name, (*Store).touchControl) }

// PutKeys writes keys, which changes the data plane's etag even if there are none.
func (s *Server) PutKeys(name string, keys map[string]string) {
	s.Edit(name, func(store *Store) {
		maps.Copy(store.Keys, keys)
		store.touchData()
	})
}

// DeleteKey deletes a key, which changes the data plane's etag.
func (s *Server) DeleteKey(name, key string) {
	s.Edit(name, func(store *Store) {
		delete(store.Keys, key)
		store.touchData()
	})
}

// Race makes another writer change the store just before each of the next key writes.
func (s *Server) Race(name string, writes int) {
	s.Edit(name, func(store *Store) { store.Races = writes })
}
