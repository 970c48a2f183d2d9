package attr

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Path leads from an object to one of its parts.
type Path []string

// String joins the steps with dots: tags.Name, rule.0.port.
func (p Path) String() string { return strings.Join(p, ".") }

// A Difference is one part in which two values disagree.
type Difference struct {
	Path   Path  `json:"path"`
	Before Value `json:"before"`
	After  Value `json:"after"`
}

// String renders the difference for people, with its secrets masked.
func (d Difference) String() string {
	return d.Path.String() + ": " + d.Before.String() + " → " + d.After.String()
}

// Diff lists, in path order, the parts in which before and after are not
// Equivalent. If a part is sensitive on one side it is masked on both.
func Diff(before, after Value) []Difference { return diff(nil, before, after) }

func diff(path Path, before, after Value) []Difference {
	if Equivalent(before, after) {
		return nil
	}
	steps := commonSteps(before, after)
	if before.sensitive || after.sensitive {
		// Even the keys of a sensitive map are secret.
		return []Difference{{path, before.AsSensitive(), after.AsSensitive()}}
	}
	if len(steps) == 0 {
		if before.IsSensitive() != after.IsSensitive() && !before.IsEmpty() && !after.IsEmpty() {
			before, after = before.AsSensitive(), after.AsSensitive()
		}
		return []Difference{{path, before, after}}
	}
	var found []Difference
	for _, step := range steps {
		found = append(found, diff(append(slices.Clip(path), step), before.Get(step), after.Get(step))...)
	}
	return found
}

// commonSteps lists the parts by which two containers can be compared, or
// nothing if they must be compared whole.
func commonSteps(a, b Value) []string {
	objectOrNull := func(v Value) bool { return v.kind == KindObject || v.kind == KindNull }
	if objectOrNull(a) && objectOrNull(b) {
		names := slices.AppendSeq(a.Keys(), maps.Keys(b.fields))
		slices.Sort(names)
		return slices.Compact(names)
	}
	// Lists of nested blocks read best block by block; lists of scalars, whole.
	if len(a.items) == 0 || len(a.items) != len(b.items) || a.items[0].kind != KindObject {
		return nil
	}
	steps := make([]string, len(a.items))
	for i := range steps {
		steps[i] = strconv.Itoa(i)
	}
	return steps
}

// Equivalent reports whether two values mean the same. Providers write null
// and empty interchangeably, and services reorder and reformat JSON documents,
// so neither counts as a difference. An unknown value is equivalent to nothing.
func Equivalent(a, b Value) bool {
	switch {
	case a.IsUnknown() || b.IsUnknown():
		return false
	case a.IsEmpty() && b.IsEmpty():
		return true
	case a.kind == KindString && b.kind == KindString:
		return a.text == b.text || a.canonicalText() == b.canonicalText()
	case a.kind == KindList && b.kind == KindList:
		return slices.EqualFunc(a.items, b.items, Equivalent)
	case a.kind == KindObject && b.IsNull():
		return covers(a, b)
	case b.kind == KindObject && (a.IsNull() || a.kind == KindObject):
		return covers(b, a) && !hasExtra(a, b)
	}
	return a.kind == b.kind && a.text == b.text
}

// covers reports whether every field of a has its equivalent in b.
func covers(a, b Value) bool {
	for name, field := range a.fields {
		if !Equivalent(field, b.fields[name]) {
			return false
		}
	}
	return true
}

// hasExtra reports whether a has a field of substance that b lacks.
func hasExtra(a, b Value) bool {
	for name, field := range a.fields {
		if _, ok := b.fields[name]; !ok && !Equivalent(field, Value{}) {
			return true
		}
	}
	return false
}

// canonicalText returns a string with any JSON document in it in one fixed form.
func (v Value) canonicalText() string {
	if text := strings.TrimSpace(v.text); strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		if doc, err := Parse([]byte(text)); err == nil {
			return string(doc.Reveal())
		}
	}
	return v.text
}

// Canonical returns JSON, with secrets in clear, that is the same for all known
// values that are Equivalent: for a hash or a map key.
func (v Value) Canonical() string { return string(v.normalised().Reveal()) }

func (v Value) normalised() Value {
	switch v.kind {
	case KindString:
		v.text = v.canonicalText()
	case KindList:
		v.items = v.Items()
		for i, item := range v.items {
			v.items[i] = item.normalised()
		}
	case KindObject:
		fields := map[string]Value{}
		for name, field := range v.fields {
			if field = field.normalised(); !field.IsNull() {
				fields[name] = field
			}
		}
		v.fields = fields
	}
	if v.IsEmpty() {
		return Value{}
	}
	return v
}
