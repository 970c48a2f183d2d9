package addrs

import (
	"strconv"
	"strings"

	"tfrepair/internal/attr"
)

// plainSteps parses an address that is ASCII and needs no unescaping, which is true of nearly all addresses. It returns
// false for any other text. It exists for speed: a journal or a plan has thousands of addresses, and HCL's parser is
// many times slower.
func plainSteps(text string) (steps []step, ok bool) {
	for {
		end := strings.IndexAny(text, ".[")
		if end < 0 {
			end = len(text)
		}
		next := step{name: text[:end]}
		if text = text[end:]; !isPlainName(next.name) {
			return nil, false
		}
		if inside, indexed := strings.CutPrefix(text, "["); indexed {
			key, rest, closed := strings.Cut(inside, "]")
			if next.index, ok = plainKey(key); !ok || !closed {
				return nil, false
			}
			text = rest
		}
		steps = append(steps, next)
		if text == "" {
			return steps, true
		}
		if text, ok = strings.CutPrefix(text, "."); !ok {
			return nil, false
		}
	}
}

func isPlainName(name string) bool {
	for i, c := range name {
		letter := c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
		if !letter && (i == 0 || c != '-' && (c < '0' || c > '9')) {
			return false
		}
	}
	return name != ""
}

func plainKey(key string) (attr.Value, bool) {
	if len(key) < 2 || key[0] != '"' || key[len(key)-1] != '"' {
		n, err := strconv.ParseUint(key, 10, 31)
		return attr.Int(int64(n)), err == nil
	}
	key = key[1 : len(key)-1]
	special := func(c rune) bool { return c < ' ' || c > '~' || strings.ContainsRune(`"\$%`, c) }
	return attr.String(key), !strings.ContainsFunc(key, special)
}
