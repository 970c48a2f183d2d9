package attr

import "strings"

// CanonicalText is Text, with any JSON document in it in one fixed form.
func (v Value) CanonicalText() string {
	if text := strings.TrimSpace(v.text); strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		if doc, err := Parse([]byte(text)); err == nil {
			return string(doc.Reveal())
		}
	}
	return v.text
}

// Canonical returns JSON, with secrets in clear, that is the same for all known
// values that match under Loose: for a hash or a map key.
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
