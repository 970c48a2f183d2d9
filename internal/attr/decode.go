package attr

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Lenient makes the JSON decoder accept the same documents as encoding/json does.
var Lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// Parse reads one JSON document.
func Parse(data []byte) (Value, error) {
	var value Value
	if err := json.Unmarshal(data, &value, Lenient); err != nil {
		return Value{}, err
	}
	return value, nil
}

// OfJSON is Parse for JSON that is known to be valid. Empty input gives null.
func OfJSON(data []byte) Value {
	if len(data) == 0 {
		return Value{}
	}
	value, _ := Parse(data)
	return value
}

// OfStateJSON is OfJSON for the attributes in a state file, and gives the values that a plan would show.
//
// A state stores a value of dynamic type as {"value": ..., "type": ...}, in that order. The fields of
// a real object are sorted, so an object that happens to have these two fields is not mistaken for one.
func OfStateJSON(data []byte) Value {
	var value stateValue
	if json.Unmarshal(data, &value, Lenient) != nil {
		return Value{}
	}
	return Value(value)
}

type stateValue Value

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (v *stateValue) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	value, err := decoder{in, true}.value()
	*v = stateValue(value)
	return err
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (v *Value) UnmarshalJSONFrom(in *jsontext.Decoder) (err error) {
	*v, err = decoder{in, false}.value()
	return err
}

// UnmarshalJSON implements the Unmarshaler of encoding/json.
func (v *Value) UnmarshalJSON(data []byte) (err error) {
	*v, err = Parse(data)
	return err
}

type decoder struct {
	*jsontext.Decoder
	dropTypes bool // as OfStateJSON describes
}

func (d decoder) value() (Value, error) {
	token, err := d.ReadToken()
	if err != nil {
		return Value{}, err
	}
	switch token.Kind() {
	case jsontext.KindString:
		return String(token.String()), nil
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

func (d decoder) list() (Value, error) {
	items := []Value{}
	for d.PeekKind() != jsontext.KindEndArray {
		item, err := d.value()
		if err != nil {
			return Value{}, err
		}
		items = append(items, item)
	}
	_, err := d.ReadToken()
	return List(items...), err
}

func (d decoder) object() (Value, error) {
	fields, name := map[string]Value{}, ""
	for d.PeekKind() != jsontext.KindEndObject {
		token, err := d.ReadToken()
		if err != nil {
			return Value{}, err
		}
		name = token.String()
		if fields[name], err = d.value(); err != nil {
			return Value{}, err
		}
	}
	_, err := d.ReadToken()
	if value, ok := fields["value"]; ok && d.dropTypes && len(fields) == 2 && name == "type" {
		return value, err
	}
	return Object(fields), err
}
