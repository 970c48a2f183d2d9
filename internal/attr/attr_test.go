package attr

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func parse(t *testing.T, text string) Value {
	t.Helper()
	value, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestEquivalence(t *testing.T) {
	for _, tc := range []struct {
		a, b string
		same bool
	}{
		{`null`, `""`, true},
		{`{"tags": {}, "list": []}`, `{"tags": null}`, true},
		{`{"a": {"b": null}}`, `null`, true},
		{`"{\"b\": 1, \"a\": [2]}"`, `"{\n\"a\":[2],\"b\":1}"`, true},
		{`"{\"a\": [1, 2]}"`, `"{\"a\": [2, 1]}"`, false},
		{`0`, `null`, false},
		{`false`, `null`, false},
		{`"1"`, `1`, false},
		{`[1, 2]`, `[2, 1]`, false},
		{`{"a": 1}`, `{"a": 1, "b": 2}`, false},
		{`9007199254740993`, `9007199254740992`, false},
	} {
		a, b := parse(t, tc.a), parse(t, tc.b)
		got := []bool{Loose.Match(a, b), Loose.Match(b, a), len(Diff(a, b)) == 0, a.Canonical() == b.Canonical()}
		if slices.Contains(got, !tc.same) {
			t.Errorf("%s and %s: got %v, want all %t", tc.a, tc.b, got, tc.same)
		}
	}
	if Loose.Match(Unknown(), Unknown()) {
		t.Error("two unknown values may differ")
	}
}

func TestDiffMasksBothSides(t *testing.T) {
	before := parse(t,
		`{"rule": [{"port": 80}], "tags": {"a": "1"}, "password": "old", "data": {"old-key": 1}, "id": "x"}`)
	after := parse(t, `{"rule": [{"port": 443}], "tags": {"b": "2"}, "password": "new", "data": {"new-key": 1}}`).
		WithSensitive(parse(t, `{"password": true, "data": true, "tags": {}}`)).
		WithUnknown(parse(t, `{"id": true, "rule": [{}]}`))
	want := `[data: (sensitive) → (sensitive) id: "x" → (known after apply) password: (sensitive) → (sensitive) ` +
		`rule.0.port: 80 → 443 tags.a: "1" → null tags.b: null → "2"]`
	if got := fmt.Sprint(Diff(before, after)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestOnlyRevealShowsASecret(t *testing.T) {
	plain := parse(t, `{"pairs": [{"key": "k", "value": "hunter2"}]}`)
	value := plain.WithSensitivePath("pairs", "*", "value")
	encoded, _ := json.Marshal(value)
	for _, shown := range []string{
		string(encoded), fmt.Sprintf("%v %s %#v", value, value, value),
		FromCty(value.Cty()).String(), value.AsSensitive().Get("pairs", "0").String(),
	} {
		if strings.Contains(shown, "hunter2") {
			t.Errorf("shown as %s", shown)
		}
	}
	revealed := strings.Contains(string(value.Reveal()), "hunter2")
	if !revealed || !slices.Equal(value.Secrets(), []string{"hunter2"}) || plain.IsSensitive() {
		t.Errorf("revealed as %s, with the secrets %q", value.Reveal(), value.Secrets())
	}
}

func TestGetNeverFails(t *testing.T) {
	value := parse(t, `{"list": [1], "text": "x"}`).With("later", Unknown())
	for _, path := range []Path{{"absent", "deeper"}, {"list", "1"}, {"list", "-1"}, {"list", "name"}, {"text", "0"}} {
		if got := value.Get(path...); !got.IsNull() {
			t.Errorf("%s is %s", path, got)
		}
	}
	n, ok := value.Get("list", "0").Int()
	if n != 1 || !ok || !value.Get("later", "part").IsUnknown() || !value.HasUnknown() {
		t.Errorf("the parts of %s read wrongly", value)
	}
}
