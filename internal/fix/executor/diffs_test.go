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
