package tfstate

import (
	"slices"

	"tfrepair/internal/lists"
)

// Extends reports whether s is other with more objects, and loses nothing of it.
// A higher serial alone does not show that: a run that cannot save raises the
// serial at each try, and so can be ahead of a later run that did save.
func (s *State) Extends(other *State) bool {
	return len(other.Objects) == 0 || s.Serial > other.Serial && len(s.Disputes(other)) == 0
}

// Disputes returns the managed objects of other for which s has other values, and
// no sign of which came later. An object that s holds as deposed is older.
func (s *State) Disputes(other *State) []*Object {
	return lists.Where(other.Managed(), func(o *Object) bool {
		current := s.Object(o.Address)
		return o.Deposed == "" && current != nil && current.Digest() != o.Digest() && !s.Deposes(o)
	})
}

// Deposes reports whether s holds an object of another state as deposed.
func (s *State) Deposes(o *Object) bool {
	return slices.ContainsFunc(s.Objects, func(own *Object) bool {
		return own.Address == o.Address && own.Deposed != "" && own.Digest() == o.Digest()
	})
}
