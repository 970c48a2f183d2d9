package ui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/lists"
	"tfrepair/internal/repair"
	"tfrepair/internal/ui/draw"
	"tfrepair/internal/words"
)

// historyPage lists a root's past repairs, newest first.
type historyPage struct {
	root    *root
	repairs []repair.Repair
	cursor  cursor
	pager   pager
	layout  layout[*journal.Entry]
}

func (a *app) showHistory(r *root) {
	repairs, err := r.session.History()
	if err != nil {
		a.notify(markError, sentence(err.Error()))
	}
	if err == nil || len(repairs) > 0 {
		a.push(&historyPage{root: r, repairs: repairs})
	}
}

func (p *historyPage) actions(a *app) actions {
	var as actions
	if len(p.repairs) > 0 {
		entry := p.repairs[p.cursor.at]
		undo := func() { a.previewUndo(p.root, entry.ID) }
		canUndo := whyNoUndo(entry.Entry) == ""
		as.whenIdle(canUndo, keyUndo, "preview undo", undo)
		as.whenIdle(canUndo, keyEnter, "", undo)
		as.add(keyCopy, "copy commands", func() { a.copyCommands(commandsOf(entry.Entry)) })
	}
	as.add(keyBack, "back", a.pop)
	as.add(keyHistory, "", a.pop)
	return slices.Concat(as, p.pager.paneActions(), p.cursor.actions(len(p.repairs)))
}

// whyNoUndo says why the journal entry shows that an undo is not possible, or is "".
func whyNoUndo(entry *journal.Entry) string {
	switch {
	case entry.Undoes != "":
		return "This entry is an undo. To reverse it, run the fix again."
	case entry.Status == journal.Undone:
		return "This repair has already been undone."
	case !entry.Wrote():
		return "This repair changed nothing."
	case !slices.ContainsFunc(entry.Fixes, func(f *journal.Fix) bool { return len(f.Reversible()) > 0 }):
		return "No part of this repair can be reversed."
	default:
		return ""
	}
}

func commandsOf(entry *journal.Entry) []string {
	return fix.JoinScripts(lists.Map(entry.Fixes, func(record *journal.Fix) []string {
		return slices.Concat(lists.Map(record.Steps, func(step *journal.Step) []string { return step.Commands })...)
	}))
}

func (p *historyPage) view(a *app, width, height int) []draw.Line {
	box := draw.Box{Title: draw.Strong.Text("History")}
	if len(p.repairs) == 0 {
		box.Body = draw.Plain.Wrap("No repair has been made to this root module and workspace from this machine.",
			width-draw.Margin)
		return box.Draw(width, height)
	}
	list := func(width, height int) []draw.Line {
		return p.cursor.draw(box, len(p.repairs), 2, func(i, width int) []draw.Line {
			return historyEntry(p.repairs[i].Entry, a.now(), width)
		}, width, height)
	}
	return split(width, height, list, func(width, height int) []draw.Line {
		entry, inner := p.repairs[p.cursor.at], width-draw.Margin
		if p.layout.subject != entry.Entry {
			p.pager = pager{}
		}
		body := p.layout.of(entry.Entry, inner, func() []draw.Line {
			return historyDetail(entry, a.now().Location(), inner)
		})
		return p.pager.draw(draw.Box{Title: draw.Strong.Text("Repair " + entry.ID), Body: body}, "J", width, height)
	})
}

func journalMark(status journal.Status) mark {
	switch status {
	case journal.Done:
		return markDone
	case journal.Failed:
		return markError
	case journal.Undone, journal.Pending:
		return markIgnored
	default:
		return markWarning
	}
}

func historyEntry(entry *journal.Entry, now time.Time, width int) []draw.Line {
	title := words.Count(len(entry.Fixes), "fix")
	when := ago(now.Sub(entry.Time))
	if len(entry.Fixes) > 1 {
		when += ", " + title
	}
	if len(entry.Fixes) > 0 {
		title = titleOf(entry.Fixes)
	}
	m := journalMark(entry.Status)
	return []draw.Line{
		draw.Join(m.label(), draw.Plain.Text(title)),
		draw.Spread(draw.Faint.Text("  "+when), m.tone.Text(string(entry.Status)), width),
	}
}

func titleOf(records []*journal.Fix) string {
	return repair.JoinTitles(lists.Map(records, func(record *journal.Fix) string { return record.Title }))
}

func ago(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < time.Minute:
		return "just now"
	case d < time.Hour:
		return fmt.Sprintf("%d min ago", d/time.Minute)
	case d < 2*day:
		return words.Count(int(d/time.Hour), "hour") + " ago"
	default:
		return words.Count(int(d/day), "day") + " ago"
	}
}

func historyDetail(entry repair.Repair, zone *time.Location, width int) []draw.Line {
	facts := []string{entry.Time.In(zone).Format("2006-01-02 15:04:05 MST"), string(entry.Status)}
	if entry.Undoes != "" {
		facts = append(facts, "undoes "+entry.Undoes)
	}
	blocks := [][]draw.Line{draw.Plain.Wrap(strings.Join(facts, " · "), width)}
	ending := func(f *journal.Fix) [2]string { return [2]string{f.Kind, f.Error} }
	for _, alike := range lists.GroupBy(entry.Fixes, ending) {
		blocks = append(blocks, pastFixes(alike, width))
	}
	return draw.Paragraphs(append(blocks,
		section("State backup from before this repair", draw.Faint.Wrap(entry.BackupPath, width-indent)))...)
}

// pastFixes draws fixes of one kind that ended in the same way. A step that they share is drawn once.
func pastFixes(alike []*journal.Fix, width int) []draw.Line {
	findings := alike[0].Finding
	if len(alike) > 1 {
		findings = severalFindings(lists.Map(alike, func(f *journal.Fix) string { return f.Finding }), 2*width)
	}
	lines := slices.Concat(draw.Strong.Wrap(titleOf(alike), width), draw.Faint.Wrap(findings, width),
		markError.say(sentence(alike[0].Error), width))
	steps := slices.Concat(lists.Map(alike, func(f *journal.Fix) []*journal.Step { return f.Steps })...)
	for _, same := range lists.GroupBy(steps, func(step *journal.Step) [3]string {
		return [3]string{string(step.Status), strings.Join(step.Commands, "\n"), step.Irreversible}
	}) {
		step := same[0]
		lines = append(lines, bullets(journalMark(step.Status).label(), step.Commands, width)...)
		if step.Irreversible != "" && step.Status != journal.Pending {
			caution := "Cannot be undone: " + step.Irreversible
			lines = append(lines, draw.Caution.Hang(draw.Space(indent), caution, width)...)
		}
	}
	return lines
}
