package adopt

import (
	"slices"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect/adopt/stateonly"
	"tfrepair/internal/lists"
)

func TestATextThatCanBeDividedInSeveralWaysGivesNoValue(t *testing.T) {
	const first, second = "tfrepair0markerend", "tfrepair1markerend"
	digits := stateonly.Form{Pattern: `\d+`}
	p := &probe{
		markers:  []marker{{form: digits, text: first}, {form: digits, text: second}},
		patterns: map[string]textPattern{},
	}
	for _, tt := range []struct {
		template, live string
		want           []string
	}{
		{first + "-" + second, "12-3", []string{"12", "3"}},
		{first + second, "12", []string{"1", "2"}},
		{first + second, "123", nil},
	} {
		readings := p.read(attr.String(tt.template), attr.String(tt.live), nil)
		if got := lists.Map(readings, func(r reading) string { return r.value }); !slices.Equal(got, tt.want) {
			t.Errorf("%s in %s: got %q, want %q", tt.template, tt.live, got, tt.want)
		}
	}
}

func TestOnlyAGeneratedValueOutweighsAUserWithNoObject(t *testing.T) {
	for value, want := range map[string]evidence{"x7k2p9": strongEvidence, "prod": noEvidence} {
		found := valueUser{listed: true, objects: [][]reading{{{
			marker: marker{output: output{attribute: "id"}}, value: value, context: "logs-",
		}}}}
		users, outweighed := majority([]valueUser{found, found, {listed: true}})
		v := lostValue{users: users, outweighed: outweighed}
		if got := v.evidenceFor(attr.At(attr.Path{"id"}, attr.String(value))); len(users) != 2 || got != want {
			t.Errorf("%s: got %d users and the evidence %d, want %d", value, len(users), got, want)
		}
		if tied, _ := majority([]valueUser{found, {listed: true}}); len(tied) != 2 {
			t.Error("one user outweighed another")
		}
	}
}
