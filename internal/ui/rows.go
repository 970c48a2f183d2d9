package ui

import (
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/lists"
	"tfrepair/internal/repair"
	"tfrepair/internal/ui/draw"
)

// A row of the list is a finding, or a group of them.
type row struct {
	finding *repair.Finding // nil in a group's row
	group   *group          // nil for a finding that is in no group
}

// first returns the row's finding, or its group's first.
func (r row) first() *repair.Finding {
	if r.finding != nil {
		return r.finding
	}
	return r.group.members[0]
}

func (r row) isMember() bool { return r.finding != nil && r.group != nil }

// applyFilter lists the findings that have every word of the filter, the unresolved first.
func (p *findingsPage) applyFilter() {
	var unresolved, settled []*repair.Finding
	p.safe, p.fixable = 0, 0
	for i := range p.root.findings {
		switch f := &p.root.findings[i]; {
		case !mentions(f, p.filter):
		case f.Unresolved():
			unresolved = append(unresolved, f)
			if fixable(f) {
				p.fixable++
			}
			if recommendsSafe(f) {
				p.safe++
			}
		default:
			settled = append(settled, f)
		}
	}
	p.listed = slices.Concat(unresolved, settled)
	p.groups = lists.Map(repair.Gather(p.listed), func(members repair.Group) *group { return &group{members: members} })
	p.arrange()
	p.cursor = cursor{room: p.cursor.room}
}

// arrange gives each group a row, and a row to each member of an open group.
func (p *findingsPage) arrange() {
	p.rows = nil
	for _, g := range p.groups {
		if len(g.members) == 1 {
			p.rows = append(p.rows, row{finding: g.members[0]})
			continue
		}
		p.rows = append(p.rows, row{group: g})
		if p.opened[g.members[0].Group] {
			p.rows = append(p.rows, lists.Map(g.members, func(f *repair.Finding) row { return row{f, g} })...)
		}
	}
}

// goTo puts the cursor on a finding, and opens its group. It reports whether the list has it.
func (p *findingsPage) goTo(id string) bool {
	i := slices.IndexFunc(p.listed, func(f *repair.Finding) bool { return f.ID() == id })
	if i < 0 {
		return false
	}
	f := p.listed[i]
	p.opened[f.Group] = true
	p.arrange()
	p.cursor.at = slices.IndexFunc(p.rows, func(r row) bool { return r.finding == f })
	return true
}

func mentions(f *repair.Finding, filter string) bool {
	if filter == "" {
		return true
	}
	fields := []string{f.ID(), f.Title, f.Summary, f.Location.File, f.Severity.String(), string(f.Status)}
	return hasWords(strings.Join(fields, " "), filter)
}

// heading is the line above a row's address. Adjacent rows with the same heading share it.
func (r row) heading(width int) draw.Line {
	f := r.first()
	tone, title := draw.Plain, f.Title
	if !f.Unresolved() {
		tone = draw.Faint
	}
	var note draw.Line
	if r.group != nil {
		note = draw.Accent.Text(fmt.Sprintf("×%d", len(r.group.members)))
		f = r.group.members[0]
	}
	if f.Status == repair.StatusFailed {
		note = draw.Separate(draw.Space(1), markOf(f).tone.Text(string(f.Status)), note)
	}
	return draw.Spread(draw.Join(markOf(f).label(), tone.Text(title)), note, width)
}

func (r row) sharesHeading(above row) bool {
	if r.group != nil || above.group != nil {
		return r.isMember()
	}
	f, g := r.finding, above.finding
	return f.Title == g.Title && f.Status == g.Status && markOf(f) == markOf(g)
}

// rowHeight counts a row's lines when it is not the first in view, which always has its heading.
func (p *findingsPage) rowHeight(i int) int {
	if i > 0 && p.rows[i].sharesHeading(p.rows[i-1]) {
		return 1
	}
	return 2
}

// entry returns a row's heading and the line below it.
func (p *findingsPage) entry(i, width int) []draw.Line {
	r, under := p.rows[i], draw.Space(indent)
	if p.isSelected(r) {
		under = markSelected.label()
	}
	var text string
	switch {
	case r.finding != nil:
		text = draw.Distinguish(subject(&r.finding.Finding), p.neighbours(i), width-indent)
	case p.opened[r.first().Group]:
		text = fmt.Sprintf("▾ all %d", len(r.group.members))
	default:
		text = "▸ " + draw.Abridge(r.group.name(), width-2*indent)
	}
	return []draw.Line{r.heading(width), draw.Join(under, draw.Faint.Text(text))}
}

// nearby is the number of rows, on each side, from which a shortened address must still differ.
const nearby = 10

// around returns an item of a list with the nearby items.
func around[T any](items []T, i int) []T { return items[max(0, i-nearby):min(len(items), i+nearby+1)] }

func (p *findingsPage) neighbours(i int) []string {
	return lists.Map(around(p.rows, i), func(r row) string { return subject(&r.first().Finding) })
}
