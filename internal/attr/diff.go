package attr

import (
	"maps"
	"slices"
	"strconv"
)

// A Difference is one part in which two values differ.
type Difference struct {
	Path   Path  `json:"path"`
	Before Value `json:"before"`
	After  Value `json:"after"`
}

// String renders the difference for people, with its secrets masked.
func (d Difference) String() string {
	return d.Path.String() + ": " + d.Before.String() + " → " + d.After.String()
}

// Diff lists the parts in which before and after differ in meaning.
func Diff(before, after Value) []Difference { return Loose.Diff(before, after) }

// Diff lists, in path order, the parts in which before and after do not Match.
// If a part is sensitive on one side it is masked on both.
func (t Tolerance) Diff(before, after Value) []Difference { return t.diff(nil, before, after) }

func (t Tolerance) diff(path Path, before, after Value) []Difference {
	if t.Match(before, after) {
		return nil
	}
	if before.sensitive || after.sensitive {
		// Even the keys of a sensitive map are secret.
		return []Difference{{path, before.AsSensitive(), after.AsSensitive()}}
	}
	var found []Difference
	for _, step := range commonSteps(before, after) {
		found = append(found, t.diff(append(slices.Clip(path), step), before.Get(step), after.Get(step))...)
	}
	if len(found) > 0 {
		return found
	}
	if before.IsSensitive() != after.IsSensitive() && !before.IsEmpty() && !after.IsEmpty() {
		before, after = before.AsSensitive(), after.AsSensitive()
	}
	return []Difference{{path, before, after}}
}

// commonSteps lists the field names or indexes at which to compare two collections. It returns nil if the two must
// be compared as a whole.
func commonSteps(a, b Value) []string {
	objectOrNull := func(v Value) bool { return v.kind == KindObject || v.kind == KindNull }
	if objectOrNull(a) && objectOrNull(b) {
		names := slices.AppendSeq(a.Keys(), maps.Keys(b.fields))
		slices.Sort(names)
		return slices.Compact(names)
	}
	// A list of nested blocks is easier to read block by block. A list of scalars is easier to read as a whole.
	if len(a.items) == 0 || len(a.items) != len(b.items) || a.items[0].kind != KindObject {
		return nil
	}
	steps := make([]string, len(a.items))
	for i := range steps {
		steps[i] = strconv.Itoa(i)
	}
	return steps
}

// CameAndWent compares two lists as sets. It returns the indexes in after of the added items, and the indexes in
// before of the removed items.
func (t Tolerance) CameAndWent(before, after Value) (came, went []int) {
	kept, items := make([]bool, after.Len()), after.Items()
	for i, old := range before.Items() {
		found := false
		for offset := range items {
			// Most items keep their index, so the search starts at that index.
			if j := (i + offset) % len(items); !kept[j] && t.Match(old, items[j]) {
				kept[j], found = true, true
				break
			}
		}
		if !found {
			went = append(went, i)
		}
	}
	for j := range items {
		if !kept[j] {
			came = append(came, j)
		}
	}
	return came, went
}
