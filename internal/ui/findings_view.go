package ui

import (
	"fmt"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/repair"
	"tfrepair/internal/ui/draw"
)

func (p *findingsPage) view(_ *app, width, height int) []draw.Line {
	if len(p.root.findings) == 0 {
		return p.detail.pager.draw(p.empty(width-draw.Margin), "J", width, height)
	}
	return split(width, height, p.list, func(width, height int) []draw.Line {
		if len(p.rows) == 0 {
			body := draw.Plain.Wrap("No finding matches the filter.", width-draw.Margin)
			return draw.Box{Body: body}.Draw(width, height)
		}
		return p.detail.draw(p, "J", width, height)
	})
}

// empty says why there is nothing to list.
func (p *findingsPage) empty(width int) draw.Box {
	switch r := p.root; {
	case r.err != nil:
		return draw.Box{Title: draw.Bad.Text("No diagnosis"), Body: draw.Paragraphs(
			markError.say(sentence(r.err.Error()), width),
			draw.Plain.Wrap("Remove the cause, then press r to try again.", width))}
	case r.outdated:
		return draw.Box{Title: draw.Strong.Text("Findings"), Body: draw.Faint.Wrap(
			"Looking for problems. This does not lock the state, and changes nothing.\n"+
				"Findings appear here as soon as they are found.", width)}
	case r.statusMark() != markDone:
		return draw.Box{Title: draw.Strong.Text("No findings"), Body: r.statusLines(width)}
	default:
		return draw.Box{Title: draw.Strong.Text("Nothing to repair"), Body: r.statusLines(width)}
	}
}

func (p *findingsPage) list(width, height int) []draw.Line {
	box := draw.Box{Title: listTitle("Findings", p.filter)}
	switch r := p.root; {
	case r.outdated || height < minHeight:
	case r.counts.Healthy():
		box.Foot = r.statusLines(width - draw.Margin)
	default:
		box.Foot = markInfo.say(adoptHint(r.diagnosis.Unsought), width-draw.Margin)
	}
	return p.cursor.drawHeaded(box, len(p.rows), p.rowHeight, p.entry, width, height)
}

func markOf(f *repair.Finding) mark {
	switch {
	case f.Status == repair.StatusFixed:
		return markDone
	case f.Status == repair.StatusIgnored:
		return markIgnored
	case f.Rule == detect.Unchecked:
		return markUnchecked
	case f.Severity == detect.Error:
		return markError
	case f.Severity == detect.Warning:
		return markWarning
	default:
		return markInfo
	}
}

// A detailPane shows the current finding or group, with its fixes always in view.
type detailPane struct {
	pager  pager
	layout layout[row]
}

func (d *detailPane) draw(list *findingsPage, down string, width, height int) []draw.Line {
	r, _ := list.currentRow()
	f, inner := r.first(), width-draw.Margin
	if d.layout.subject != r {
		d.pager = pager{}
	}
	box := draw.Box{
		Title: draw.Join(draw.Strong.Text(f.Title), draw.Faint.Text(" · "), markOf(f).tone.Text(statusOf(f))),
		Body: d.layout.of(r, inner, func() []draw.Line {
			if r.finding == nil {
				return r.group.detail(inner)
			}
			return detail(f, inner)
		}),
	}
	fixes, title, marked := f.Offers, "Fixes", list.offers[f.ID()]
	if r.finding == nil {
		fixes, title = r.group.fixes()
		marked = r.group.marked
	}
	if f.Unresolved() && len(fixes) > 0 {
		box.FootTitle = draw.Strong.Text(title)
		box.Foot = offers(fixes, marked, inner, height)
		// On a tall screen the fixes stay close to the evidence, and show their commands.
		if spare := box.Room(height) - len(box.Body) - 1; spare > 0 {
			rows := len(box.Foot) + spare
			if steps := commandLines(fixes[marked].Steps, inner-indent); len(steps) < spare {
				box.Foot = draw.Paragraphs(box.Foot, draw.Label(draw.Space(indent), steps))
			}
			box.Foot = draw.Fill(box.Foot, rows)
		}
	}
	return d.pager.draw(box, down, width, height)
}

