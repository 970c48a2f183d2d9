package ui

import (
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/ui/draw"
)

func hasItems(a detect.Attribute) bool { return len(a.Came)+len(a.Went) > 0 }

// differences draws the attributes in which the parties disagree, in their order: a list as
// the items that came and went, and any other in a table.
func differences(differing []detect.Attribute, width int) []draw.Line {
	var lines []draw.Line
	for rest := differing; len(rest) > 0; {
		run := slices.IndexFunc(rest, hasItems)
		if run == 0 {
			lines = slices.Concat(lines, draw.Strong.Wrap(attributeTitle(rest[0]), width), items(rest[0], width))
			rest = rest[1:]
			continue
		}
		if run < 0 {
			run = len(rest)
		}
		lines = append(lines, attributes(lists.Map(rest[:run], func(a detect.Attribute) detect.Attribute {
			a.Name = attributeTitle(a)
			return a
		}), width)...)
		rest = rest[run:]
	}
	return append(lines, signs(lists.Where(differing, func(a detect.Attribute) bool { return !hasItems(a) }), width)...)
}

func attributeTitle(a detect.Attribute) string {
	if a.WidensAccess {
		return a.Name + " (may widen access)"
	}
	return a.Name
}

// items uses words, since in the table + is what an apply brings, not what has come.
func items(a detect.Attribute, width int) []draw.Line {
	var lines []draw.Line
	add := func(label string, tone draw.Tone, texts ...string) {
		for _, text := range texts {
			head := draw.Join(draw.Space(indent), draw.Faint.Text(label).Fit(partyLabel(0).Width()))
			lines = append(lines, tone.Hang(head, text, width)...)
		}
	}
	add("Gained", draw.Caution, a.Came...)
	add("Lost", draw.Caution, a.Went...)
	if a.Config != a.State && a.Config != "null" {
		add("Config", draw.Plain, a.Config)
	}
	return lines
}

// tellsOfDrift reports whether a clause of evidence is the line of an attribute that all three parties have.
func tellsOfDrift(clause string, a detect.Attribute) bool {
	return a.Config != "" && a.State != "" && a.Live != "" && strings.HasPrefix(clause, a.Name+": ")
}
