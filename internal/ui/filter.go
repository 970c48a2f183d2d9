package ui

import (
	"slices"
	"strings"

	"tfrepair/internal/ui/draw"
)

// askFilter asks for a filter, and calls set after each key. Cancelling clears the filter.
func (a *app) askFilter(title, current string, set func(text string)) {
	a.ask(&prompt{
		title: title, verb: "keep", text: current,
		changed: set, accepted: func(string) {}, cancelled: func() { set("") },
	})
}

func listTitle(name, filter string) draw.Line {
	if filter == "" {
		return draw.Strong.Text(name)
	}
	return draw.Join(draw.Strong.Text(name), draw.Accent.Text(" /"+filter))
}

// hasWords reports whether the text has each word of a filter, in any case.
func hasWords(text, filter string) bool {
	return containsAll(strings.ToLower(text), filterWords(filter))
}

func filterWords(filter string) []string { return strings.Fields(strings.ToLower(filter)) }

func containsAll(text string, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}
