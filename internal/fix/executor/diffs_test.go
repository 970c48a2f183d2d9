package executor

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

// A line that did not change may hold a secret, however many lines around it did.
func TestADiffOfManyChangesShowsNoOtherLine(t *testing.T) {
	var before strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&before, "resource \"a\" \"r%d\" {\n  password = \"hunter2\"\n  size = \"old\"\n}\n\n", i)
	}
	after := strings.ReplaceAll(before.String(), `"old"`, `"new"`) + "moved {\n}\n"
	edits := changedLines(before.String(), after)
	diff, err := udiff.ToUnified("a", "a", before.String(), edits, 0)
	if err != nil || strings.Contains(diff, "hunter2") || strings.Count(diff, "\n+  size") != 1000 {
		t.Errorf("got %v and\n%.500s", err, diff)
	}
	if got, err := udiff.Apply(before.String(), edits); err != nil || got != after {
		t.Errorf("the diff does not lead to the new text: %v", err)
	}
}

func TestANewBlockIsShownWithItsOwnBrace(t *testing.T) {
	const head, block = "resource \"a\" \"b\" {\n  spec {\n  }\n", "\n  lifecycle {\n    ignore_changes = all\n  }\n"
	edits := alignedLines(head+"}\n", head+block+"}\n")
	if want := (udiff.Edit{Start: len(head), End: len(head), New: block}); len(edits) != 1 || edits[0] != want {
		t.Errorf("got %v, want %v", edits, want)
	}
}

func TestAlignedLinesLeadToTheNewText(t *testing.T) {
	texts := []string{"", "a"}
	for i := 0; len(texts) < 62; i++ {
		texts = append(texts, "a\n"+texts[i], "}\n"+texts[i])
	}
	for _, before := range texts {
		for _, after := range texts {
			if got, err := udiff.Apply(before, alignedLines(before, after)); err != nil || got != after {
				t.Fatalf("from %q to %q: got %q and %v", before, after, got, err)
			}
		}
	}
}

func TestADiffOfALargeMapShowsNoOtherKey(t *testing.T) {
	var limits strings.Builder
	for i := range 300 {
		fmt.Fprintf(&limits, "  size%d = \"old\"\n  password%[1]d = \"hunter2\"\n", i)
	}
	before := "limits = {\n" + limits.String() + "}\n"
	edits := changedLines(before, strings.ReplaceAll(before, `"old"`, `"new"`))
	diff, err := udiff.ToUnified("a", "a", before, edits, 0)
	if err != nil || strings.Contains(diff, "hunter2") || strings.Count(diff, "\n+  size") != 300 {
		t.Errorf("got %v and\n%.500s", err, diff)
	}
}
