package tfstate

import (
	"fmt"
	"maps"
	"slices"

	"tfrepair/internal/lists"
)

// Extends reports whether s is a later version of other, and has the same values for the objects that are in both.
// A higher serial alone does not show that. A run that cannot save its state raises the serial at each attempt, so
// its serial can be higher than that of a later run that did save.
func (s *State) Extends(other *State) bool {
	return len(other.Objects) == 0 || s.Serial > other.Serial && len(s.Conflicts(other)) == 0
}

// Conflicts returns the managed objects of other for which s has different values, with no sign of which values
// are newer. If s has an object as deposed, that object is known to be older and is no conflict.
func (s *State) Conflicts(other *State) []*Object {
	return lists.Where(other.Managed(), func(o *Object) bool {
		current := s.Object(o.Address)
		return o.Deposed == "" && current != nil && current.Digest() != o.Digest() && !s.HasAsDeposed(o)
	})
}

// HasAsDeposed reports whether s has an object of another state as a deposed object.
func (s *State) HasAsDeposed(o *Object) bool {
	return slices.ContainsFunc(s.Objects, func(own *Object) bool {
		return own.Address == o.Address && own.Deposed != "" && own.Digest() == o.Digest()
	})
}

// SameEntries reports whether two states have the same objects with the same values, providers and dependencies,
// in any order.
func (s *State) SameEntries(other *State) bool { return maps.Equal(s.entries(), other.entries()) }

func (s *State) entries() map[string]string {
	entries := make(map[string]string, len(s.Objects))
	for _, o := range s.Objects {
		dependencies := slices.Sorted(slices.Values(o.Dependencies))
		entries[o.Address.String()+" "+o.Deposed] = fmt.Sprint(o.Digest(), o.Provider, dependencies)
	}
	return entries
}
