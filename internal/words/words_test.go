package words

import (
	"fmt"
	"testing"
	"time"
)

func TestWords(t *testing.T) {
	abc := []string{"a", "b", "c"}
	for got, want := range map[string]string{
		Count(1, "key"): "1 key", Count(0, "key"): "0 keys", Count(2, "fix"): "2 fixes",
		Count(2, "alias"): "2 aliases", Count(2, "entry"): "2 entries",
		Capitalised("éa b"): "Éa b",
		And(nil):            "", And(abc[:1]): "a", Few(abc, 3): "a, b and c", Few(abc, 1): "a and 2 more",
		fmt.Sprintf("%q", Lines(abc, 2)):           `["a" "b" "and 1 more"]`,
		And(Of([]time.Month{time.May, time.June})): "May and June",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if abc[2] != "c" || abc[1] != "b" {
		t.Errorf("the caller's list is now %q", abc)
	}
}
