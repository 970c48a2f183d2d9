package attr

import (
	"slices"
	"strings"
)

// A Path leads from an object to one of its parts.
type Path []string

// String joins the steps with dots: tags.Name, rule.0.port.
func (p Path) String() string { return strings.Join(p, ".") }

// Contains reports whether other is the same part as p, or is inside that part.
func (p Path) Contains(other Path) bool {
	return len(p) <= len(other) && slices.Equal(p, other[:len(p)])
}

// Overlaps reports whether either path contains the other.
func (p Path) Overlaps(other Path) bool { return p.Contains(other) || other.Contains(p) }

// At returns an object that has the value at the path, and has no other parts.
func At(path Path, value Value) Value {
	for _, step := range slices.Backward(path) {
		value = Object(map[string]Value{step: value})
	}
	return value
}
