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
