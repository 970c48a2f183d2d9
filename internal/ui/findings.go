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
	listed []*repair.Finding // those that pass the filter
	groups []*group          // of the listed findings
	opened map[string]bool   // by cause
	rows   []row
	filter string
	cursor cursor

	// offers is the fix marked for each finding, by ID, where it is not the first.
	offers   map[string]int
	selected map[string]bool
	fixable  int // how many listed findings have a fix
	safe     int // how many listed findings recommend a safe fix

	detail detailPane
}

// reload lists the root's findings again. The cursor stays on its finding if that is still unresolved, and
// otherwise moves to the most severe unresolved finding.
func (p *findingsPage) reload() {
	var at string
	if r, ok := p.currentRow(); ok && p.cursor.at > 0 {
		at = r.first().ID()
	}
	// A new diagnosis may offer other fixes under the same numbers.
	p.offers, p.selected = map[string]int{}, map[string]bool{}
	p.applyFilter()
	p.cursor.at = max(0, slices.IndexFunc(p.rows, func(r row) bool {
		return r.first().Unresolved() && r.first().ID() == at
	}))
}

func fixable(f *repair.Finding) bool { return f != nil && f.Unresolved() && len(f.Offers) > 0 }

func recommendsSafe(f *repair.Finding) bool {
	choice, ok, _ := repair.AllSafe.Choose(f)
	return ok && repair.AllSafe.Admits(f.Offers[choice.Offer])
}

// marked returns the fix that is marked for a fixable finding.
func (p *findingsPage) marked(f *repair.Finding) repair.Offer { return f.Offers[p.offers[f.ID()]] }

func (p *findingsPage) currentRow() (r row, ok bool) {
	if p.cursor.at < len(p.rows) {
		return p.rows[p.cursor.at], true
	}
	return r, false
}

// current returns the finding under the cursor. It is nil on a group's row.
func (p *findingsPage) current() *repair.Finding {
	r, _ := p.currentRow()
	return r.finding
}

func (p *findingsPage) actions(a *app) actions {
	r, f, g := p.root, p.current(), p.currentGroup()
	read := func() { a.push(&detailPage{list: p}) }
	var as actions
	as.whenIdle(len(p.selected) > 0, keyEnter, fmt.Sprintf("preview %d selected", len(p.selected)), func() {
		p.previewSelected(a)
	})
	noFix := f != nil && !fixable(f) || g != nil && len(g.offers()) == 0
	as.when(len(p.selected) == 0 && noFix, keyEnter, "read", read)
	as = append(as, p.fixActions(a, len(p.selected) == 0)...)
	as = append(as, p.foldActions()...)
	as.when(len(p.selected) > 0, keyBack, "unselect", func() { clear(p.selected) })
	as.when(len(p.selected) == 0 && p.filter != "", keyBack, "clear filter", func() { p.setFilter("") })
	as.when(len(p.selected) == 0 && p.filter == "" && len(a.roots) > 1, keyBack, "roots", func() {
		a.root = nil
		a.pop()
	})
	as.whenIdle(len(r.variables) > 0, keyVariables, "variables", func() { a.askVariables(r, r.variables) })
	as.whenIdle(p.safe > 0, keyAllSafe, "fix all safe", func() { p.previewSafe(a) })
	as = append(as, p.selectActions(a)...)
	as.when(r.task == nil, keyRescan, "rescan", func() { a.rescan(r) })
	as.whenIdle(r.diagnosis != nil, keyPlan, "plan", func() { a.showPlan(r) })
	as.whenIdle(r.session != nil, keyHistory, "history", func() { a.showHistory(r) })
	as.when(len(r.findings) > 0, keyFilter, "filter", func() {
		a.askFilter("Filter by address, rule, severity, file or any word", p.filter, p.setFilter)
	})
	as = append(as, p.findingActions(a)...)
	as.when(f != nil || g != nil, keyDetails, "details", read)
	as.whenIdle(r.session != nil, keyVersions, "versions", func() { a.showVersions(r) })
	return slices.Concat(as, p.detail.pager.paneActions(), p.cursor.actions(len(p.rows)))
}

const manualNotice = "This module is a copy, so make the edit in its source. Press c to copy the steps."

// whyManual says why an offer has no preview.
func whyManual(offer repair.Offer) string {
	if offer.NeedsRun {
		return "This fix needs a remote run, which you must start yourself. Press c to copy the steps."
	}
	return manualNotice
}

// fixActions choose among the current finding's fixes.
func (p *findingsPage) fixActions(a *app, preview bool) actions {
	f := p.current()
	if !fixable(f) {
		return p.groupActions(a, preview)
	}
	cycle := func(by int) func() {
		return func() {
			p.offers[f.ID()] = (p.offers[f.ID()] + by + len(f.Offers)) % len(f.Offers)
			if !repair.Selection.Admits(p.marked(f)) {
				delete(p.selected, f.ID())
			}
		}
	}
	var as actions
	as.when(preview && p.marked(f).Manual, keyEnter, "", func() { a.notify(markWarning, whyManual(p.marked(f))) })
	as.whenIdle(preview && repair.OneFix.Admits(p.marked(f)), keyEnter, "preview", func() {
		a.preview(p.root, []repair.Choice{repair.OneFix.Pick(f, p.offers[f.ID()])})
	})
	as.when(len(f.Offers) > 1, keyNextFix, "other fix", cycle(1))
	as.when(len(f.Offers) > 1, keyPriorFix, "", cycle(-1))
	as.when(f.HasChoiceByAttribute(), keyChoose, "by attribute", func() { a.chooseByAttribute(p.root, f) })
	return as
}

// findingActions work on the current finding or group, in the list and on its own page.
func (p *findingsPage) findingActions(a *app) actions {
	at, ok := p.currentRow()
	if !ok {
		return nil
	}
	r, f, g := p.root, at.first(), p.currentGroup()
	var as actions
	as.whenIdle(!f.Location.IsZero(), keyEdit, "edit", func() { a.edit(r, f.Location) })
	switch {
	case g != nil && len(g.offers()) > 0:
		as.add(keyCopy, "copy", func() { a.copyCommands(g.offer().Steps) })
	case g != nil && f.Applied != nil: // its first member's commands would undo only a part
	case fixable(f):
		as.add(keyCopy, "copy", func() { a.copyCommands(p.marked(f).Steps) })
	case undoable(f):
		as.add(keyCopy, "copy undo", func() { a.copyCommands(f.Applied.Undo) })
	case f.Advice != "":
		as.add(keyCopy, "copy advice", func() { a.toClipboard("the advice", f.Advice) })
	}
	as.whenIdle(f.Unresolved() && g == nil, keyIgnore, "ignore", func() { p.askIgnore(a, f) })
	as.whenIdle(undoable(f), keyUndo, "undo", func() {
		a.previewUndo(r, f.Applied.JournalID)
	})
	return as
}

func (p *findingsPage) setFilter(text string) {
	p.filter = strings.TrimSpace(text)
	p.applyFilter()
}
