package kvs

import (
	"fmt"
	"strings"

	"tfrepair/internal/attr"
)

const (
	maxNamed     = 20
	maxKeyLength = 80
)

// count gives "1 key" or "3 keys".
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// list names the first few items, and counts the rest.
func list[T fmt.Stringer](items []T) string {
	var names []string
	for _, item := range items[:min(len(items), maxNamed)] {
		names = append(names, item.String())
	}
	if rest := len(items) - len(names); rest > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), rest)
	}
	return strings.Join(names, ", ")
}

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
	return []string{fmt.Sprintf(format, count(len(pairs), "key")) + ": " + list(pairs)}
}
