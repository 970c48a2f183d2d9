package tfplan

import (
	"strings"
	"sync"
	"unique"

	"github.com/go-json-experiment/json/jsontext"

	"tfrepair/internal/attr"
	"tfrepair/internal/secret"
)

// A lazyValue is an object's attributes. They are parsed on first use, because
// no rule looks at most resources of a large plan.
type lazyValue struct {
	get func() attr.Value
	// secrets does not keep the parsed value, since the masker asks every object for its secrets.
	secrets func() []string
}

func fixedValue(value attr.Value) *lazyValue {
	return &lazyValue{func() attr.Value { return value }, value.Secrets}
}

// rawJSON is JSON that has not been parsed yet. Equal texts share their memory:
// a plan has the values of each unchanged resource three times.
type rawJSON struct{ handle unique.Handle[string] }

func newRawJSON(text []byte) rawJSON { return rawJSON{unique.Make(string(text))} }

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (r *rawJSON) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	text, err := in.ReadValue()
	*r = newRawJSON(text)
	return err
}

func (r rawJSON) text() string {
	if r == (rawJSON{}) {
		return ""
	}
	return r.handle.Value()
}

func (r rawJSON) parse() attr.Value { return attr.OfJSON(r.text()) }

// asMask returns the zero rawJSON for a mask, such as after_unknown, that marks nothing.
func (r rawJSON) asMask() rawJSON {
	if strings.Contains(r.text(), "true") {
		return r
	}
	return rawJSON{}
}

// A rawObject is all that a lazyValue is made from.
type rawObject struct {
	resourceType               string
	values, unknown, sensitive rawJSON
}

func (o rawObject) parse() attr.Value {
	value := o.values.parse().WithUnknown(o.unknown.parse()).WithSensitive(o.sensitive.parse())
	return secret.Conceal(o.resourceType, value)
}

func (o rawObject) secrets() []string {
	if o.sensitive == (rawJSON{}) && !secret.Conceals(o.resourceType) {
		return nil
	}
	return o.parse().Secrets()
}

// A valuePool gives equal objects one lazyValue, so that they are parsed once.
type valuePool map[rawObject]*lazyValue

func (p valuePool) value(resourceType string, values, unknown, sensitive rawJSON) *lazyValue {
	object := rawObject{resourceType, values, unknown.asMask(), sensitive.asMask()}
	if p[object] == nil {
		p[object] = &lazyValue{sync.OnceValue(object.parse), object.secrets}
	}
	return p[object]
}
