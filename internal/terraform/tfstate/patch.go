package tfstate

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
)

// The fields of an object that a Correction's path may start with.
const (
	FieldAttributes   = "attributes"
	FieldIdentity     = "identity"
	FieldDependencies = "dependencies"
)

// ErrNoField means that the path of a Correction cannot be patched.
var ErrNoField = errors.New("has no such field to correct")

// A Correction sets or removes one field of an object.
type Correction struct {
	// Deposed is the key of a deposed object, or "" for the current object.
	Deposed string
	// Path starts with FieldAttributes, FieldIdentity or FieldDependencies.
	Path   attr.Path
	Value  attr.Value
	Remove bool
}

// WithoutDependencies returns the correction that removes blocks from the object's dependencies.
func (o *Object) WithoutDependencies(blocks ...string) Correction {
	kept := lists.Where(o.Dependencies, func(block string) bool { return !slices.Contains(blocks, block) })
	return Correction{
		Deposed: o.Deposed, Path: attr.Path{FieldDependencies},
		Value: attr.List(lists.Map(kept, attr.String)...), Remove: len(kept) == 0,
	}
}

// Field returns the value at a Correction's path, with its secrets marked.
func (o *Object) Field(path attr.Path) attr.Value {
	return attr.Object(map[string]attr.Value{
		FieldAttributes:   o.Attributes(),
		FieldIdentity:     o.Identity(),
		FieldDependencies: attr.List(lists.Map(o.Dependencies, attr.String)...),
	}).Get(path...)
}

// Patch corrects fields of an instance's objects.
func (e *Editor) Patch(addr addrs.Address, corrections ...Correction) error {
	objects := lists.Map(e.doc.objects(addr), maps.Clone)
	for _, c := range corrections {
		i := slices.IndexFunc(objects, func(o fields) bool { return attr.OfJSON(o["deposed"]).Text() == c.Deposed })
		if i < 0 {
			return fmt.Errorf("%s %w", addr, ErrAbsent)
		}
		if !c.allowed() || !objects[i].correct(c.Path, c) {
			return fmt.Errorf("%s %w: %s", addr, ErrNoField, c.Path)
		}
	}
	copy(e.doc.objects(addr), objects)
	return nil
}

func (c Correction) allowed() bool {
	if len(c.Path) == 0 || c.Value.HasUnknown() {
		return false
	}
	return c.Path[0] == FieldIdentity || c.Path[0] == FieldDependencies ||
		c.Path[0] == FieldAttributes && len(c.Path) > 1
}

// correct applies c at the path, and reports whether the path exists. Only the last step of the path may be new.
func (f fields) correct(path attr.Path, c Correction) bool {
	name := path[0]
	if len(path) == 1 {
		_, present := f[name]
		f.setOrDelete(name, c.Value.Reveal(), !c.Remove)
		return present || !c.Remove
	}
	corrected, ok := correctInside(f[name], path[1:], c)
	f[name] = corrected
	return ok
}

func correctInside(container json.RawMessage, path attr.Path, c Correction) (json.RawMessage, bool) {
	var object fields
	if json.Unmarshal(container, &object) == nil && object != nil {
		ok := object.correct(path, c)
		return encode(object), ok
	}
	var items []json.RawMessage
	i, err := strconv.Atoi(path[0])
	if err != nil || json.Unmarshal(container, &items) != nil || i < 0 || i >= len(items) {
		return container, false
	}
	item := fields{path[0]: items[i]}
	ok := item.correct(path, c)
	items = slices.Replace(items, i, i+1, slices.Collect(maps.Values(item))...)
	return encode(items), ok
}
