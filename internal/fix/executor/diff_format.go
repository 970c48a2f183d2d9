package executor

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// formatDiff prints a diff that has no context lines, as `diff -U0` does. The library's String prints an empty range
// as if it had one line, which makes the header of every pure insertion or deletion wrong.
func formatDiff(diff udiff.UnifiedDiff) string {
	if len(diff.Hunks) == 0 {
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, "--- %s\n+++ %s\n", diff.From, diff.To)
	signs := map[udiff.OpKind]string{udiff.Delete: "-", udiff.Insert: "+"}
	for _, hunk := range diff.Hunks {
		var body strings.Builder
		counts := map[udiff.OpKind]int{}
		for _, line := range hunk.Lines {
			counts[line.Kind]++
			body.WriteString(signs[line.Kind] + line.Content)
			if !strings.HasSuffix(line.Content, "\n") {
				body.WriteString("\n\\ No newline at end of file\n")
			}
		}
		fmt.Fprintf(&out, "@@ -%s +%s @@\n%s",
			lineRange(hunk.FromLine, counts[udiff.Delete]), lineRange(hunk.ToLine, counts[udiff.Insert]), &body)
	}
	return out.String()
}

func lineRange(start, count int) string {
	switch count {
	case 0: // an empty range is named by the line before it
		return fmt.Sprintf("%d,0", start-1)
	case 1:
		return strconv.Itoa(start)
	}
	return fmt.Sprintf("%d,%d", start, count)
}
