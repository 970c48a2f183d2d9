package ui

import (
	"cmp"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/ui/draw"
	"tfrepair/internal/words"
)

// evidence returns all that a finding has to say, the cause first.
func evidence(f *detect.Finding, width int) []draw.Line {
	valued := lists.Where(f.Attributes, func(a detect.Attribute) bool { return len(valuesOf(a)) > 0 })
	agreeing := lists.Where(valued, func(a detect.Attribute) bool { return len(valuesOf(a)) == 1 })
	differing := lists.Where(valued, func(a detect.Attribute) bool { return len(valuesOf(a)) > 1 })
	clauses := lists.Where(f.Evidence, func(clause string) bool {
		return !slices.ContainsFunc(differing, func(a detect.Attribute) bool { return restates(clause, a) })
	})
	return draw.Paragraphs(
		append(heading(f, width), draw.Plain.Wrap(summary(f), width)...),
		differences(differing, width),
		sides(f.Sides, width),
		chain(f.Chain, width),
		cause(f.Cause, width),
		bullets(markItem.label(), clauses, width),
		section("What to do", draw.Plain.Wrap(f.Advice, width-indent)),
		section("Values that agree", attributes(agreeing, width-indent)),
	)
}

// valuesOf lists the different values that the parties have.
func valuesOf(a detect.Attribute) []string {
	return lists.Distinct(lists.Where([]string{a.Config, a.State, a.Live}, func(text string) bool {
		return text != ""
	}))
}

// restates reports whether a clause of evidence says little more than an attribute's row of the table.
func restates(clause string, a detect.Attribute) bool {
	const glue = 40 // the words between the values
	if tellsOfDrift(clause, a) {
		return true
	}
	for _, text := range append([]string{a.Name}, valuesOf(a)...) {
		if !strings.Contains(clause, text) {
			return false
		}
	}
	return len(clause) <= len(a.Name+a.Config+a.State+a.Live)+glue
}

// signs explains the marks of a table of attributes.
func signs(differing []detect.Attribute, width int) []draw.Line {
	if len(differing) == 0 {
		return nil
	}
	return draw.Faint.Wrap("+ after an apply, - replaced by it", width)
}

// summary returns the finding in a sentence, less the address that stands above it.
func summary(f *detect.Finding) string {
	if rest, ok := strings.CutPrefix(f.Summary, f.Address.String()+" "); ok && !f.Address.IsZero() {
		return "It " + rest
	}
	if slices.ContainsFunc(f.Attributes,
		func(a detect.Attribute) bool { return strings.HasPrefix(f.Summary, a.Name) }) {
		return f.Summary // a name keeps its case
	}
	return sentence(f.Summary)
}

// heading returns the object at fault and its place, on one line if they fit.
func heading(f *detect.Finding, width int) []draw.Line {
	name, place := draw.Strong.Text(subject(f)), draw.Faint.Text(f.Location.String())
	if name.Width()+place.Width()+2 <= width {
		return []draw.Line{draw.Spread(name, place, width), nil}
	}
	return slices.Concat(draw.Strong.Wrap(subject(f), width),
		draw.Faint.Wrap(f.Location.String(), width), []draw.Line{nil})
}

func subject(f *detect.Finding) string {
	if f.Address.IsZero() {
		return f.Subject
	}
	return f.Address.String()
}

var parties = [3]string{"Config", "State", "Live"}

// sideBySide is the least width at which the parties get a column each.
const sideBySide = 72

func partyLabel(party int) draw.Line { return draw.Faint.Text(parties[party]).Fit(len("Config  ")) }

func sides(s detect.Sides, width int) []draw.Line {
	var lines []draw.Line
	var header, cells [][]draw.Line
	texts := [3]string{s.Config, s.State, s.Live}
	for party, text := range texts {
		lines = append(lines, draw.Plain.Hang(partyLabel(party), text, width)...)
		header = append(header, []draw.Line{partyLabel(party)})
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

// attributes compares values, as a diff from what is wanted (+) to what is there (-).
func attributes(attrs []detect.Attribute, width int) []draw.Line {
	if len(attrs) == 0 {
		return nil
	}
	var lines []draw.Line
	if width < sideBySide {
		for _, attr := range attrs {
			lines = append(lines, draw.Strong.Wrap(attr.Name, width)...)
			for party, cell := range values(attr, width-indent-partyLabel(0).Width()) {
				lines = append(lines, draw.Label(draw.Join(draw.Space(indent), partyLabel(party)), cell)...)
			}
		}
		return lines
	}
	names := 0
	for _, attr := range attrs {
		names = max(names, min(width/4, draw.Plain.Text(attr.Name).Width()+gutter))
	}
	each := (width - names) / 3
	header := make([][]draw.Line, len(parties))
	for party := range parties {
		header[party] = []draw.Line{draw.Join(draw.Space(2), partyLabel(party))}
	}
	lines = draw.Beside(nil, names, columns(each, header...))
	for _, attr := range attrs {
		lines = append(lines, draw.Beside(draw.Strong.Wrap(attr.Name, names-gutter), names,
			columns(each, values(attr, each-gutter)...))...)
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

var (
	markAdded   = mark{"+", draw.Good}
	markRemoved = mark{"-", draw.Bad}
	markChanged = mark{"~", draw.Caution}
)

// chain draws the way from a cause to what it blocks.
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

// cause draws the way from where a delete or a replacement begins.
func cause(links []detect.Link, width int) []draw.Line {
	if len(links) < 2 {
		return nil
	}
	return slices.Concat(draw.Plain.Wrap(links[0].String(), width), chain(words.Of(links), width)[1:])
}
