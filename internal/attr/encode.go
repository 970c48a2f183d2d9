package attr

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// MarshalJSON writes the value with its secrets masked, so that a Value in a report or a journal entry cannot
// reveal them.
func (v Value) MarshalJSON() ([]byte, error) { return v.encode(true), nil }

// Reveal returns the value as JSON with its secrets in clear, for a request
// body or a hash.
func (v Value) Reveal() json.RawMessage { return v.encode(false) }

// String renders the value on one line for people, with its secrets masked.
func (v Value) String() string {
	if word, ok := v.placeholder(true); ok {
		return word
	}
	return string(v.encode(true))
}

// GoString keeps secrets out of %#v.
func (v Value) GoString() string { return fmt.Sprintf("attr.Value(%s)", v) }

func (v Value) placeholder(mask bool) (string, bool) {
	switch {
	case v.kind == KindUnknown:
		return "(known after apply)", true
	case mask && v.sensitive && v.kind != KindNull:
		return "(sensitive)", true
	}
	return "", false
}

func (v Value) encode(mask bool) []byte {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(v.plain(mask)) // plain returns only types that JSON can express
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n"))
}

func (v Value) plain(mask bool) any {
	if word, ok := v.placeholder(mask); ok {
		return word
	}
	switch v.kind {
	case KindString:
		return v.text
	case KindNumber:
		return json.Number(v.text)
	case KindBool:
		return v.True()
	case KindList:
		items := make([]any, len(v.items))
		for i, item := range v.items {
			items[i] = item.plain(mask)
		}
		return items
	case KindObject:
		fields := make(map[string]any, len(v.fields))
		for name, field := range v.fields {
			fields[name] = field.plain(mask)
		}
		return fields
	default:
		return nil
	}
}
