package hcledit_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclwrite"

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
		if err != nil || len(excerpts) != 1 || excerpts[0].Line != 15 || strings.Contains(excerpts[0].Before, "\"b\"") {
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

func TestManyValuesOfOneMapGiveWhatEachWouldInTurn(t *testing.T) {
	const source = `m = {
  a = { x = 1 } # why
  b = { x = 1, long = 2 }
  c = {
    x    = 1
    long = 2
  }
  d = 1
}
`
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	isAligned := func(text []byte) bool { return string(hclwrite.Format(text)) == string(text) }
	for range 100 {
		var changes []hcledit.Change
		want := []byte(source)
		for range 6 {
			path := attr.Path{"m", pick("a", "b", "c", "d", "e"), pick("x", "long", "longest")}[:2+random.IntN(2)]
			value := []attr.Value{attr.Int(1), attr.Int(200), {}, attr.At(attr.Path{"x"}, attr.Int(3))}[random.IntN(4)]
			change := hcledit.SetValue{Path: path, Value: value, IsKey: random.IntN(2) == 0}
			next, err := change.Apply(want)
			if err != nil {
				continue
			}
			if change.IsKey && value.Kind() == attr.KindNumber && isAligned(want) && !isAligned(next) {
				t.Fatalf("%s has spoilt the alignment of\n%s\n%s", change, want, next)
			}
			changes, want = append(changes, change), next
		}
		got, err := hcledit.ApplyAll([]byte(source), changes, t.Context().Err)
		if err != nil || string(got) != string(want) {
			t.Fatalf("%s: got %v\n%s\nwant\n%s", changes, err, got, want)
		}
		excerpts, err := hcledit.Open([]byte(source)).Try(changes)
		for _, e := range excerpts {
			head := strings.Join(strings.SplitAfter(source, "\n")[:e.Line], "")
			tried := head + e.After + strings.TrimPrefix(source, head+e.Before)
			if err != nil || tried != string(want) {
				t.Fatalf("%s: tried %v\n%s\nwant\n%s", changes, err, tried, want)
			}
		}
	}
}
