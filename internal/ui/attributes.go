package ui

import (
	"cmp"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/ui/draw"
)

func hasItems(a detect.Attribute) bool { return len(a.Came)+len(a.Went) > 0 }

// differences draws the attributes in which the parties disagree, under the meaning of their marks.
func differences(differing []detect.Attribute, width int) []draw.Line {
	var legend []draw.Line
	if slices.ContainsFunc(differing, func(a detect.Attribute) bool { return !hasItems(a) }) {
		legend = draw.Faint.Wrap("+ after an apply, - replaced by it", width)
	}
	return append(legend, attributes(differing, width)...)
}

// attributes compares values, as a diff from what is wanted (+) to what is there (-). It
// makes a table only if no name or value must then be broken, since pieces are hard to compare.
func attributes(attrs []detect.Attribute, width int) []draw.Line {
	if len(attrs) == 0 {
		return nil
	}
	var names, each int
	for _, attr := range attrs {
		names = max(names, draw.Plain.Text(attributeTitle(attr)).Width()+gutter)
		for _, text := range append(valuesOf(attr), partyLabel(0).String()) {
			each = max(each, markAdded.label().Width()+draw.Plain.Text(text).Width()+gutter)
		}
	}
	if width < sideBySide || names+3*each > width || slices.ContainsFunc(attrs, hasItems) {
		return slices.Concat(lists.Map(attrs, func(a detect.Attribute) []draw.Line { return stacked(a, width) })...)
	}
	header := make([][]draw.Line, len(parties))
	cells := lists.Map(attrs, func(attr detect.Attribute) [][]draw.Line { return values(attr, each-gutter) })
	for party := range parties {
		if slices.ContainsFunc(cells, func(row [][]draw.Line) bool { return len(row[party]) > 0 }) {
			header[party] = []draw.Line{draw.Join(draw.Space(2), partyLabel(party))}
		}
	}
	// A party that has none of the values gets no column.
	tabulate := func(name draw.Line, row [][]draw.Line) []draw.Line {
		var kept [][]draw.Line
		for party, cell := range row {
			if header[party] != nil {
				kept = append(kept, cell)
			}
		}
		return draw.Beside([]draw.Line{name}, names, columns(each, kept...))
	}
	lines := tabulate(nil, header)
	for i, attr := range attrs {
		lines = append(lines, tabulate(draw.Strong.Text(attributeTitle(attr)), cells[i])...)
	}
	return lines
}

// stacked draws an attribute with a row for each party. The state gets none if it only repeats the configuration.
func stacked(attr detect.Attribute, width int) []draw.Line {
	lines := draw.Strong.Wrap(attributeTitle(attr), width)
	if hasItems(attr) {
		return append(lines, items(attr, width)...)
	}
	if attr.State == attr.Config && attr.Live != "" {
		attr.State = ""
	}
	for party, cell := range values(attr, width-indent-partyLabel(0).Width()) {
		lines = append(lines, draw.Label(draw.Join(draw.Space(indent), partyLabel(party)), cell)...)
	}
	return lines
}

// values returns each party's value. Where they disagree, those that differ from
// the configured one are marked to go. With none configured, the live one is right.
func values(attr detect.Attribute, width int) [][]draw.Line {
	texts := []string{attr.Config, attr.State, attr.Live}
	wanted := cmp.Or(attr.Config, attr.Live, attr.State)
	disputed := slices.ContainsFunc(texts, func(text string) bool { return text != "" && text != wanted })
	cells := make([][]draw.Line, len(texts))
	for party, text := range texts {
		m := mark{" ", draw.Plain}
		switch {
		case text != wanted:
			m = markRemoved
		case disputed && party == slices.Index(texts, wanted):
			m = markAdded
		}
		cells[party] = m.say(text, width)
	}
	return cells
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
