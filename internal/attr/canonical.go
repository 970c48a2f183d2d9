package attr

import "strings"

// CanonicalText is like Text. If the text is a JSON document, it is returned with sorted keys and no white space.
func (v Value) CanonicalText() string {
	if text := strings.TrimSpace(v.text); strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		if doc, err := Parse([]byte(text)); err == nil {
			return string(doc.Reveal())
		}
	}
	return v.text
}

// Canonical returns JSON for use in a hash or as a map key. Known values that match under Loose give the same
// JSON. Secrets are not masked.
func (v Value) Canonical() string { return string(v.normalised().Reveal()) }

func (v Value) normalised() Value {
	switch v.kind {
	case KindString:
		v.text = v.CanonicalText()
	case KindList:
		v.items = v.Items()
		for i, item := range v.items {
			v.items[i] = item.normalised()
		}
	case KindObject:
		fields := map[string]Value{}
		for name, field := range v.fields {
			if plain := field.normalised(); !plain.IsNull() {
				fields[name] = plain
			}
		}
		v.fields = fields
	}
	if v.IsEmpty() {
		return Value{}
	}
	return v
}

// Pruned returns the value without the fields that are empty, false or 0, as a person would write it.
func (v Value) Pruned() Value {
	switch v.kind {
	case KindList:
		v.items = v.Items()
		for i, item := range v.items {
			v.items[i] = item.Pruned()
		}
	case KindObject:
		fields := map[string]Value{}
		for name, field := range v.fields {
			if !field.IsZero() {
				fields[name] = field.Pruned()
			}
		}
		v.fields = fields
	default:
	}
	return v
}
