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

// ErrNoField is the reason for which Patch refuses a path.
var ErrNoField = errors.New("has no such field to correct")

// A Correction sets or removes one field of an object.
type Correction struct {
	// Deposed is the key of the object, if it is not the current one.
	Deposed string
	// Path starts with FieldAttributes, FieldIdentity or FieldDependencies.
	Path   attr.Path
	Value  attr.Value
	Remove bool
}

// WithoutDependencies returns the correction that takes blocks off the object's dependencies.
func (o *Object) WithoutDependencies(blocks ...string) Correction {
	kept := lists.Where(o.Dependencies, func(block string) bool { return !slices.Contains(blocks, block) })
	return Correction{
		Deposed: o.Deposed, Path: attr.Path{FieldDependencies},
		Value: attr.List(lists.Map(kept, attr.String)...), Remove: len(kept) == 0,
	}
}

// Field returns what a Correction's path leads to, with its secrets marked.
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

// correct reports whether the path leads anywhere. Only its last step may be new.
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

// EntryDigest identifies all that is stored of an instance and its deposed objects.
// Unlike an object's Digest it tells null from empty, and covers the identity, the
// dependencies and the provider. It is "" if the state lacks the instance.
func (s *State) EntryDigest(addr addrs.Address) string {
	var parts []string
	for _, o := range s.Instance(addr) {
		parts = append(parts, fmt.Sprintf("%q %t %s %s %q %q", o.Deposed, o.Tainted, o.Attributes().Reveal(),
			o.Identity().Reveal(), slices.Sorted(slices.Values(o.Dependencies)), o.StoredProvider))
	}
	if len(parts) == 0 {
		return ""
	}
	return digest(fmt.Append(nil, slices.Sorted(slices.Values(parts))))
}
