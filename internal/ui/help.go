package ui

import (
	"tfrepair/internal/fix"
	"tfrepair/internal/ui/draw"
)

// helpPage lists the keys, and explains the marks and the risks.
type helpPage struct{ pager pager }

func (p *helpPage) actions(a *app) actions {
	var as actions
	as.add(keyBack, "back", a.pop)
	as.add(keyHelp, "", a.pop)
	return append(as, p.pager.actions()...)
}

func (p *helpPage) view(_ *app, width, height int) []draw.Line {
	const column, gap = 68, 4
	inner := width - draw.Margin
	var body []draw.Line
	if inner >= 2*column+gap {
		body = draw.Beside(keyHelpLines(column), column+gap, legend(column))
	} else {
		body = draw.Paragraphs(keyHelpLines(inner), legend(inner))
	}
	return p.pager.draw(draw.Box{Title: draw.Strong.Text("Help"), Body: body}, "↓", width, height)
}

const termWidth = 13

func definition(term draw.Line, meaning string, width int) []draw.Line {
	return draw.Plain.Hang(term.Fit(termWidth), meaning, width-indent)
}

func keyHelpLines(width int) []draw.Line {
	var sections [][]draw.Line
	for _, group := range keyGroups {
		var lines []draw.Line
		for _, k := range group.keys {
			lines = append(lines, definition(draw.Accent.Text(k.shown), k.help, width)...)
		}
		sections = append(sections, section(group.title, lines))
	}
	return draw.Paragraphs(sections...)
}

func legend(width int) []draw.Line {
	var marks, risks []draw.Line
	for _, m := range []struct {
		mark
		name, meaning string
	}{
		{markError, "error", "plan or apply will fail, or lose data"},
		{markWarning, "warning", "check this before the next apply"},
		{markUnchecked, "unchecked", "a check could not be made"},
		{markInfo, "info", "information only"},
		{markDone, "fixed", "a new diagnosis no longer finds the problem"},
		{markIgnored, "ignored", "does not affect the exit code"},
		{markSelected, "selected", "enter previews its fix"},
	} {
		marks = append(marks, definition(m.tone.Text(m.glyph+" "+m.name), sentence(m.meaning), width)...)
	}
	for risk, meaning := range riskMeanings {
		risks = append(risks, definition(riskLabel(fix.Risk(risk)), sentence(meaning), width)...)
	}
	return draw.Paragraphs(section("Marks", marks), section("Risks", risks))
}
