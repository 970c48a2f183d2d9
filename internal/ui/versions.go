package ui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/repair"
	"tfrepair/internal/secret"
	"tfrepair/internal/ui/draw"
)

// versionsPage lists the state's stored versions, with what one of them changed.
type versionsPage struct {
	root   *root
	task   *task // until it has set all or err
	all    *repair.Versions
	err    error
	cursor cursor
	pager  pager
	layout layout[*repair.Version]
}

func (a *app) showVersions(r *root) {
	p, s := &versionsPage{root: r}, r.session
	a.push(p)
	p.task = a.start(r, "Listing the state's versions", func(ctx context.Context, _ *task) func() {
		all, err := s.Versions(ctx, "")
		return func() { p.task, p.all, p.err = nil, all, err }
	})
}

func (p *versionsPage) actions(a *app) actions {
	var as actions
	if p.task != nil {
		as.add(keyBack, "cancel", func() { p.task.cancel(); a.pop() })
		return as
	}
	if p.err != nil || len(p.all.List) == 0 {
		as.add(keyBack, "back", a.pop)
		return as
	}
	v := &p.all.List[p.cursor.at]
	as.whenIdle(!v.WasRead, keyEnter, "read", func() { p.read(a, v) })
	as.when(len(v.Restorable) > 0, keyEnter, "pick resources to restore", func() {
		a.push(&restorePage{root: p.root, version: v})
	})
	as.when(v.ID != "", keyCopy, "copy ID", func() { a.toClipboard("the version's ID", v.ID) })
	as.add(keyBack, "back", a.pop)
	as.add(keyVersions, "", a.pop)
	return slices.Concat(as, p.pager.paneActions(), p.cursor.actions(len(p.all.List)))
}

func (p *versionsPage) read(a *app, v *repair.Version) {
	s, id := p.root.session, v.ID
	p.task = a.start(p.root, "Reading the version", func(ctx context.Context, _ *task) func() {
		read, err := s.ReadVersion(ctx, id)
		return func() {
			p.task, p.layout = nil, layout[*repair.Version]{}
			if err != nil {
				a.notify(markError, sentence(err.Error()))
			} else {
				*v = read
			}
		}
	})
}

func (p *versionsPage) view(a *app, width, height int) []draw.Line {
	box := draw.Box{Title: draw.Strong.Text("Versions")}
	switch {
	case p.err != nil:
		box.Body = markError.say(sentence(p.err.Error()), width-draw.Margin)
		return box.Draw(width, height)
	case p.all == nil:
		return box.Draw(width, height)
	case len(p.all.List) == 0:
		box.Body = p.notes(width - draw.Margin)
		return box.Draw(width, height)
	}
	list := func(width, height int) []draw.Line {
		return p.cursor.draw(box, len(p.all.List), 2, func(i, width int) []draw.Line {
			return versionEntry(a, &p.all.List[i], width)
		}, width, height)
	}
	return split(width, height, list, func(width, height int) []draw.Line {
		v, inner := &p.all.List[p.cursor.at], width-draw.Margin
		if p.layout.subject != v {
			p.pager = pager{}
		}
		body := p.layout.of(v, inner, func() []draw.Line {
			return draw.Paragraphs(versionDetail(a, v, inner), p.notes(inner))
		})
		return p.pager.draw(draw.Box{Title: draw.Strong.Text("Version"), Body: body}, "J", width, height)
	})
}

func (p *versionsPage) notes(width int) (lines []draw.Line) {
	for _, note := range p.all.Notes {
		lines = append(lines, markInfo.say(note, width)...)
	}
	return lines
}

var entryMarks = map[repair.EntryAction]mark{
	repair.EntryAdded: markAdded, repair.EntryChanged: markChanged, repair.EntryRemoved: markRemoved,
}

func versionEntry(a *app, v *repair.Version, width int) []draw.Line {
	title := "not read yet"
	switch {
	case v.Deletion:
		title = "deleted"
	case v.WasRead && v.Lineage == "":
		title = "empty or damaged"
	case v.WasRead:
		title = fmt.Sprintf("serial %d", v.Serial)
	}
	var counts []draw.Line
	for _, action := range []repair.EntryAction{repair.EntryAdded, repair.EntryChanged, repair.EntryRemoved} {
		n := 0
		for _, change := range v.Changes {
			if change.Action == action {
				n++
			}
		}
		if m := entryMarks[action]; n > 0 {
			counts = append(counts, m.tone.Text(fmt.Sprint(m.glyph, n)))
		}
	}
	when := ""
	if v.Current {
		when = "current"
	} else if !v.Written.IsZero() {
		when = ago(a.now().Sub(v.Written))
	}
	return []draw.Line{
		draw.Spread(draw.Plain.Text(title), draw.Separate(draw.Space(1), counts...), width),
		draw.Spread(draw.Faint.Text("  "+when), draw.Faint.Text(v.Operation), width),
	}
}

func versionDetail(a *app, v *repair.Version, width int) []draw.Line {
	var facts []string
	if !v.Written.IsZero() {
		facts = append(facts, v.Written.In(a.now().Location()).Format("2006-01-02 15:04:05 MST"))
	}
	if v.Who != "" {
		facts = append(facts, cmp.Or(v.Operation, "written")+" by "+v.Who)
	}
	if v.Run != "" {
		facts = append(facts, "in "+v.Origin())
	}
	var changed []draw.Line
	for _, change := range v.Changes {
		changed = append(changed, entryMarks[change.Action].say(secret.Clean(change.Address.String()), width-indent)...)
		changed = append(changed, changedValues(change, width-indent)...)
	}
	if !v.WasRead {
		changed = draw.Faint.Wrap("Press enter to read this version.", width-indent)
	} else if len(changed) == 0 && v.Problem == "" {
		changed = draw.Faint.Wrap("No resource changed.", width-indent)
	}
	return draw.Paragraphs(
		slices.Concat(draw.Strong.Wrap(secret.Clean(v.ID), width), draw.Plain.Wrap(strings.Join(facts, "\n"), width),
			markError.say(sentence(v.Problem), width)),
		section("Changes in this version", changed),
	)
}

func changedValues(change repair.EntryChange, width int) (lines []draw.Line) {
	for _, value := range change.Attributes {
		lines = append(lines, draw.Label(draw.Space(indent), changedValue(value, width-indent))...)
	}
	return lines
}
