// Package draw lays text out on a grid of cells. Text carries a Tone, not escape
// sequences, until a Theme renders the finished screen. All text enters through
// Tone.Text or Tone.Wrap, which clean it, so nothing quoted from a state, a log
// or a server can control the terminal.
package draw

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"tfrepair/internal/secret"
)

// A Tone says what a piece of text means. The Theme decides how that looks.
type Tone uint8

// The tones.
const (
	Plain Tone = iota
	Faint
	Strong
	Accent
	Good
	Caution
	Bad
	// Rule is for borders, which are not read and so may be fainter than any text.
	Rule

	tones
)

type span struct {
	text        string
	tone        Tone
	highlighted bool
}

// A Line is one row of text. The nil Line is blank.
type Line []span

var oneLine = strings.NewReplacer("\n", " ", "\t", " ")

// Text returns the text in this tone, on one line.
func (t Tone) Text(text string) Line {
	if text == "" {
		return nil
	}
	return Line{{text: oneLine.Replace(secret.Clean(text)), tone: t}}
}

// Space returns n blank cells.
func Space(n int) Line { return Plain.Repeat(" ", n) }

// Repeat returns the text n times over, or nothing if n is not positive.
func (t Tone) Repeat(text string, n int) Line { return t.Text(strings.Repeat(text, max(0, n))) }

// Join puts pieces one after another.
func Join(pieces ...Line) Line { return slices.Concat(pieces...) }

// Separate joins the pieces that are not empty, with a separator between them.
func Separate(separator Line, pieces ...Line) Line {
	var line Line
	for _, piece := range pieces {
		if len(line) > 0 && len(piece) > 0 {
			line = append(line, separator...)
		}
		line = append(line, piece...)
	}
	return line
}

// Spread returns a line of the given width with one piece at each end. If both do not fit, the left piece is cut.
func Spread(left, right Line, width int) Line {
	if len(right) == 0 {
		return left.Fit(width)
	}
	return Join(left.Fit(width-right.Width()-1), Space(1), right).Fit(width)
}

// String returns the bare text.
func (l Line) String() string {
	var text strings.Builder
	for _, s := range l {
		text.WriteString(s.text)
	}
	return text.String()
}

// Width returns the number of cells that the line takes.
func (l Line) Width() int {
	width := 0
	for _, s := range l {
		width += ansi.StringWidth(s.text)
	}
	return width
}

// Cut ends a line that is too wide with an ellipsis.
func (l Line) Cut(width int) Line {
	if l.Width() <= width {
		return l
	}
	var cut Line
	for _, s := range l {
		if width <= 0 {
			break
		}
		if own := ansi.StringWidth(s.text); own < width {
			cut, width = append(cut, s), width-own
			continue
		}
		s.text = ansi.Truncate(s.text, width-1, "") + "…"
		return append(cut, s)
	}
	return cut
}

// Fit cuts or pads the line to exactly this width.
func (l Line) Fit(width int) Line {
	cut := l.Cut(width)
	return Join(cut, Space(width-cut.Width()))
}

// Highlight returns the line as the one under the cursor.
func (l Line) Highlight() Line {
	l = slices.Clone(l)
	for i := range l {
		l[i].highlighted = true
	}
	return l
}

// Abridge shortens text in its middle. An address differs from its neighbours at
// its end, which Cut would drop.
func Abridge(text string, width int) string {
	text = secret.Clean(text)
	excess := ansi.StringWidth(text) - width
	if excess <= 0 || width < 1 {
		return text
	}
	head := (width - 1) / 2
	return ansi.Truncate(text, head, "") + ansi.TruncateLeft(text, head+excess+1, "…")
}
