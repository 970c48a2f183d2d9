package ui

import (
	"fmt"
	"math"

	"tfrepair/internal/ui/draw"
	"tfrepair/internal/words"
)

// moves returns the keys that call move with a distance.
func moves(page int, move func(by int)) actions {
	const farthest = math.MaxInt32 / 2
	var as actions
	for _, m := range []struct {
		key key
		by  int
	}{{keyUp, -1}, {keyDown, 1}, {keyPageUp, -page}, {keyPageDown, page}, {keyFirst, -farthest}, {keyLast, farthest}} {
		as.add(m.key, "", func() { move(m.by) })
	}
	return as
}

func clamp(n, low, high int) int { return max(low, min(n, high)) }

// A pager scrolls the body of a box. It learns how much fits when it draws.
type pager struct {
	top, room, length int
	// tail keeps the end in view as the text grows, until the user scrolls away.
	tail bool
}

func (p *pager) bottom() int { return max(0, p.length-p.room) }

func (p *pager) scroll(by int) {
	p.top = clamp(p.top+by, 0, p.bottom())
	p.tail = false
}

func (p *pager) actions() actions { return moves(max(1, p.room-1), p.scroll) }

// paneActions scroll a pane beside a list, which has the usual keys.
func (p *pager) paneActions() actions {
	var as actions
	as.add(keyPaneDown, "", func() { p.scroll(max(1, p.room/2)) })
	as.add(keyPaneUp, "", func() { p.scroll(-max(1, p.room/2)) })
	return as
}

// draw shows the part of the box's body that is in view, and says in the border how many lines are below, and
// which key scrolls to them.
func (p *pager) draw(box draw.Box, down string, width, height int) []draw.Line {
	p.room, p.length = box.Room(height), len(box.Body)
	p.top = min(p.top, p.bottom())
	if p.tail {
		p.top = p.bottom()
	}
	box.Body = box.Body[p.top:]
	if below := p.bottom() - p.top; below > 0 {
		box.Note = draw.Accent.Text(words.Count(below, "more line") + ": press " + down)
	} else if p.top > 0 {
		box.Note = draw.Faint.Text("end")
	}
	return box.Draw(width, height)
}

// A cursor is a place in a list of entries. It draws only the entries in view, so a long list is as fast as a
// short one.
type cursor struct{ at, top, room int }

func (c *cursor) actions(length int) actions {
	return moves(max(1, c.room), func(by int) { c.at = clamp(c.at+by, 0, length-1) })
}

// draw fills a box with entries that are each the same number of rows high.
func (c *cursor) draw(
	box draw.Box, length, rows int, entry func(i, width int) []draw.Line, width, height int,
) []draw.Line {
	c.room = max(1, box.Room(height)/rows)
	c.at = clamp(c.at, 0, length-1)
	c.top = clamp(clamp(c.top, c.at-c.room+1, c.at), 0, length-c.room)
	inner := width - draw.Margin
	for i := c.top; i < min(length, c.top+c.room); i++ {
		for _, line := range draw.Fill(entry(i, inner), rows) {
			if i == c.at {
				line = line.Fit(inner).Highlight()
			}
			box.Body = append(box.Body, line)
		}
	}
	box.Note = c.note(length)
	return box.Draw(width, height)
}

// drawHeaded fills a box with entries of two lines: a heading, and a line below it. An entry whose height is 1
// shares the heading of the entry above, unless it is the first entry in view.
func (c *cursor) drawHeaded(
	box draw.Box, length int, heightOf func(i int) int, entry func(i, width int) []draw.Line, width, height int,
) []draw.Line {
	// firstToShow returns the earliest entry from which the box still reaches the given one.
	firstToShow := func(last int) int {
		for used := 2; last > 0 && used+heightOf(last) <= box.Room(height); last-- {
			used += heightOf(last)
		}
		return last
	}
	c.at = clamp(c.at, 0, length-1)
	c.top = clamp(min(c.top, firstToShow(max(0, length-1))), firstToShow(c.at), c.at)
	inner := width - draw.Margin
	for c.room = 0; c.top+c.room < length; c.room++ {
		i := c.top + c.room
		lines := entry(i, inner)
		if i > c.top {
			lines = lines[len(lines)-heightOf(i):]
		}
		if i > c.top && len(box.Body)+len(lines) > box.Room(height) {
			break
		}
		for n, line := range lines {
			// A heading that is repeated from an entry above is not highlighted.
			if i == c.at && n >= len(lines)-heightOf(i) {
				line = line.Fit(inner).Highlight()
			}
			box.Body = append(box.Body, line)
		}
	}
	box.Note = c.note(length)
	return box.Draw(width, height)
}

func (c *cursor) note(length int) draw.Line {
	if length < 2 {
		return nil
	}
	return draw.Faint.Text(fmt.Sprintf("%d of %d", c.at+1, length))
}

// split draws a list and its detail pane: side by side, or on a narrow screen
// one above the other.
func split(width, height int, list, detail func(width, height int) []draw.Line) []draw.Line {
	const narrow, narrowestList, widestList = 72, 32, 60
	if width < narrow {
		const lowest = draw.Frame + 2
		if height < 2*lowest {
			return list(width, height)
		}
		upper := max(lowest, height/6*2) // entries are two rows high
		return append(list(width, upper), detail(width, height-upper)...)
	}
	left := clamp(width*3/8, narrowestList, widestList)
	return draw.Beside(list(left, height), left, detail(width-left, height))
}
