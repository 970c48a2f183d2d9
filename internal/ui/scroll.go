package ui

import (
	"fmt"
	"math"
	"slices"
	"strings"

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

// draw shows the part of the box's body that is in view, and says in the border
// what is not and which key brings it.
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

// A cursor is a place in a list of entries. It draws only those in view, so the
// length of the list costs nothing.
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
	if length > 1 {
		box.Note = draw.Faint.Text(fmt.Sprintf("%d of %d", c.at+1, length))
	}
	return box.Draw(width, height)
}

func listTitle(name, filter string) draw.Line {
	if filter == "" {
		return draw.Strong.Text(name)
	}
	return draw.Join(draw.Strong.Text(name), draw.Accent.Text(" /"+filter))
}

// hasWords reports whether the text has each word of a filter, in any case.
func hasWords(text, filter string) bool {
	text = strings.ToLower(text)
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(filter)), func(word string) bool {
		return !strings.Contains(text, word)
	})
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
