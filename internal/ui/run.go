package ui

import (
	"context"
	"slices"
	"strings"

	"tfrepair/internal/fix/executor"
	"tfrepair/internal/lists"
	"tfrepair/internal/repair"
	"tfrepair/internal/ui/draw"
	"tfrepair/internal/words"
)

// runPage shows a repair or an undo as it runs, and then its result.
type runPage struct {
	root *root
	task *task
	// preview belongs to the task until that is done.
	preview  *executor.Preview
	undoes   string   // a repair's ID
	reverses []string // the findings whose fixes that undo reverses

	done     bool
	err      error
	findings []*repair.Finding // one for each job that was to run, as they now are

	pager  pager
	layout layout[bool]
}

func (a *app) perform(r *root, preview *executor.Preview, typed []string) {
	p := &runPage{root: r, preview: preview, pager: pager{tail: true}}
	if preview.Undoes != nil {
		p.undoes = preview.Undoes.ID
		for _, record := range preview.Undoes.Fixes {
			if len(record.Reversible()) > 0 {
				p.reverses = append(p.reverses, record.Finding)
			}
		}
	}
	a.push(p)
	r.outdated = true
	s := r.session
	const phase = "Checking that nothing has changed since the preview"
	p.task = a.start(r, phase, func(ctx context.Context, _ *task) func() {
		if p.undoes != "" {
			err := s.Undo(ctx, preview)
			return func() { p.undone(a, err) }
		}
		d, err := s.Run(ctx, preview, typed)
		cancelled := ctx.Err() != nil
		return func() {
			p.repaired(a, d, err)
			r.outdated = cancelled
		}
	})
	p.task.writes = true
}

func (p *runPage) end(a *app, err error) {
	p.done, p.err, p.pager = true, err, pager{}
	for _, other := range a.roots {
		other.stale = other != p.root
	}
}

func (p *runPage) repaired(a *app, d *repair.Diagnosis, err error) {
	p.end(a, err)
	p.root.diagnosed(d, nil)
	byID := make(map[string]*repair.Finding, len(d.Findings))
	for i := range d.Findings {
		byID[d.Findings[i].ID()] = &d.Findings[i]
	}
	for _, job := range p.preview.Runnable() {
		if f := byID[job.Finding]; f != nil && job.Ran {
			p.findings = append(p.findings, f)
			if f.Applied != nil {
				p.root.noteRepair(f)
			}
		}
	}
}

func (p *runPage) undone(a *app, err error) {
	p.end(a, err)
	p.root.noteUndo(p.undoes, p.reverses, p.preview.Jobs)
	a.rescan(p.root)
}

func (p *runPage) actions(a *app) actions {
	var as actions
	if !p.done {
		as.add(keyInterrupt, "stop", a.interrupt)
		as.add(keyLast, "", func() { p.pager.tail = true })
		return append(as, p.pager.actions()...)
	}
	back := func() { a.popTo(p.root.page) }
	as.add(keyEnter, "findings", back)
	as.add(keyBack, "", back)
	id := p.reversible()
	as.whenIdle(id != "", keyUndo, "undo", func() { a.previewUndo(p.root, id) })
	as.whenIdle(true, keyHistory, "history", func() { back(); a.showHistory(p.root) })
	return append(as, p.pager.actions()...)
}

func undoable(f *repair.Finding) bool { return f.Applied != nil && len(f.Applied.Undo) > 0 }

// reversible returns the repair that ran, if there was just one and it can be undone.
func (p *runPage) reversible() string {
	var ids []string
	for _, f := range p.findings {
		if f.Applied != nil {
			ids = append(ids, f.Applied.JournalID)
		}
	}
	ids = slices.Compact(ids)
	if len(ids) == 1 && slices.ContainsFunc(p.findings, undoable) {
		return ids[0]
	}
	return ""
}

