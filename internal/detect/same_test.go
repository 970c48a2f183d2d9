package detect_test

import (
	"fmt"
	"strings"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
)

func TestSameness(t *testing.T) {
	relations := []struct {
		name  string
		holds func(planned, live attr.Value) bool
	}{
		{"identical", detect.Identical},
		{"equivalent", detect.Equivalent},
		{"untyped", detect.EquivalentUntyped},
		{"satisfies", func(planned, live attr.Value) bool { return detect.Satisfies(live, planned) }},
		{"describes", detect.Describes},
	}
	const allButIdentical = "equivalent untyped satisfies describes"
	for _, tt := range []struct{ planned, live, want string }{
		{`{"a":[1,"x"]}`, `{"a":[1,"x"]}`, "identical " + allButIdentical},
		{`null`, `null`, "identical " + allButIdentical},
		{`null`, `""`, allButIdentical},
		{`{"tags":null}`, `{"tags":{}}`, allButIdentical},
		{`"{\"a\":1,\"b\":2}"`, `"{ \"b\": 2, \"a\": 1 }"`, allButIdentical},
		{`false`, `null`, "untyped satisfies describes"},
		{`0`, `"0s"`, "untyped"},
		{`1`, `"1"`, "untyped describes"},
		{`["a","b"]`, `["b","a"]`, "untyped describes"},
		{`["a","a"]`, `["a","b"]`, "describes"},
		{`{"a":"false"}`, `{"a":null}`, ""},
		{`{"a":1}`, `{"a":1,"b":2}`, "describes"},
		{`"a.test"`, `"a.test."`, "describes"},
		{`7`, `null`, "describes"},
		{`"x"`, `null`, ""},
		{`{"a":1}`, `{"a":2}`, ""},
	} {
		var got []string
		for _, relation := range relations {
			if relation.holds(detecttest.Value(t, tt.planned), detecttest.Value(t, tt.live)) {
				got = append(got, relation.name)
			}
		}
		if got := strings.Join(got, " "); got != tt.want {
			t.Errorf("%s against %s: %q hold, want %q", tt.planned, tt.live, got, tt.want)
		}
	}
}

func TestAnUnknownValueIsOnlyEverSatisfied(t *testing.T) {
	unknown, known := attr.Unknown(), attr.String("x")
	if detect.Identical(unknown, unknown) || detect.Equivalent(unknown, unknown) {
		t.Error("two unknown values may differ")
	}
	if !detect.Satisfies(known, unknown) || detect.Satisfies(unknown, known) {
		t.Error("only the planned side may be unknown")
	}
}

func TestASecretThatIsNotReturnedIsStillDescribed(t *testing.T) {
	planned := detecttest.Value(t, `{"password":"x"}`).AsSensitive()
	if !detect.Describes(planned, detecttest.Value(t, `{"password":""}`)) {
		t.Error("a secret that is not returned counts as a difference")
	}
	if detect.Describes(planned, detecttest.Value(t, `{"password":"y"}`)) {
		t.Error("another secret does not count as a difference")
	}
}

func TestExactDiffSeesWhatDiffOverlooks(t *testing.T) {
	before := detecttest.Value(t, `{"doc":"{\"a\":1}","empty":null,"nested":null,"same":1,"tags":null}`)
	after := detecttest.Value(t, `{"doc":"{ \"a\":1}","empty":"","nested":{"a":null},"same":1,"tags":{}}`)
	want := `[doc: "{\"a\":1}" → "{ \"a\":1}" empty: null → "" nested: null → {"a":null} tags: null → {}]`
	if got := fmt.Sprint(detect.ExactDiff(before, after)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if got := attr.Diff(before, after); len(got) > 0 {
		t.Errorf("the loose diff has %s", got)
	}
}
