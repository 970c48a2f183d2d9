package executor

import (
	"strings"
	"testing"

	"tfrepair/internal/attr"
)

func TestALongListIsShownAsWhatGoesAndComes(t *testing.T) {
	long, a, b := attr.String(strings.Repeat("x", maxWholeList)), attr.String("a"), attr.String("b")
	for _, c := range []struct {
		before, after attr.Value
		want          string
	}{
		{attr.List(long, a), attr.List(b, long), `[...,"a"] [...,"b"]`},
		{attr.List(long, a.AsSensitive()), attr.List(long), `[...,(sensitive)] [...]`},
		{attr.List(a, b), attr.List(a), `["a","b"] ["a"]`},
		{attr.List(long, a), attr.List(a, long), `[X,"a"] ["a",X]`},
		{long, attr.List(a), `X ["a"]`},
		{attr.List(long), attr.Unknown(), `[X] (known after apply)`},
	} {
		before, after := renderBoth(attr.Difference{Before: c.before, After: c.after})
		if got := strings.ReplaceAll(before+" "+after, long.String(), "X"); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