func (p *runPage) view(a *app, width, height int) []draw.Line {
	inner := width - draw.Margin
	if !p.done {
		title := "Repairing"
		if p.undoes != "" {
			title = "Undoing " + p.undoes
		}
		return p.pager.draw(draw.Box{Title: draw.Strong.Text(title), Body: p.task.log(a.now(), inner)},
			"↓", width, height)
	}
	box := draw.Box{Title: p.title(), Body: p.layout.of(true, inner, func() []draw.Line {
		return draw.Paragraphs(p.results(inner), section("Steps", p.task.log(a.now(), inner-indent)))
	})}
	if r := p.root; !r.outdated && r.diagnosis != nil && (p.err == nil || p.undoes != "") {
		box.FootTitle, box.Foot = draw.Strong.Text("New diagnosis"), r.statusLines(inner)
	}
	return p.pager.draw(box, "↓", width, height)
}

func (p *runPage) title() draw.Line {
	fixed := 0
	for _, f := range p.findings {
		if f.Status == repair.StatusFixed {
			fixed++
		}
	}
	switch {
	case p.undoes != "" && p.err == nil:
		return draw.Good.Text("Undone")
	case p.undoes != "":
		return draw.Bad.Text("The undo failed")
	case p.err == nil && fixed == len(p.preview.Jobs):
		return draw.Good.Text("Repaired")
	case fixed > 0:
		return draw.Caution.Text("Partly repaired")
	default:
		return draw.Bad.Text("Not repaired")
	}
}

// results gives the outcome of each job, the failures first.
func (p *runPage) results(width int) []draw.Line {
	var failed, fixed [][]draw.Line
	if p.err != nil {
		failed = append(failed, append(markError.say(sentence(p.err.Error()), width),
			draw.Plain.Hang(draw.Space(indent), "Next: remove the cause and rescan. The history shows which steps ran.",
				width)...))
	} else if p.undoes != "" {
		for _, job := range p.preview.Jobs {
			fixed = append(fixed, jobHeading(markDone, job, nil, width))
		}
	}
	for _, g := range repair.Gather(p.findings) {
		for _, alike := range lists.GroupBy(g, func(f *repair.Finding) string { return f.Reason }) {
			if alike[0].Status == repair.StatusFixed {
				fixed = append(fixed, result(alike, width))
			} else {
				failed = append(failed, result(alike, width))
			}
		}
	}
	if refused := len(p.preview.Jobs) - len(p.preview.Runnable()); refused > 0 {
		failed = append(failed, markWarning.say(
			"The preview left out "+words.Count(refused, "fix")+". The list of findings shows what is still "+
				"unresolved.", width))
	}
	return draw.Paragraphs(append(failed, fixed...)...)
}

// result is for findings whose fixes ended in the same way.
func result(alike []*repair.Finding, width int) []draw.Line {
	f, m, inner := alike[0], markDone, width-indent
	var lines []draw.Line
	if f.Status != repair.StatusFixed {
		m, lines = markError, append(draw.Bad.Wrap(sentence(f.Reason), inner), draw.Plain.Wrap(nextStep(f), inner)...)
	}
	var names, afterwards []string
	var left []executor.Change
	for _, member := range alike {
		names = append(names, subject(&member.Finding))
		if applied := member.Applied; applied != nil {
			afterwards, left = append(afterwards, applied.Afterwards), append(left, applied.NextPlanChanges...)
		}
	}
	lines = slices.Concat(lines,
		draw.Plain.Wrap(strings.TrimSpace(strings.Join(lists.Distinct(afterwards), "\n")), inner),
		section("Changes left for your next apply", changes(left, inner-indent)))
	heading := titled(m.label(), draw.Strong, f.Title+": "+words.Few(names, 1), m.tone.Text(string(f.Status)), width)
	return append(heading, draw.Label(draw.Space(indent), lines)...)
}

func nextStep(f *repair.Finding) string {
	if f.Applied == nil {
		return "Nothing was changed.\nNext: remove the cause and run the fix again, or choose another fix."
	}
	return "Some steps of the fix took effect. The history lists them as repair " + f.Applied.JournalID + ".\n" +
		"Next: go back to the findings to see what you still need to do."
}
