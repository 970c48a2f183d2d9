package attr_test

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"

	"tfrepair/internal/attr"
)

func FuzzParseAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range []string{
		``, ` `, `null`, ` "a" `, `""`, `"q\"\u00e9\ud83d\ude00\ud800é"`, "\"\xff\"", `9007199254740993`, `1e400`,
		`{"a": [1, {"b\n": null}, true], "a": "twice", "": {}}`, `[1,]`, `{"a"}`, `{1: 2}`, `{"a": 1} x`, `["a`, `[`,
	} {
		f.Add([]byte(seed))
	}
	decode := func(data []byte) (document any) {
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		_ = decoder.Decode(&document)
		return document
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		value, err := attr.Parse(data)
		if (err == nil) != json.Valid(data) {
			t.Fatalf("%q gives the error %v", data, err)
		}
		if err == nil && !reflect.DeepEqual(decode(value.Reveal()), decode(data)) {
			t.Errorf("%q became %s", data, value.Reveal())
		}
	})
}

func TestOnlyTheTypesOfDynamicValuesAreDropped(t *testing.T) {
	const stored = `{"dynamic": {"value": [{"value": 1, "type": "number"}], "type": ["tuple", ["dynamic"]]},
		"real": {"type": "string", "value": "v"}}`
	const want = `{"dynamic":[1],"real":{"type":"string","value":"v"}}`
	if got := attr.OfStateJSON([]byte(stored)).String(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
