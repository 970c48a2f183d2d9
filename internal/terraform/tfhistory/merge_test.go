package tfhistory

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfstate"
	"tfrepair/internal/words"
)

// text writes a state with an object for each "name=id".
func text(serial int, objects ...string) string {
	entries := lists.Map(objects, func(object string) string {
		name, id, _ := strings.Cut(object, "=")
		return fmt.Sprintf(`{"mode":"managed","type":"x","name":%q,"instances":[{"attributes":{"id":%q}}]}`, name, id)
	})
	return fmt.Sprintf(`{"version":4,"serial":%d,"lineage":"l","resources":[%s]}`+"\n",
		serial, strings.Join(entries, ","))
}

func parse(t *testing.T, text string) *tfstate.State {
	t.Helper()
	state, err := tfstate.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func markers(ours, base, theirs string) []byte {
	if base != "" {
		base = "||||||| base\n" + base
	}
	return []byte("<<<<<<< ours\n" + ours + base + "=======\n" + theirs + ">>>>>>> theirs\n")
}

func TestMerge(t *testing.T) {
	deposing := strings.Replace(text(2, "a=1"), `"instances":[`,
		`"instances":[{"deposed":"d","attributes":{"id":"0"}},`, 1)
	for _, tt := range []struct{ name, ours, base, theirs, want, conflicts string }{
		{"each adds one", text(2, "a=1", "b=1"), "", text(3, "a=1", "c=1"), text(4, "a=1", "b=1", "c=1"), ""},
		{"a change with no base", text(2, "a=2"), "", text(2, "a=1"), "", "x.a"},
		{"one changes and removes", text(2, "a=1", "b=1"), text(1, "a=1", "b=1"), text(2, "a=2"), text(3, "a=2"), ""},
		{"both change", text(2, "a=3", "b=1"), text(1, "a=1"), text(2, "a=2"), "", "x.a"},
		{"one changes what the other removes", text(2, "a=2"), text(1, "a=1"), text(2), "", "x.a"},
		{"a deposed object would be lost", text(2, "a=1"), "", deposing, "", "x.a"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			c, err := ParseConflict(markers(tt.ours, tt.base, tt.theirs))
			if err != nil {
				t.Fatal(err)
			}
			merged, conflicts, err := c.Merge()
			if got := strings.Join(words.Of(conflicts), " "); err != nil || got != tt.conflicts {
				t.Fatalf("the conflicts are %q, %v", got, err)
			}
			if want := parse(t, tt.want); tt.want != "" && (!merged.SameEntries(want) || merged.Serial != want.Serial) {
				t.Errorf("the result is %s", merged.Raw)
			}
		})
	}
}

func TestWhatIsNoMergeOfOneState(t *testing.T) {
	whole := markers(text(2, "a=1"), "", text(2, "b=1"))
	for name, content := range map[string][]byte{
		"cut short":        whole[:len(whole)-20],
		"a side is broken": markers("{\n", "", text(2)),
		"two lineages":     markers(text(2), "", strings.Replace(text(2), `"l"`, `"m"`, 1)),
	} {
		if _, err := ParseConflict(content); err == nil || !HasConflictMarkers(content) {
			t.Errorf("%s was taken apart", name)
		}
	}
}

func TestAnOutputThatWasSetSinceIsKept(t *testing.T) {
	with := func(outputs string) *tfstate.State { return parse(t, `{"version":4,"outputs":{`+outputs+`}}`) }
	base := with(`"same":{"value":1},"rolled":{"value":1},"set":{"value":1}`)
	ours := with(`"same":{"value":1},"rolled":{"value":1},"set":{"value":3},"own":{"value":1}`)
	theirs := with(`"same":{"value":1},"rolled":{"value":2},"set":{"value":2},"lost":{"value":1}`)
	if got := ReconcileOutputs(base, ours, theirs); !slices.Equal(got, []string{"lost", "rolled"}) {
		t.Errorf("it takes %v", got)
	}
}
