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

// differences draws the attributes whose values differ between the sources, below a legend for the marks.
func differences(differing []detect.Attribute, width int) []draw.Line {
	var legend []draw.Line
	if slices.ContainsFunc(differing, func(a detect.Attribute) bool { return !hasItems(a) }) {
		legend = draw.Faint.Wrap("+ value after apply, - value it replaces", width)
	}
	return append(legend, attributes(differing, width)...)
}

// attributes compares values, as a diff between the wanted value (+) and the present value (-). It makes a
// table only if every name and value fits on one line, since wrapped values are hard to compare.
func attributes(attrs []detect.Attribute, width int) []draw.Line {
	if len(attrs) == 0 {
		return nil
	}
	var names, each int
	for _, attr := range attrs {
		names = max(names, draw.Plain.Text(attributeTitle(attr)).Width()+gutter)
		for _, text := range append(valuesOf(attr), sourceLabel(0).String()) {
			each = max(each, markAdded.label().Width()+draw.Plain.Text(text).Width()+gutter)
		}
	}
	if width < sideBySide || names+3*each > width || slices.ContainsFunc(attrs, hasItems) {
		return slices.Concat(lists.Map(attrs, func(a detect.Attribute) []draw.Line { return stacked(a, width) })...)
	}
	header := make([][]draw.Line, len(sources))
	cells := lists.Map(attrs, func(attr detect.Attribute) [][]draw.Line { return values(attr, each-gutter) })
	for source := range sources {
		if slices.ContainsFunc(cells, func(row [][]draw.Line) bool { return len(row[source]) > 0 }) {
			header[source] = []draw.Line{draw.Join(draw.Space(2), sourceLabel(source))}
		}
	}
	// A source that has none of the values gets no column.
	tabulate := func(name draw.Line, row [][]draw.Line) []draw.Line {
		var kept [][]draw.Line
		for source, cell := range row {
			if header[source] != nil {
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

// stacked draws an attribute with a row for each source. The state gets no row if its value equals the
// configured value.
func stacked(attr detect.Attribute, width int) []draw.Line {
	lines := draw.Strong.Wrap(attributeTitle(attr), width)
	if hasItems(attr) {
		return append(lines, items(attr, width)...)
	}
	if attr.State == attr.Config && attr.Live != "" {
		attr.State = ""
	}
	for source, cell := range values(attr, width-indent-sourceLabel(0).Width()) {
		lines = append(lines, draw.Label(draw.Join(draw.Space(indent), sourceLabel(source)), cell)...)
	}
	return lines
}

// values returns each source's value. If they disagree, a value that differs from the configured value is
// marked as removed. If no value is configured, the live value is the wanted one.
func values(attr detect.Attribute, width int) [][]draw.Line {
	texts := []string{attr.Config, attr.State, attr.Live}
	wanted := cmp.Or(attr.Config, attr.Live, attr.State)
	disputed := slices.ContainsFunc(texts, func(text string) bool { return text != "" && text != wanted })
	cells := make([][]draw.Line, len(texts))
	for source, text := range texts {
		m := mark{" ", draw.Plain}
		switch {
		case text != wanted:
			m = markRemoved
		case disputed && source == slices.Index(texts, wanted):
			m = markAdded
		}
		cells[source] = m.say(text, width)
	}
	return cells
}

func attributeTitle(a detect.Attribute) string {
	if a.WidensAccess {
		return a.Name + " (may widen access)"
	}
	return a.Name
}

// items labels with words, because in the table + marks what an apply adds, and not what the live object has gained.
func items(a detect.Attribute, width int) []draw.Line {
	var lines []draw.Line
	add := func(label string, tone draw.Tone, texts ...string) {
		for _, text := range texts {
			head := draw.Join(draw.Space(indent), draw.Faint.Text(label).Fit(sourceLabel(0).Width()))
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

// describesDrift reports whether a clause of evidence describes an attribute that has a value in all three sources.
func describesDrift(clause string, a detect.Attribute) bool {
	return a.Config != "" && a.State != "" && a.Live != "" && strings.HasPrefix(clause, a.Name+": ")
}
