// Package attr represents the attribute values of resources and provider configurations. A Value records which of
// its parts are unknown until apply and which are sensitive, so printing a Value never reveals a secret.
package attr

import (
	"maps"
	"slices"
	"strconv"
)

// Kind is the shape of a Value.
type Kind uint8

// The kinds of value. Sets and tuples are lists; maps are objects.
const (
	KindNull Kind = iota
	KindUnknown
	KindString
	KindNumber
	KindBool
	KindList
	KindObject
)

// A Value is an immutable attribute tree. The zero Value is null. Accessors
// never fail: asking for a part that is not there gives null, and any part of
// an unknown value is unknown.
type Value struct {
	kind      Kind
	sensitive bool
	text      string // a scalar as written, so that large numbers stay exact
	items     []Value
	fields    map[string]Value
}

// Unknown returns a value that is known only after apply.
func Unknown() Value { return Value{kind: KindUnknown} }

// String returns a string value.
func String(s string) Value { return Value{kind: KindString, text: s} }

// Int returns a number value.
func Int(n int64) Value { return Value{kind: KindNumber, text: strconv.FormatInt(n, 10)} }

// Bool returns a boolean value.
func Bool(b bool) Value { return Value{kind: KindBool, text: strconv.FormatBool(b)} }

// List returns a list of the items.
func List(items ...Value) Value { return Value{kind: KindList, items: items} }

// Object returns an object of the fields, which the caller must not change afterwards.
func Object(fields map[string]Value) Value { return Value{kind: KindObject, fields: fields} }

// Kind reports the value's shape.
func (v Value) Kind() Kind { return v.kind }

// IsNull reports whether the value is null or absent.
func (v Value) IsNull() bool { return v.kind == KindNull }

// IsUnknown reports whether the value itself is known only after apply.
func (v Value) IsUnknown() bool { return v.kind == KindUnknown }

// HasUnknown reports whether the value or any part of it is unknown.
func (v Value) HasUnknown() bool { return v.contains(Value.IsUnknown) }

// IsSensitive reports whether the value or any part of it is sensitive.
func (v Value) IsSensitive() bool { return v.contains(func(p Value) bool { return p.sensitive }) }

// IsWhollySensitive reports whether the value itself is a secret, and not only some part of it.
func (v Value) IsWhollySensitive() bool { return v.sensitive }

// IsEmpty reports whether the value is null, "" or a collection with no parts.
func (v Value) IsEmpty() bool { return v.kind != KindUnknown && v.text == "" && v.Len() == 0 }

// IsZero reports whether the value is empty, false or 0.
func (v Value) IsZero() bool {
	return v.IsEmpty() || v.kind == KindBool && !v.True() || v.kind == KindNumber && v.text == "0"
}

// Len counts the parts of a list or object.
func (v Value) Len() int { return len(v.items) + len(v.fields) }

// Text returns a string, number or boolean in clear, and "" for anything else.
// Use String for what people will read.
func (v Value) Text() string { return v.text }

// True reports whether the value is true or "true".
func (v Value) True() bool { return v.text == "true" }

// Int returns a whole number, also one that is written as a string.
func (v Value) Int() (int64, bool) {
	n, err := strconv.ParseInt(v.text, 10, 64)
	return n, err == nil
}

// Get follows a path of field names and, in lists, decimal indexes.
func (v Value) Get(path ...string) Value {
	for _, step := range path {
		var part Value
		switch v.kind {
		case KindUnknown:
			return v
		case KindList:
			if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(v.items) {
				part = v.items[i]
			}
		default:
			part = v.fields[step]
		}
		v = v.pass(part)
	}
	return v
}

// Items returns the parts of a list.
func (v Value) Items() []Value {
	items := make([]Value, len(v.items))
	for i, item := range v.items {
		items[i] = v.pass(item)
	}
	return items
}

// Keys returns the field names of an object, sorted.
func (v Value) Keys() []string { return slices.Sorted(maps.Keys(v.fields)) }

// With returns a copy of an object with one field set.
func (v Value) With(name string, field Value) Value {
	fields := make(map[string]Value, len(v.fields)+1)
	maps.Copy(fields, v.fields)
	fields[name] = field
	return Value{kind: KindObject, sensitive: v.sensitive, fields: fields}
}

// AsSensitive returns the value marked as a secret, with all its parts.
func (v Value) AsSensitive() Value {
	v.sensitive = true
	return v
}

// Secrets returns the sensitive strings in the value, in clear.
func (v Value) Secrets() []string {
	var found []string
	v.contains(func(p Value) bool {
		if p.sensitive && p.kind == KindString {
			found = append(found, p.text)
		}
		return false
	})
	return found
}

// Strings returns all the strings in the value, in clear.
func (v Value) Strings() []string { return v.AsSensitive().Secrets() }

// pass marks a part as sensitive if its container v is sensitive.
func (v Value) pass(part Value) Value {
	part.sensitive = part.sensitive || v.sensitive
	return part
}

func (v Value) contains(match func(Value) bool) bool {
	if match(v) {
		return true
	}
	for _, item := range v.items {
		if v.pass(item).contains(match) {
			return true
		}
	}
	for _, field := range v.fields {
		if v.pass(field).contains(match) {
			return true
		}
	}
	return false
}
