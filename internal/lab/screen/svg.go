package screen

import (
	"fmt"
	"html"
	"image/color"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
)

// The size of a cell and of the border around the picture, in pixels.
const cellWidth, cellHeight, padding = 9, 20, 14

// strokes has a path for each box-drawing character, from the cell's centre. A font leaves gaps between these
// characters unless the line height is exactly the font's.
var strokes = map[string]string{
	"─": "m-4.5 0h9",
	"│": "m0-10v20",
	"├": "m0-10v20m0-10h4.5",
	"┤": "m0-10v20m0-10h-4.5",
	"└": "m0-10v10h4.5",
	"╭": "m0 10v-5.5q0-4.5 4.5-4.5",
	"╮": "m0 10v-5.5q0-4.5-4.5-4.5",
	"╰": "m0-10v5.5q0 4.5 4.5 4.5",
	"╯": "m0-10v5.5q0 4.5-4.5 4.5",
}

// SVG returns a self-contained picture of the screen. Each word is placed on the grid, so the layout is correct in any
// monospaced font.
func (s *Screen) SVG(title string, ink color.Color) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	width, height := s.emulator.Width()*cellWidth+2*padding, s.emulator.Height()*cellHeight+2*padding
	p := picture{ink: ink}
	for y := range s.emulator.Height() {
		for x := 0; x < s.emulator.Width(); {
			cells := s.run(x, y)
			p.draw(cells, padding+x*cellWidth, padding+y*cellHeight)
			x += len(cells)
		}
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d"`+
		` role="img"
 font-family="ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace" font-size="15">
<title>%s</title>
<rect width="100%%" height="100%%" rx="8" fill="%s"/>
%s%s</svg>
`, width, height, html.EscapeString(title), hex(s.emulator.BackgroundColor()), p.under.String(), p.over.String())
}

// run returns the cells from one onwards that can be drawn as one element.
func (s *Screen) run(x, y int) []*uv.Cell {
	cells := []*uv.Cell{s.emulator.CellAt(x, y)}
	for first := cells[0]; x+len(cells) < s.emulator.Width(); {
		next := s.emulator.CellAt(x+len(cells), y)
		if !next.Style.Equal(&first.Style) || next.Content != first.Content && (!isLetter(first) || !isLetter(next)) {
			break
		}
		cells = append(cells, next)
	}
	return cells
}

// isLetter leaves out the symbols, which may come from a font of another width.
func isLetter(cell *uv.Cell) bool { return len(cell.Content) == 1 && cell.Content != " " }

type picture struct {
	ink         color.Color
	under, over strings.Builder
}

func (p *picture) draw(cells []*uv.Cell, x, y int) {
	first, ink, width := cells[0], p.ink, len(cells)*cellWidth
	if first.Style.Fg != nil {
		ink = first.Style.Fg
	}
	if first.Style.Bg != nil {
		fmt.Fprintf(&p.under,
			`<rect x="%d" y="%d" width="%d" height="%d" fill="%s" shape-rendering="crispEdges"/>`+"\n",
			x, y, width, cellHeight, hex(first.Style.Bg))
	}
	var shape, text strings.Builder
	for i, cell := range cells {
		text.WriteString(strings.TrimSpace(cell.Content))
		fmt.Fprintf(&shape, "M%g %d%s", float64(x+i*cellWidth)+cellWidth/2.0, y+cellHeight/2, strokes[cell.Content])
	}
	weight := ""
	if first.Style.Attrs&uv.AttrBold != 0 {
		weight = ` font-weight="bold"`
	}
	if strokes[first.Content] != "" {
		fmt.Fprintf(&p.over, `<path d="%s" fill="none" stroke="%s"/>`+"\n", shape.String(), hex(ink))
	} else if text.Len() > 0 {
		fmt.Fprintf(&p.over, `<text x="%d" y="%d" textLength="%d" fill="%s"%s>%s</text>`+"\n",
			x, y+cellHeight*3/4, width, hex(ink), weight, html.EscapeString(text.String()))
	}
}

func hex(c color.Color) string {
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
