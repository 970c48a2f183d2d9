package ui

import (
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/ui/draw"
	"tfrepair/internal/words"
)

// evidence draws a whole finding, starting with its cause.
func evidence(f *detect.Finding, width int) []draw.Line {
	top := append(heading(f, width), draw.Plain.Wrap(summary(f), width)...)
	return draw.Paragraphs(top, supportingEvidence(f, width))
}

// supportingEvidence returns the part below a finding's summary. The values that differ come first, and the
// values that agree come last.
func supportingEvidence(f *detect.Finding, width int) []draw.Line {
	valued := lists.Where(f.Attributes, func(a detect.Attribute) bool { return len(valuesOf(a)) > 0 })
	agreeing := lists.Where(valued, func(a detect.Attribute) bool { return len(valuesOf(a)) == 1 })
	differing := lists.Where(valued, func(a detect.Attribute) bool { return len(valuesOf(a)) > 1 })
	clauses := lists.Where(f.Evidence, func(clause string) bool {
		return !slices.ContainsFunc(differing, func(a detect.Attribute) bool { return restates(clause, a) })
	})
	return draw.Paragraphs(
		differences(differing, width),
		sides(f.Sides, width),
		chain(f.Chain, width),
		cause(f.Cause, width),
		bullets(markItem.label(), clauses, width),
		section("What to do", draw.Plain.Wrap(f.Advice, width-indent)),
		section("Values that agree", attributes(agreeing, width-indent)),
	)
}

// valuesOf lists the different values that the sources have.
func valuesOf(a detect.Attribute) []string {
	return lists.Distinct(lists.Where([]string{a.Config, a.State, a.Live}, func(text string) bool {
		return text != ""
	}))
}

// restates reports whether a clause of evidence says little more than an attribute's row of the table.
func restates(clause string, a detect.Attribute) bool {
	const glue = 40 // the words between the values
	if describesDrift(clause, a) {
		return true
	}
	for _, text := range append([]string{a.Name}, valuesOf(a)...) {
		if !strings.Contains(clause, text) {
			return false
		}
	}
	return len(clause) <= len(a.Name+a.Config+a.State+a.Live)+glue
}

// summary returns the finding in a sentence. It leaves out the address, which is shown above, and the list of
// attributes, which are shown below.
func summary(f *detect.Finding) string {
	text := f.Summary
	if len(f.Attributes) > 0 {
		names := lists.Map(f.Attributes, func(a detect.Attribute) string { return a.Name })
		text = strings.Replace(text, " ("+strings.Join(names, ", ")+")", "", 1)
	}
	if rest, ok := strings.CutPrefix(text, f.Address.String()+" "); ok && !f.Address.IsZero() {
		return "It " + rest
	}
	if slices.ContainsFunc(f.Attributes, func(a detect.Attribute) bool { return strings.HasPrefix(text, a.Name) }) {
		return text // a name keeps its case
	}
	return sentence(text)
}

// heading returns the object at fault and its location, on one line if they fit.
func heading(f *detect.Finding, width int) []draw.Line {
	name, place := draw.Strong.Text(subject(f)), draw.Faint.Text(f.Location.String())
	if name.Width()+place.Width()+2 <= width {
		return []draw.Line{draw.Spread(name, place, width), nil}
	}
	return slices.Concat(draw.Strong.Wrap(subject(f), width),
		draw.Faint.Wrap(f.Location.String(), width), []draw.Line{nil})
}

// subject names what a finding is about. A finding with no address is named by its ID, since a
// subject such as "default" says nothing alone.
func subject(f *detect.Finding) string {
	if f.Address.IsZero() {
		return f.ID()
	}
	return f.Address.String()
}

// sources names the places that an attribute's value can come from.
var sources = [3]string{"Config", "State", "Live"}

// sideBySide is the least width at which the sources get a column each.
const sideBySide = 72

func sourceLabel(source int) draw.Line { return draw.Faint.Text(sources[source]).Fit(len("Config  ")) }

func sides(s detect.Sides, width int) []draw.Line {
	var lines []draw.Line
	var header, cells [][]draw.Line
	texts := [3]string{s.Config, s.State, s.Live}
	for source, text := range texts {
		lines = append(lines, draw.Plain.Hang(sourceLabel(source), text, width)...)
		header = append(header, []draw.Line{sourceLabel(source)})
		cells = append(cells, draw.Plain.Wrap(text, width/3-gutter))
	}
	if width < sideBySide || slices.Contains(texts[:], "") {
		return lines
	}
	return append(columns(width/3, header...), columns(width/3, cells...)...)
}

const gutter = 2

func columns(width int, cells ...[]draw.Line) []draw.Line {
	if len(cells) == 1 {
		return cells[0]
	}
	return draw.Beside(cells[0], width, columns(width, cells[1:]...))
}

// chain draws the steps from a cause to the resource that it blocks.
func chain(links []string, width int) []draw.Line {
	const deepest = 4
	if len(links) == 0 {
		return nil
	}
	// The cause is named in full in the heading.
	lines := []draw.Line{draw.Plain.Text(draw.Abridge(links[0], width))}
	for i, link := range links[1:] {
		label := draw.Join(draw.Space(3*min(i, deepest)), draw.Faint.Text("└→ "))
		lines = append(lines, draw.Plain.Hang(label, link, width)...)
	}
	return lines
}

// cause draws the chain of causes of a delete or a replacement.
func cause(links []detect.Link, width int) []draw.Line {
	if len(links) < 2 {
		return nil
	}
	return slices.Concat(draw.Plain.Wrap(links[0].String(), width), chain(words.Of(links), width)[1:])
}