func statusOf(f *repair.Finding) string {
	if f.Unresolved() {
		return f.Severity.String()
	}
	return string(f.Status)
}

func detail(f *repair.Finding, width int) []draw.Line {
	if f.Status == repair.StatusFixed {
		return draw.Paragraphs(outcome(f, width), section("What was wrong", evidence(&f.Finding, width-indent)))
	}
	return draw.Paragraphs(outcome(f, width), evidence(&f.Finding, width), footnotes(f, width))
}

func footnotes(f *repair.Finding, width int) []draw.Line {
	return draw.Paragraphs(manualSteps(f, width), draw.Faint.Wrap("More: tfrepair rules "+f.Rule, width))
}

// manualSteps lists the steps of the fixes that have no preview.
func manualSteps(f *repair.Finding, width int) []draw.Line {
	var steps, runs []string
	for _, offer := range f.Offers {
		if offer.NeedsRun {
			runs = append(runs, offer.Steps...)
		} else if offer.Manual {
			steps = append(steps, offer.Steps...)
		}
	}
	return append(section("By hand, in the module's source", commandLines(steps, width-indent)),
		section("By hand, in a remote run", commandLines(runs, width-indent))...)
}

// outcome says what has been done about a finding, if anything.
func outcome(f *repair.Finding, width int) []draw.Line {
	var lines []draw.Line
	switch f.Status {
	case repair.StatusFixed:
		lines = markDone.say("Fixed: a new diagnosis no longer finds this problem.", width)
	case repair.StatusFailed:
		lines = markError.say("The fix failed: "+f.Reason, width)
	case repair.StatusIgnored:
		lines = draw.Plain.Hang(markIgnored.label(), "Ignored: "+f.Reason, width)
	default:
		lines = markWarning.say(sentence(f.Reason), width)
	}
	if f.Applied != nil {
		lines = append(lines, draw.Plain.Hang(draw.Space(indent), f.Applied.Afterwards, width)...)
	}
	return lines
}

// offers lists the fixes, in a pane of this height. Most of the pane is kept for the evidence: if the fixes do
// not fit, the unmarked titles are first shortened, and then left out.
func offers(all []repair.Offer, marked, width, height int) []draw.Line {
	var whole, brief, alone []draw.Line
	for i, offer := range all {
		risk := riskLabel(offer.Risk)
		if offer.Manual {
			risk = draw.Caution.Text("by hand")
		}
		if offer.Failed {
			risk = draw.Join(markError.tone.Text("failed"), draw.Space(1), risk)
		}
		if i == marked {
			alone = titled(markPointer.label(), draw.Strong, offer.Title, risk, width)
			whole, brief = append(whole, alone...), append(brief, alone...)
		} else {
			whole = append(whole, titled(markItem.label(), draw.Plain, offer.Title, risk, width)...)
			brief = append(brief, draw.Spread(draw.Join(markItem.label(), draw.Plain.Text(offer.Title)),
				draw.Join(draw.Space(1), risk), width))
		}
	}
	switch {
	case len(whole) <= height/4:
		return whole
	case len(brief) < height/2:
		return brief
	default:
		alone = append(alone, draw.Faint.Text(fmt.Sprintf("  fix %d of %d", marked+1, len(all))))
		return alone[:clamp(height/2-1, 1, len(alone))]
	}
}

// detailPage is the detail pane on the whole screen.
type detailPage struct {
	list   *findingsPage
	detail detailPane
}

func (p *detailPage) actions(a *app) actions {
	as := p.list.fixActions(a, true)
	as.add(keyBack, "back", a.pop)
	as.add(keyDetails, "", a.pop)
	return slices.Concat(as, p.list.findingActions(a), p.detail.pager.actions())
}

func (p *detailPage) view(a *app, width, height int) []draw.Line {
	if len(p.list.rows) == 0 { // a rescan has emptied the list
		return p.list.view(a, width, height)
	}
	return p.detail.draw(p.list, "↓", width, height)
}
