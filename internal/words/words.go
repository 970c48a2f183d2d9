// Package words formats counts and lists in English, the same way everywhere.
package words

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Count gives "1 key", "3 keys" or "2 fixes".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "x"), strings.HasSuffix(noun, "s"):
		noun += "es"
	case strings.HasSuffix(noun, "y") && !strings.HasSuffix(noun, "ey") && !strings.HasSuffix(noun, "ay"):
		noun = noun[:len(noun)-1] + "ies"
	default:
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// And gives "a, b and c".
func And(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

// Few is like And, for a list that may be long. If there are more than most items, it gives "a, b and 7 more".
func Few(items []string, most int) string {
	if len(items) > most {
		items = append(slices.Clip(items[:most]), fmt.Sprintf("%d more", len(items)-most))
	}
	return And(items)
}

// Lines is like Few, for items that are shown one per line.
func Lines(items []string, most int) []string {
	if len(items) > most {
		return append(slices.Clip(items[:most]), fmt.Sprintf("and %d more", len(items)-most))
	}
	return items
}

// Capitalised returns the text with its first letter in upper case.
func Capitalised(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

// Of returns the String of each item.
func Of[T fmt.Stringer](items []T) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.String()
	}
	return texts
}
