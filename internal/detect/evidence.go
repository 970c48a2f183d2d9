package detect

import (
	"fmt"

	"tfrepair/internal/terraform/tfdiags"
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
