package tfstate

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"tfrepair/internal/terraform/addrs"
)

// The reasons for which an Editor refuses a change.
var (
	ErrAbsent     = errors.New("is not in the state")
	ErrTaken      = errors.New("is already in the state")
	ErrOtherType  = errors.New("is of another type")
	ErrOtherBlock = errors.New("is of another block")
	ErrNotTainted = errors.New("is not tainted")
)

// An Editor changes a copy of a state in memory, as the engine's state commands
// would. Fields that it does not know pass through untouched. A change that is
// refused leaves the copy as it was.
type Editor struct {
	base *State
	doc  *document
	// moved holds the blocks that an instance has left.
	moved map[string]bool
	// sources holds the states that were copied from, since many copies may share one.
	sources map[*State]*document
}

// Edit starts from the state, which stays as it is.
func (s *State) Edit() (*Editor, error) {
	doc, err := parseDocument(s.Raw)
	return &Editor{base: s, doc: doc, moved: map[string]bool{}, sources: map[*State]*document{}}, err
}

// Forget drops an instance with its deposed objects, as `state rm` does.
func (e *Editor) Forget(addr addrs.Address) error {
	if len(e.doc.take(addr)) == 0 {
		return fmt.Errorf("%s %w", addr, ErrAbsent)
	}
	return nil
}

// Move gives an instance and its deposed objects another address, as `state mv` does.
func (e *Editor) Move(from, to addrs.Address) error {
	switch {
	case len(e.doc.objects(from)) == 0:
		return fmt.Errorf("%s %w", from, ErrAbsent)
	case len(e.doc.objects(to)) > 0:
		return fmt.Errorf("%s %w", to, ErrTaken)
	case from.Type != to.Type || from.Data != to.Data:
		return fmt.Errorf("%s %w than %s", to, ErrOtherType, from)
	}
	source := e.doc.resources[from.Resource()]
	e.doc.put(to, source.fields, e.doc.take(from))
	e.moved[from.Block().String()] = true
	return nil
}

// Taint marks the current object at an address for replacement.
func (e *Editor) Taint(addr addrs.Address) error {
	object := e.doc.current(addr)
	if object == nil {
		return fmt.Errorf("%s %w", addr, ErrAbsent)
	}
	object["status"] = tainted
	return nil
}

// Untaint clears that mark.
func (e *Editor) Untaint(addr addrs.Address) error {
	object := e.doc.current(addr)
	if !slices.Equal(object["status"], tainted) {
		return fmt.Errorf("%s %w", addr, ErrNotTainted)
	}
	delete(object, "status")
	return nil
}

var tainted = json.RawMessage(`"tainted"`)

// Copy makes the instances what they are in another state, which may lack them.
func (e *Editor) Copy(from *State, addresses ...addrs.Address) error {
	source, err := e.source(from)
	if err != nil {
		return err
	}
	// All go first, so that a resource which is copied whole gets its provider back too.
	for _, addr := range addresses {
		e.doc.take(addr)
	}
	for _, addr := range addresses {
		e.doc.take(addr) // it may be listed twice
		if objects := source.objects(addr); len(objects) > 0 {
			copies := make([]fields, len(objects))
			for i, object := range objects {
				copies[i] = maps.Clone(object)
			}
			e.doc.put(addr, source.resources[addr.Resource()].fields, copies)
		}
	}
	return nil
}

func (e *Editor) source(state *State) (_ *document, err error) {
	if e.sources[state] == nil {
		e.sources[state], err = parseDocument(state.Raw)
	}
	return e.sources[state], err
}

// Replace makes the copy another state, outputs included.
func (e *Editor) Replace(with *State) error {
	doc, err := parseDocument(with.Raw)
	if err == nil {
		e.doc, e.moved = doc, map[string]bool{}
	}
	return err
}

// State returns the result. Its serial is one above the first state's, however
// many changes were made, so `state push` refuses it if anyone else has written
// in the meantime.
func (e *Editor) State() (*State, error) {
	e.dropStaleDependencies()
	e.doc.fields["serial"] = strconv.AppendUint(nil, e.base.Serial+1, 10)
	if e.base.Lineage != "" {
		// A backend with nothing in it may have made a lineage up, and then wants it back.
		e.doc.fields["lineage"] = encode(e.base.Lineage)
	}
	return Parse(e.doc.encode())
}

// dropStaleDependencies clears the whole list of each current object that
// depended on a moved one. The next apply records it again.
func (e *Editor) dropStaleDependencies() {
	if len(e.moved) == 0 {
		return
	}
	for _, resource := range e.doc.order {
		for _, key := range resource.keys() {
			object := currentOf(resource.instances[key])
			var blocks []string
			_ = json.Unmarshal(object["dependencies"], &blocks) // most objects have none
			if slices.ContainsFunc(blocks, func(block string) bool { return e.moved[block] }) {
				delete(object, "dependencies")
			}
		}
	}
}

// SameEntries reports whether two states hold the same objects with the same
// values, providers and dependencies, in whatever order.
func (s *State) SameEntries(other *State) bool { return maps.Equal(s.entries(), other.entries()) }

func (s *State) entries() map[string]string {
	entries := make(map[string]string, len(s.Objects))
	for _, o := range s.Objects {
		dependencies := slices.Sorted(slices.Values(o.Dependencies))
		entries[o.Address.String()+" "+o.Deposed] = fmt.Sprint(o.Digest(), o.Provider, dependencies)
	}
	return entries
}
