package attr

import (
	"bytes"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Lenient makes the JSON decoder accept the same documents as encoding/json does.
var Lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// Parse reads one JSON document.
func Parse(data []byte) (Value, error) { return decoder{source: string(data)}.decode() }

// UnmarshalJSON implements json.Unmarshaler.
func (v *Value) UnmarshalJSON(data []byte) (err error) {
	*v, err = Parse(data)
	return err
}

// OfJSON is Parse for JSON that is known to be valid. Empty input gives null.
func OfJSON[Text ~string | ~[]byte](text Text) Value {
	if len(text) == 0 {
		return Value{}
	}
	value, _ := decoder{source: string(text)}.decode()
	return value
}

// OfStateJSON is OfJSON for the attributes in a state file, and gives the values that a plan would show.
//
// A state stores a value of dynamic type as {"value": ..., "type": ...}, in that order. The fields of
// a real object are sorted, so an object that happens to have these two fields is not mistaken for one.
func OfStateJSON(data []byte) Value {
	value, _ := decoder{source: string(data), dropTypes: true}.decode()
	return value
}

// A decoder builds a Value whose strings are parts of the source, and so take no more memory.
type decoder struct {
	source    string
	dropTypes bool // as OfStateJSON describes

	in     *jsontext.Decoder
	result Value
}

// decode goes through json.Unmarshal, which reuses its buffers and refuses text after the value.
func (d decoder) decode() (Value, error) {
	if err := json.Unmarshal([]byte(d.source), &d, Lenient); err != nil {
		return Value{}, err
	}
	return d.result, nil
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (d *decoder) UnmarshalJSONFrom(in *jsontext.Decoder) (err error) {
	d.in = in
	d.result, err = d.value()
	return err
}

func (d *decoder) value() (Value, error) {
	if d.in.PeekKind() == jsontext.KindString {
		text, err := d.text()
		return String(text), err
	}
	token, err := d.in.ReadToken()
	if err != nil {
		return Value{}, err
	}
	switch token.Kind() {
	case jsontext.KindNumber:
		return Value{kind: KindNumber, text: token.String()}, nil
	case jsontext.KindTrue, jsontext.KindFalse:
		return Bool(token.Bool()), nil
	case jsontext.KindBeginArray:
		return d.list()
	case jsontext.KindBeginObject:
		return d.object()
	default:
		return Value{}, nil
	}
}

func (d *decoder) text() (string, error) {
	quoted, err := d.in.ReadValue()
	if err != nil {
		return "", err
	}
	if bytes.ContainsRune(quoted, '\\') || !utf8.Valid(quoted) {
		text, _ := jsontext.AppendUnquote(nil, quoted) // it replaces invalid UTF-8, and only reports that
		return string(text), nil
	}
	end := int(d.in.InputOffset())
	return d.source[end-len(quoted)+1 : end-1], nil
}

func (d *decoder) list() (Value, error) {
	items := []Value{}
	for d.in.PeekKind() != jsontext.KindEndArray {
		item, err := d.value()
		if err != nil {
			return Value{}, err
		}
		items = append(items, item)
	}
	_, err := d.in.ReadToken()
	return List(items...), err
}

func (d *decoder) object() (_ Value, err error) {
	fields, name := map[string]Value{}, ""
	for d.in.PeekKind() != jsontext.KindEndObject {
		if name, err = d.text(); err != nil {
			return Value{}, err
		}
		if fields[name], err = d.value(); err != nil {
			return Value{}, err
		}
	}
	_, err = d.in.ReadToken()
	if value, ok := fields["value"]; ok && d.dropTypes && len(fields) == 2 && name == "type" {
		return value, err
	}
	return Object(fields), err
}
