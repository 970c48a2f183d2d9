package ui

import (
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/repair"
)

// findingsPage is a root's list of findings, with the detail of one.
type findingsPage struct {
	root   *root
	rows   []*repair.Finding // those that pass the filter
	filter string
	cursor cursor

	// offers is the fix marked for each finding, by ID, where it is not the first.
	offers   map[string]int
	selected map[string]bool
	safe     int // how many rows recommend a safe fix

	detail detailPane
}

// reload takes up the root's findings anew. The cursor stays on its finding
// while that is unresolved, and otherwise goes to the gravest one that is.
func (p *findingsPage) reload() {
	var at string
	if f := p.current(); f != nil && p.cursor.at > 0 {
		at = f.ID()
	}
	// A new diagnosis may offer other fixes under the same numbers.
	p.offers, p.selected = map[string]int{}, map[string]bool{}
	p.sift()
	p.cursor.at = max(0, slices.IndexFunc(p.rows, func(f *repair.Finding) bool {
		return f.Unresolved() && f.ID() == at
	}))
}

// sift lists the findings that have every word of the filter, the unresolved first.
func (p *findingsPage) sift() {
	var unresolved, settled []*repair.Finding
	p.safe = 0
	for i := range p.root.findings {
		switch f := &p.root.findings[i]; {
		case !mentions(f, p.filter):
		case f.Unresolved():
			unresolved = append(unresolved, f)
			if recommendsSafe(f) {
				p.safe++
			}
		default:
			settled = append(settled, f)
		}
	}
	p.rows, p.cursor = slices.Concat(unresolved, settled), cursor{room: p.cursor.room}
}

func mentions(f *repair.Finding, filter string) bool {
	if filter == "" {
		return true
	}
	fields := []string{f.ID(), f.Title, f.Summary, f.Location.File, f.Severity.String(), string(f.Status)}
	return hasWords(strings.Join(fields, " "), filter)
}

func fixable(f *repair.Finding) bool { return f != nil && f.Unresolved() && len(f.Offers) > 0 }

func recommendsSafe(f *repair.Finding) bool {
	choice, ok, _ := repair.AllSafe.Choose(f)
	return ok && repair.AllSafe.Admits(f.Offers[choice.Offer])
}

// marked returns the fix that is marked for a fixable finding.
func (p *findingsPage) marked(f *repair.Finding) repair.Offer { return f.Offers[p.offers[f.ID()]] }

func (p *findingsPage) current() *repair.Finding {
	if p.cursor.at < len(p.rows) {
		return p.rows[p.cursor.at]
	}
	return nil
}

func (p *findingsPage) actions(a *app) actions {
	r, f := p.root, p.current()
	read := func() { a.push(&detailPage{list: p}) }
	var as actions
	as.whenIdle(len(p.selected) > 0, keyEnter, fmt.Sprintf("preview %d selected", len(p.selected)), func() {
		p.previewSelected(a)
	})
	as.when(len(p.selected) == 0 && !fixable(f) && f != nil, keyEnter, "read", read)
	as = append(as, p.fixActions(a, len(p.selected) == 0)...)
	as.when(len(p.selected) > 0, keyBack, "unselect", func() { clear(p.selected) })
	as.when(len(p.selected) == 0 && p.filter != "", keyBack, "clear filter", func() { p.setFilter("") })
	as.when(len(p.selected) == 0 && p.filter == "" && len(a.roots) > 1, keyBack, "roots", func() {
		a.root = nil
		a.pop()
	})
	as.whenIdle(len(r.variables) > 0, keyVariables, "variables", func() { a.askVariables(r, r.variables) })
	as.whenIdle(p.safe > 0, keyAllSafe, "fix all safe", func() { p.previewSafe(a) })
	as.when(fixable(f) && len(r.findings) > 1, keySelect, "select", func() { p.toggle(a) })
	as.when(r.task == nil, keyRescan, "rescan", func() { a.rescan(r) })
	as.whenIdle(r.session != nil, keyHistory, "history", func() { a.showHistory(r) })
	as.when(len(r.findings) > 0, keyFilter, "filter", func() { p.askFilter(a) })
	as = append(as, p.findingActions(a)...)
	as.when(f != nil, keyDetails, "details", read)
	return slices.Concat(as, p.detail.pager.paneActions(), p.cursor.actions(len(p.rows)))
}

const manualNotice = "This module is a copy. Make the edit in its source: c copies the steps."

// fixActions choose among the current finding's fixes.
func (p *findingsPage) fixActions(a *app, preview bool) actions {
	f := p.current()
	if !fixable(f) {
		return nil
	}
	turn := func(by int) func() {
		return func() {
			p.offers[f.ID()] = (p.offers[f.ID()] + by + len(f.Offers)) % len(f.Offers)
			if !repair.Selection.Admits(p.marked(f)) {
				delete(p.selected, f.ID())
			}
		}
	}
	var as actions
	as.when(preview && p.marked(f).Manual, keyEnter, "", func() { a.notify(markWarning, manualNotice) })
	as.whenIdle(preview && repair.OneFix.Admits(p.marked(f)), keyEnter, "preview", func() {
		a.preview(p.root, []repair.Choice{repair.OneFix.Pick(f, p.offers[f.ID()])})
	})
	as.when(len(f.Offers) > 1, keyNextFix, "other fix", turn(1))
	as.add(keyPriorFix, "", turn(-1))
	return as
}

// findingActions work on the current finding, in the list and on its own page.
func (p *findingsPage) findingActions(a *app) actions {
	r, f := p.root, p.current()
	if f == nil {
		return nil
	}
	var as actions
	as.whenIdle(!f.Location.IsZero(), keyEdit, "edit", func() { a.edit(r, f.Location) })
	switch {
	case fixable(f):
		as.add(keyCopy, "copy", func() { a.copyCommands(p.marked(f).Steps) })
	case f.Applied != nil && len(f.Applied.Undo) > 0:
		as.add(keyCopy, "copy undo", func() { a.copyCommands(f.Applied.Undo) })
	case f.Advice != "":
		as.add(keyCopy, "copy advice", func() { a.toClipboard("the advice", f.Advice) })
	}
	as.whenIdle(f.Unresolved(), keyIgnore, "ignore", func() { p.askIgnore(a, f) })
	as.whenIdle(f.Applied != nil && len(f.Applied.Undo) > 0, keyUndo, "undo", func() {
		a.previewUndo(r, f.Applied.JournalID)
	})
	return as
}

func (p *findingsPage) toggle(a *app) {
	switch f := p.current(); {
	case p.selected[f.ID()]:
		delete(p.selected, f.ID())
	case p.marked(f).Manual:
		a.notify(markWarning, manualNotice)
		return
	case !repair.Selection.Admits(p.marked(f)):
		a.notify(markWarning, "A destructive fix runs on its own, so it cannot be selected.")
		return
	default:
		p.selected[f.ID()] = true
	}
	p.cursor.at = min(p.cursor.at+1, len(p.rows)-1)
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
	for _, f := range p.rows {
		if recommendsSafe(f) {
			choices = append(choices, repair.AllSafe.Pick(f, 0))
		}
	}
	a.preview(p.root, choices)
}

func (p *findingsPage) setFilter(text string) {
	p.filter = strings.TrimSpace(text)
	p.sift()
}

func (p *findingsPage) askFilter(a *app) {
	a.ask(&prompt{
		title: "Filter by address, rule, severity, file or any word", verb: "keep", text: p.filter,
		changed: p.setFilter, accepted: func(string) {}, cancelled: func() { p.setFilter("") },
	})
}
