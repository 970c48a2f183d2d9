package report

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// A Style says how text may be laid out. The zero Style is plain and unwrapped,
// which suits a log or grep.
type Style struct {
	Color bool
	Width int // the column at which prose wraps; 0 for never
}

// A tint is the parameters of an SGR sequence. Only the basic colours are used,
// since every theme keeps those readable.
type tint string

const (
	bold   tint = "1"
	faint  tint = "2"
	red    tint = "1;31"
	green  tint = "1;32"
	yellow tint = "1;33"
	blue   tint = "1;34"
	cyan   tint = "36"
)

// A page is text being laid out for a terminal or a log.
type page struct {
	Style
	strings.Builder
}

func (p *page) paint(t tint, text string) string {
	if !p.Color || text == "" {
		return text
	}
	return fmt.Sprintf("\x1b[%sm%s\x1b[0m", t, text)
}

// gap leaves one blank line, except at the top.
func (p *page) gap() {
	if p.Len() > 0 && !strings.HasSuffix(p.String(), "\n\n") {
		p.WriteByte('\n')
	}
}

// verbatim writes lines that the user may copy, so it never wraps them.
func (p *page) verbatim(indent, text string) {
	for line := range strings.SplitSeq(strings.TrimRight(text, "\n"), "\n") {
		p.WriteString(strings.TrimRight(indent+line, " ") + "\n")
	}
}

// prose writes text after a lead, wrapped, with its later lines indented. In text of several lines, only the
// first line and the lines that end like a sentence are wrapped. The other lines are commands, policies or
// similar text.
func (p *page) prose(lead, indent, text string) {
	for i, line := range strings.Split(strings.TrimRight(text, "\n"), "\n") {
		if i == 0 || isSentence(line) {
			p.wrap(lead, indent, line)
		} else {
			p.verbatim(lead, line)
		}
		lead = indent
	}
}

func isSentence(line string) bool {
	return !strings.HasPrefix(line, " ") && !strings.HasPrefix(line, "\t") &&
		(strings.HasSuffix(line, ".") || strings.HasSuffix(line, ":"))
}

// wrap breaks only at spaces, so that addresses, paths and URLs stay whole.
func (p *page) wrap(lead, indent, text string) {
	p.WriteString(lead)
	column := ansi.StringWidth(lead)
	for i, word := range strings.Split(text, " ") {
		width := ansi.StringWidth(word)
		switch {
		case i == 0:
		case p.Width > 0 && width > 0 && column+1+width > p.Width:
			p.WriteString("\n" + indent)
			column = len(indent)
		default:
			p.WriteByte(' ')
			column++
		}
		p.WriteString(word)
		column += width
	}
	p.WriteByte('\n')
}

// table writes rows in aligned columns. Only the last column wraps.
func (p *page) table(indent string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	widths := make([]int, len(rows[0])-1)
	for _, row := range rows {
		for i := range widths {
			widths[i] = max(widths[i], ansi.StringWidth(row[i]))
		}
	}
	for _, row := range rows {
		var lead strings.Builder
		lead.WriteString(indent)
		for i, width := range widths {
			lead.WriteString(row[i] + strings.Repeat(" ", width-ansi.StringWidth(row[i])+2))
		}
		p.wrap(lead.String(), strings.Repeat(" ", ansi.StringWidth(lead.String())), row[len(widths)])
	}
}
