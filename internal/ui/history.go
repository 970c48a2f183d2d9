package ui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"tfrepair/internal/fix/journal"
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
		standing := whyNoUndo(entry.Entry) == ""
		as.whenIdle(standing, keyUndo, "preview undo", undo)
		as.whenIdle(standing, keyEnter, "", undo)
		as.add(keyCopy, "copy commands", func() { a.copyCommands(commandsOf(entry.Entry)) })
	}
	as.add(keyBack, "back", a.pop)
	as.add(keyHistory, "", a.pop)
	return slices.Concat(as, p.pager.paneActions(), p.cursor.actions(len(p.repairs)))
}

// whyNoUndo says why the record alone rules out an undo, or is "".
func whyNoUndo(entry *journal.Entry) string {
	switch {
	case entry.Undoes != "":
		return "This is itself an undo. To take it back, run the fix again."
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
	var commands []string
	for _, record := range entry.Fixes {
		for _, step := range record.Steps {
			commands = append(commands, step.Commands...)
		}
	}
	return commands
}

func (p *historyPage) view(a *app, width, height int) []draw.Line {
	box := draw.Box{Title: draw.Strong.Text("History")}
	if len(p.repairs) == 0 {
		box.Body = draw.Plain.Wrap("No repair has been made to this root and workspace from this machine.",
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

func statusMark(status journal.Status) mark {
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
	if len(entry.Fixes) == 1 {
		title = entry.Fixes[0].Title
	} else if len(entry.Fixes) > 1 {
		kinds := make([]string, len(entry.Fixes))
		for i, record := range entry.Fixes {
			kinds[i] = record.Kind
		}
		slices.Sort(kinds)
		title += ": " + strings.Join(slices.Compact(kinds), ", ")
	}
	m := statusMark(entry.Status)
	return []draw.Line{
		draw.Join(m.label(), draw.Plain.Text(title)),
		draw.Spread(draw.Faint.Text("  "+ago(now.Sub(entry.Time))), m.tone.Text(string(entry.Status)), width),
	}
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
	for _, record := range entry.Fixes {
		lines := slices.Concat(draw.Strong.Wrap(record.Title, width), draw.Faint.Wrap(record.Finding, width),
			markError.say(sentence(record.Error), width))
		for _, step := range record.Steps {
			lines = append(lines, bullets(statusMark(step.Status).label(), step.Commands, width)...)
			if step.Irreversible != "" && step.Status != journal.Pending {
				lines = append(lines, draw.Caution.Hang(draw.Space(indent),
					"Cannot be undone: "+step.Irreversible, width)...)
			}
		}
		blocks = append(blocks, lines)
	}
	return draw.Paragraphs(append(blocks,
		section("The state before it", draw.Faint.Wrap(entry.BackupPath, width-indent)))...)
}
