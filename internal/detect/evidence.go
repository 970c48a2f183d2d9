package detect

import (
	"fmt"
	"strings"
	"time"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/words"
)

// MaxListed limits the length of a list in a finding's evidence.
const MaxListed = 10

// Listed describes the first few items, one per line, and counts the rest.
func Listed[T any](items []T, describe func(T) string) []string {
	var lines []string
	for _, item := range items[:min(len(items), MaxListed)] {
		lines = append(lines, describe(item))
	}
	if rest := len(items) - MaxListed; rest > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", rest))
	}
	return lines
}

// ExplainingMentions returns a finding's Explains function for errors with any of the phrases.
func ExplainingMentions(phrases ...string) func(tfdiags.Diagnostic) bool {
	return func(d tfdiags.Diagnostic) bool { return d.Mentions(phrases...) }
}

// Since formats a time with its age, as in "2026-01-02 15:04 UTC (3 hours ago)".
func (p *Pass) Since(t time.Time) string {
	return fmt.Sprintf("%s (%s ago)", words.Time(t), words.About(p.Now.Sub(t)))
}

// NameOrCount names up to three attributes, or counts them if there are more.
func NameOrCount(paths []attr.Path) string {
	if len(paths) > 3 {
		return words.Count(len(paths), "attribute")
	}
	return strings.Join(words.Of(paths), ", ")
}
