package ui

import (
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/lists"
	"tfrepair/internal/ui/draw"
)

// rootsPage lists the roots, when there are several, as their diagnoses come in.
type rootsPage struct {
	rows   []*root // those that pass the filter
	filter string
	cursor cursor
}

func (p *rootsPage) actions(a *app) actions {
	setFilter := func(text string) {
		p.filter, p.cursor = strings.TrimSpace(text), cursor{}
		p.rows = slices.DeleteFunc(slices.Clone(a.roots), func(r *root) bool { return !hasWords(r.name, p.filter) })
	}
	var as actions
	as.when(len(p.rows) > 0, keyEnter, "open", func() { a.enter(p.rows[p.cursor.at]) })
	as.when(p.filter != "", keyBack, "clear filter", func() { setFilter("") })
	as.add(keyFilter, "filter", func() {
		a.askFilter("Filter by name", p.filter, setFilter)
	})
	as.add(keyRescan, "rescan all", func() {
		for _, r := range p.rows {
			if r.task == nil {
				r.queued, r.outdated = true, true
			}
		}
		a.scanQueued()
	})
	return append(as, p.cursor.actions(len(p.rows))...)
}

// enter shows a root's findings. If the root's scan was still queued, it starts now.
// No fix is offered from a diagnosis that is older than another root's repair.
func (a *app) enter(r *root) {
	a.root = r
	a.push(r.page)
	if r.stale {
		r.queued, r.outdated = true, true
	}
	a.scanQueued()
	if r.diagnosis != nil && r.task == nil {
		a.askVariables(r, r.diagnosis.MissingVariables)
	}
}

func (p *rootsPage) view(a *app, width, height int) []draw.Line {
	names := 0
	for _, r := range p.rows {
		names = max(names, min(width/2, draw.Plain.Text(r.name).Width()))
	}
	return p.cursor.draw(draw.Box{Title: listTitle("Roots", p.filter)}, len(p.rows), 1, func(i, _ int) []draw.Line {
		r := p.rows[i]
		label, status := a.rootStatus(r)
		name := draw.Distinguish(r.name, lists.Map(around(p.rows, i), func(r *root) string { return r.name }), names)
		return []draw.Line{draw.Join(label, draw.Plain.Text(name).Fit(names+gutter), status)}
	}, width, height)
}

func (a *app) rootStatus(r *root) (label, status draw.Line) {
	switch t := r.task; {
	case t != nil:
		status = draw.Separate(draw.Space(gutter), draw.Plain.Text(t.phase), draw.Plain.Text(t.counted()),
			draw.Faint.Text(duration(a.now().Sub(t.started))))
		return draw.Join(t.spinner(a.now()), draw.Space(1)), status
	case r.outdated:
		return draw.Space(indent), draw.Faint.Text("waiting")
	case r.err != nil:
		return markError.label(), draw.Bad.Text("no diagnosis: " + r.err.Error())
	}
	return r.statusMark().label(), r.headline()
}

// headline gives the status of a diagnosed root on one line. The most important part comes first, since the end
// may be cut off.
func (r *root) headline() draw.Line {
	var plan draw.Line
	switch pending := r.diagnosis.Pending; {
	case pending != nil && pending.Destroy > 0:
		plan = draw.Bad.Text(pending.Destroyed())
	case !r.counts.Healthy():
	case r.counts.Partial:
		plan = draw.Plain.Text("partly checked")
	case pending != nil && pending.Add+pending.Change > 0:
		plan = draw.Join(draw.Good.Text("healthy"),
			draw.Faint.Text(fmt.Sprintf(", %d to add, %d to change", pending.Add, pending.Change)))
	default:
		plan = draw.Good.Text("healthy")
	}
	return draw.Separate(draw.Space(gutter), plan, r.counts.draw(), draw.Plain.Text(strings.Join(r.problems, ", ")))
}
