package kvs

import (
	"fmt"

	"tfrepair/internal/attr"
	"tfrepair/internal/words"
)

const (
	maxNamed     = 20
	maxKeyLength = 80
)

// list names the first few items, and counts the rest.
func list[T fmt.Stringer](items []T) string { return words.Few(words.Of(items), maxNamed) }

// String gives the pair's key, quoted. Its value is never shown.
func (p pair) String() string {
	if key := []rune(p.key.Text()); len(key) > maxKeyLength && !p.key.IsSensitive() {
		return attr.String(string(key[:maxKeyLength]) + "…").String()
	}
	return p.key.String()
}

// clause is one line of evidence about some keys, or none if there are no keys.
func clause(format string, pairs []pair) []string {
	if len(pairs) == 0 {
		return nil
	}
	return []string{fmt.Sprintf(format, words.Count(len(pairs), "key")) + ": " + list(pairs)}
}
