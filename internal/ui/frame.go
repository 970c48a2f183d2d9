package ui

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"tfrepair/internal/ui/draw"
	"tfrepair/internal/words"
)

// The smallest screen on which a preview can be read.
const minWidth, minHeight = 40, 12

func (a *app) tooSmall() bool { return a.width < minWidth || a.height < minHeight }

// View implements tea.Model.
func (a *app) View() tea.View {
	lines, cursor := a.screen()
	view := tea.NewView(a.theme.Render(lines))
	view.AltScreen, view.Cursor = true, cursor // the app does not capture the mouse, so that text can be selected
	return view
}

// screen puts the page between the header and the key bar.
func (a *app) screen() ([]draw.Line, *tea.Cursor) {
	if a.tooSmall() {
		text := fmt.Sprintf("The window is too small: tfrepair needs %d×%d.", minWidth, minHeight)
		return draw.Fill(draw.Plain.Wrap(text, a.width), a.height), nil
	}
	const leastPage = 4
	inner, margin := a.width-2, draw.Space(1)
	above := []draw.Line{a.header(inner)}
	if a.root != nil && a.root.task != nil {
		above = append(above, a.root.task.status(a.now(), inner)...)
	}
	keys := draw.Label(margin, a.keyBar(inner))
	room := a.height - len(above) - len(keys)

	var below []draw.Line
	var cursor *tea.Cursor
	if a.prompt != nil {
		below, cursor = a.prompt.view(a.width, room-leastPage)
		cursor.Y += a.height - len(keys) - len(below)
	} else {
		below = draw.Label(margin, a.message(inner))
		below = below[:min(len(below), room-leastPage)]
	}
	body := a.top().view(a, a.width, room-len(below))
	return slices.Concat(draw.Label(margin, above), body, below, keys), cursor
}

func (a *app) header(width int) draw.Line {
	left := draw.Accent.Text("tfrepair  ")
	if a.root == nil {
		var total counts
		for _, r := range a.roots {
			total.add(r.counts)
		}
		return draw.Spread(draw.Join(left, draw.Strong.Text(words.Count(len(a.roots), "root"))), total.draw(), width)
	}
	// The workspace matters more than the middle of a long path.
	facts := []draw.Line{draw.Strong.Text(draw.Abridge(a.root.label(), width/3))}
	if place := a.root.place; place != nil {
		facts = append(facts, draw.Plain.Text("workspace "+place.Workspace),
			draw.Faint.Text(place.Backend), draw.Faint.Text(place.Engine.String()))
	}
	right := a.root.counts.draw()
	for {
		line := draw.Join(left, draw.Separate(draw.Faint.Text(" · "), facts...))
		if len(facts) <= 2 || line.Width()+gutter+right.Width() <= width {
			return draw.Spread(line, right, width)
		}
		facts = facts[:len(facts)-1]
	}
}

func (a *app) message(width int) []draw.Line {
	switch {
	case a.quitting && a.writing():
		return markWarning.say("Stopping: waiting for Terraform to finish and save the state.", width)
	case a.quitting:
		return markWarning.say("Stopping.", width)
	default:
		return a.notice.mark.say(a.notice.text, width)
	}
}

// keyBar keeps the help key and the quit key in view, however many keys the page has.
// If the screen is tall enough, it uses a second row for the other keys.
func (a *app) keyBar(width int) []draw.Line {
	const roomy = 20
	right := draw.Join(a.commonActions().hints(width, width)...)
	offered, beside := a.pageActions(), width-right.Width()-gutter
	rows := offered.hints(beside, beside)
	if len(rows) > 1 && a.height >= roomy {
		rows = draw.Fill(offered.hints(width, beside), 2)
	}
	rows = draw.Fill(rows, clamp(len(rows), 1, 1+min(1, a.height/roomy)))
	last := len(rows) - 1
	rows[last] = draw.Spread(rows[last], right, width)
	return rows
}

// A layout keeps lines that are costly to wrap until their subject or the width changes.
type layout[S comparable] struct {
	subject S
	width   int
	lines   []draw.Line
}

func (l *layout[S]) of(subject S, width int, build func() []draw.Line) []draw.Line {
	if l.subject != subject || l.width != width {
		*l = layout[S]{subject, width, build()}
	}
	return l.lines
}
