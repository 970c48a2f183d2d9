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
	ErrOtherType  = errors.New("has a different type")
	ErrOtherBlock = errors.New("belongs to a different block")
	ErrNotTainted = errors.New("is not tainted")
)

// An Editor changes a copy of a state in memory, as the engine's state commands would. It keeps the fields that it
// does not know. A refused change leaves the copy as it was.
type Editor struct {
	base *State
	doc  *document
	// moved has the blocks from which an instance was moved.
	moved map[string]bool
	// sources caches the parsed states that instances were copied from.
	sources map[*State]*document
}

// Edit returns an Editor for a copy of the state.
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

// Untaint clears the tainted mark of the current object at an address.
func (e *Editor) Untaint(addr addrs.Address) error {
	object := e.doc.current(addr)
	if !slices.Equal(object["status"], tainted) {
		return fmt.Errorf("%s %w", addr, ErrNotTainted)
	}
	delete(object, "status")
	return nil
}

var tainted = json.RawMessage(`"tainted"`)

// Copy replaces the instances with their entries in another state. It removes an instance that the other state
// lacks.
func (e *Editor) Copy(from *State, addresses ...addrs.Address) error {
	source, err := e.source(from)
	if err != nil {
		return err
	}
	// Remove all the instances first, so that a resource whose instances are all copied also gets its provider
	// from the source.
	for _, addr := range addresses {
		e.doc.take(addr)
	}
	for _, addr := range addresses {
		e.doc.take(addr) // the address may be listed twice
		if objects := source.objects(addr); len(objects) > 0 {
			copies := make([]fields, len(objects))
			for i, object := range objects {
				copies[i] = maps.Clone(object)
			}
			e.doc.put(addr, source.resources[addr.Resource()].fields, copies)
		}
	}
	e.ensureLineage()
	return nil
}

func (e *Editor) source(state *State) (_ *document, err error) {
	if e.sources[state] == nil {
		e.sources[state], err = parseDocument(state.Raw)
	}
	return e.sources[state], err
}

// Replace replaces the whole copy with another state, outputs included.
func (e *Editor) Replace(with *State) error {
	doc, err := parseDocument(with.Raw)
	if err == nil {
		e.doc, e.moved = doc, map[string]bool{}
	}
	return err
}

// State returns the edited state. Its serial is one above the original serial, however many changes were made, so
// `state push` refuses it if anyone else has written the state in the meantime.
func (e *Editor) State() (*State, error) {
	e.dropStaleDependencies()
	e.doc.fields["serial"] = strconv.AppendUint(nil, e.base.Serial+1, 10)
	if e.base.Lineage != "" {
		// An empty backend may have generated a lineage, and then accepts only that lineage.
		e.doc.fields["lineage"] = encode(e.base.Lineage)
	}
	return Parse(e.doc.encode())
}

// dropStaleDependencies clears all the dependencies of each current object that depended on a moved block. The
// next apply records them again.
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

// Without returns the state as it would be if the instances were forgotten.
func (s *State) Without(addresses ...addrs.Address) (*State, error) {
	editor, err := s.Edit()
	if err != nil {
		return nil, err
	}
	for _, addr := range addresses {
		editor.doc.take(addr)
	}
	return editor.State()
}
