package hcledit_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/hcledit"
)

func TestManyChangesGiveWhatEachWouldInTurn(t *testing.T) {
	const source = "\ufeff# head\nlocals { x = 1 } # why\n\n" +
		"resource \"a\" \"b\" {\n  # first\n  n {\n    v = 1\n  }\n" +
		"  n {\n    v = <<E\n}\nE\n  }\n}\nlocals {\n  y = { k = 1 }\n}\nresource \"a\" \"c\" {}"
	siblings := hcledit.Siblings{Type: "a", Name: "b", Path: attr.Path{"n"}, Count: 2}
	changes := []hcledit.Change{
		hcledit.SetValue{Block: []string{"locals"}, Path: attr.Path{"y", "new"}, Value: attr.Int(2), IsKey: true},
		hcledit.SetAttribute{
			Type: "a", Name: "b", Path: attr.Path{"n", "1", "v"}, Positions: []int{0}, Value: attr.Int(2),
		},
		hcledit.IgnoreChanges{Type: "a", Name: "c", Attributes: []string{"v"}},
		hcledit.Append{Blocks: []hcledit.Block{hcledit.Moved{From: "a.x", To: "a.c"}}},
		hcledit.AddBlock{
			Siblings: siblings, Block: hcledit.Nested{Type: "n", Arguments: attr.At(attr.Path{"v"}, attr.Int(0))},
		},
		hcledit.SetValue{Block: []string{"locals"}, Path: attr.Path{"x"}, Value: attr.Int(2)},
	}
	for _, newline := range []string{"\n", "\r\n"} {
		original := []byte(strings.ReplaceAll(source, "\n", newline))
		want := original
		for _, change := range changes {
			var err error
			if want, err = change.Apply(want); err != nil {
				t.Fatal(err)
			}
			if again, err := change.Apply(want); err != nil || string(again) != string(want) {
				t.Errorf("%s, a second time: %v\n%s", change, err, again)
			}
		}
		got, err := hcledit.ApplyAll(original, changes, t.Context().Err)
		if err != nil || string(got) != string(want) {
			t.Errorf("got %v\n%q\nwant\n%q", err, got, want)
		}
		if text := "{\n  n {\n    v = 0\n  }\n  # first\n"; !strings.Contains(string(got),
			strings.ReplaceAll(text, "\n", newline)) {
			t.Errorf("the new block has taken the comment of the next:\n%s", got)
		}
		excerpts, err := hcledit.Open(original).Try(changes[:1])
		if err != nil || len(excerpts) != 1 || excerpts[0].Line != 14 || strings.Contains(excerpts[0].Before, "\"b\"") {
			t.Errorf("the excerpts are %+v, %v", excerpts, err)
		}
	}
}

func TestManyChangesCanBeStopped(t *testing.T) {
	changes := []hcledit.Change{hcledit.SetValue{Path: attr.Path{"x"}, Value: attr.Int(2)}}
	_, err := hcledit.ApplyAll([]byte("x = 1\n"), changes, func() error { return context.Canceled })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
