package ui

import (
	"cmp"
	"fmt"
	"slices"

	"tfrepair/internal/fix/executor"
	"tfrepair/internal/lists"
	"tfrepair/internal/repair"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/ui/draw"
)

// planActions is the order in which changes are counted, the most severe first.
var planActions = []tfplan.Action{
	tfplan.Delete, tfplan.Replace, tfplan.CreateAndForget, tfplan.Forget, tfplan.Update, tfplan.Create, tfplan.NoOp,
}

func planMark(action tfplan.Action) mark {
	if action.Idle() {
		return mark{"→", draw.Accent}
	}
	return actionMark(string(action))
}

func (p *planPage) view(_ *app, width, height int) []draw.Line {
	box, inner := draw.Box{Title: listTitle("Plan", p.filter)}, width-draw.Margin
	switch {
	case p.task != nil:
		box.Body = draw.Faint.Wrap("Reading every change of the plan.", inner)
	case p.err != nil:
		box.Body = markError.say(sentence(p.err.Error())+".", inner)
	case len(p.rows) == 0 && p.filter != "":
		box.Body = draw.Plain.Wrap("No change matches the search.", inner)
	case len(p.rows) == 0 && p.partial:
		box.Body = markWarning.say("The plan fails. It has no changes for the resources that were planned before "+
			"the failure.", inner)
	case len(p.rows) == 0:
		box.Body = draw.Plain.Wrap("The plan changes no resources.", inner)
	case p.whole:
		return p.pane("↓", width, height)
	default:
		above := draw.Label(draw.Space(1), []draw.Line{p.totals().Cut(width - 2)})
		return append(above, split(width, height-len(above), func(width, height int) []draw.Line {
			return p.cursor.draw(box, len(p.rows), 1, p.entry, width, height)
		}, func(width, height int) []draw.Line { return p.pane("J", width, height) })...)
	}
	return box.Draw(width, height)
}

// totals counts the changes that are listed, and so also explains the marks.
func (p *planPage) totals() draw.Line {
	var parts []draw.Line
	if p.partial {
		parts = append(parts, draw.Bad.Text("The plan fails, so changes may be missing."))
	}
	return draw.Separate(draw.Space(gutter), append(parts, actionCounts(p.tree)...)...)
}

func actionCounts(module *planNode) []draw.Line {
	var lines []draw.Line
	for _, action := range planActions {
		if count, verb := module.found[action], string(action); count > 0 {
			if action.Idle() {
				verb = "move/import"
			}
			m := planMark(action)
			lines = append(lines, m.tone.Text(fmt.Sprintf("%s %d %s", m.glyph, count, verb)))
		}
	}
	return lines
}

func (p *planPage) entry(i, width int) []draw.Line {
	const deepest = 4
	n := p.rows[i]
	label, tone := draw.Faint.Text("▾ "), draw.Strong
	var note draw.Line
	switch {
	case n.change != nil:
		label, tone = planMark(n.change.Action).label(), draw.Plain
		if f := p.finding(n); f != nil {
			note = markOf(f).tone.Text(markOf(f).glyph)
		}
	case n.closed:
		label = draw.Faint.Text("▸ ")
		// A closed module shows its most severe action.
		mostSevere := planActions[max(0, slices.IndexFunc(planActions, func(a tfplan.Action) bool {
			return n.found[a] > 0
		}))]
		note = planMark(mostSevere).tone.Text(fmt.Sprint(planMark(mostSevere).glyph, n.found[mostSevere]))
	}
	label = draw.Join(draw.Space(indent*min(n.depth, deepest)), label)
	name := draw.Distinguish(n.name, n.siblingNames(), width-label.Width()-note.Width()-min(1, len(note)))
	return []draw.Line{draw.Spread(draw.Join(label, tone.Text(name)), note, width)}
}

func (n *planNode) siblingNames() []string {
	return lists.Map(around(n.parent.children, n.place), func(sibling *planNode) string { return sibling.name })
}

func (p *planPage) pane(down string, width, height int) []draw.Line {
	n, inner := p.current(), width-draw.Margin
	if p.layout.subject != n {
		p.pager = pager{}
	}
	if n.change == nil {
		p.layout = layout[*planNode]{subject: n} // its counts change with the search
		body := draw.Paragraphs(draw.Strong.Wrap(string(n.module), inner), actionCounts(n))
		return p.pager.draw(draw.Box{Title: draw.Strong.Text("Module"), Body: body}, down, width, height)
	}
	m := planMark(n.change.Action)
	box := draw.Box{
		Title: m.tone.Text(sentence(actionOf(n.change))),
		Body:  p.layout.of(n, inner, func() []draw.Line { return p.describe(n.change, inner) }),
	}
	return p.pager.draw(box, down, width, height)
}

// describe says which data a change destroys and why, and then what the change does to each attribute.
func (p *planPage) describe(change *repair.PlannedChange, width int) []draw.Line {
	inner := width - indent
	var loss, moved, findings, diff []draw.Line
	if change.Loses != "" {
		loss = markError.say("The object's "+change.Loses+" will be lost.", width)
	}
	if !change.MovedFrom.IsZero() {
		moved = draw.Plain.Wrap("Moved from "+change.MovedFrom.String(), width)
	}
	for _, id := range change.Findings {
		if f := p.findings[id]; f != nil {
			text := "Finding: " + f.Title
			if width >= sideBySide { // a narrow pane keeps its room for the attributes
				text += ". " + summary(&f.Finding)
			}
			findings = append(findings, draw.Plain.Hang(markOf(f).label(), text, width)...)
		}
	}
	for _, a := range change.Attributes {
		diff = append(diff, plannedValue(a, inner)...)
	}
	return draw.Paragraphs(
		slices.Concat(draw.Strong.Wrap(change.Address.String(), width),
			draw.Faint.Wrap(change.Location.String(), width),
			moved, loss, findings),
		section("Cause", append(bullets(markItem.label(), change.Reasons, inner), cause(change.Cause, inner)...)),
		section("Attributes", diff),
	)
}

func plannedValue(a repair.PlannedAttribute, width int) []draw.Line {
	var lines []draw.Line
	switch {
	case a.After == "":
		lines = markRemoved.say(a.Name+" = "+cmp.Or(a.Before, "null"), width)
	case a.Before == "":
		lines = markAdded.say(a.Name+" = "+a.After, width)
	default:
		lines = draw.Label(markChanged.label(),
			changedValue(executor.Attribute{Name: a.Name, Before: a.Before, After: a.After}, width-indent))
	}
	if a.Forces {
		lines = append(lines, draw.Bad.Hang(draw.Space(indent), "forces the replacement", width)...)
	}
	return lines
}
