package ui

import (
	"fmt"
	"slices"

	"tfrepair/internal/repair"
	"tfrepair/internal/words"
)

// isSelected reports whether enter would preview a row's marked fix.
func (p *findingsPage) isSelected(r row) bool {
	if r.finding != nil {
		return p.selected[r.finding.ID()]
	}
	return len(p.selected) > 0 && len(r.group.offers()) > 0 &&
		!slices.ContainsFunc(r.group.takers[r.group.marked], func(id string) bool { return !p.selected[id] })
}

func (p *findingsPage) selectActions(a *app) actions {
	f, g := p.current(), p.currentGroup()
	var as actions
	as.when(fixable(f) && len(p.root.findings) > 1, keySelect, "select", func() { p.toggle(a) })
	as.when(g != nil && len(g.offers()) > 0, keySelect, "select", func() { p.toggleGroup(a, g) })
	as.when(len(p.listed) > 1 && p.fixable > 0, keySelectAll, "select all", func() { p.selectAll(a) })
	return as
}

func (p *findingsPage) toggle(a *app) {
	switch f := p.current(); {
	case p.selected[f.ID()]:
		delete(p.selected, f.ID())
	case p.marked(f).Manual:
		a.notify(markWarning, whyManual(p.marked(f)))
		return
	case !repair.Selection.Admits(p.marked(f)):
		a.notify(markWarning, "A destructive fix must run alone, so it cannot be selected.")
		return
	default:
		p.selected[f.ID()] = true
	}
	p.cursor.at = min(p.cursor.at+1, len(p.rows)-1)
}

func (p *findingsPage) toggleGroup(a *app, g *group) {
	switch {
	case p.isSelected(row{group: g}):
		p.unselect(g.members)
	case g.offer().Manual:
		a.notify(markWarning, whyManual(g.offer().Offer))
		return
	case !p.selectTakers(g.offer()):
		a.notify(markWarning, destructiveNotice)
		return
	}
	p.cursor.at = min(p.cursor.at+1, len(p.rows)-1)
}

// selectTakers marks and selects the offer's fix in each finding that has it, if those fixes may run together.
func (p *findingsPage) selectTakers(offer repair.GroupOffer) bool {
	if !repair.Selection.Admits(offer.Offer) {
		return false
	}
	for _, t := range offer.Takers {
		p.offers[t.ID()], p.selected[t.ID()] = t.Index, true
	}
	return true
}

func (p *findingsPage) unselect(findings []*repair.Finding) {
	for _, f := range findings {
		delete(p.selected, f.ID())
	}
}

// selectAll adds the marked fix of each finding that passes the filter, if it is routine.
func (p *findingsPage) selectAll(a *app) {
	for _, g := range p.groups {
		if g.marked > 0 && g.offer().Takers[0].Routine() {
			p.selectTakers(g.offer())
		}
	}
	left := 0
	for _, f := range p.listed {
		switch {
		case !fixable(f) || p.selected[f.ID()]:
		case !(repair.Taker{Finding: f, Index: p.offers[f.ID()]}).Routine():
			left++
		default:
			p.selected[f.ID()] = true
		}
	}
	if left > 0 {
		a.notify(markWarning, fmt.Sprintf("Selected %d. Left out %s that you must choose one by one. Such a fix is "+
			"a guess, is destructive, or reverts a change that you made.",
			len(p.selected), words.Count(left, "fix")))
	}
}

func (p *findingsPage) previewSelected(a *app) {
	var choices []repair.Choice
	for i := range p.root.findings {
		if f := &p.root.findings[i]; p.selected[f.ID()] {
			choices = append(choices, repair.Selection.Pick(f, p.offers[f.ID()]))
		}
	}
	a.preview(p.root, choices)
}

// previewSafe chooses as --fix would, among the findings that pass the filter.
func (p *findingsPage) previewSafe(a *app) {
	var choices []repair.Choice
	for _, f := range p.listed {
		if recommendsSafe(f) {
			choices = append(choices, repair.AllSafe.Pick(f, 0))
		}
	}
	a.preview(p.root, choices)
}
