package executor

import (
	"testing"

	"tfrepair/internal/terraform/hcledit"
)

// The expected hunks are the output of GNU diff -U0.
func TestHunkHeaders(t *testing.T) {
	for _, tt := range []struct{ before, after, want string }{
		{"a\nb\n", "a\nx\nb\n", "@@ -1,0 +2 @@\n+x\n"},
		{"a\nb\nc\n", "a\nc\n", "@@ -2 +1,0 @@\n-b\n"},
		{"", "a\nb\n", "@@ -0,0 +1,2 @@\n+a\n+b\n"},
		{"a\nb\nc\n", "b\nc\nx\ny\n", "@@ -1 +0,0 @@\n-a\n@@ -3,0 +3,2 @@\n+x\n+y\n"},
		{"a\nb", "a\nc\n", "@@ -2 +2 @@\n-b\n\\ No newline at end of file\n+c\n"},
	} {
		got, err := unifiedDiff("f", []hcledit.Excerpt{{Before: tt.before, After: tt.after}})
		if want := "--- f\n+++ f\n" + tt.want; err != nil || got != want {
			t.Errorf("%q to %q: got %v and\n%s\nwant\n%s", tt.before, tt.after, err, got, want)
		}
	}
}
