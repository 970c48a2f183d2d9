package ui

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"tfrepair/internal/fix"
	"tfrepair/internal/ui/draw"
)

// A mark says by its shape what its colour says, for screens and eyes without colour.
type mark struct {
	glyph string
	tone  draw.Tone
}

var (
	markError     = mark{"✗", draw.Bad}
	markWarning   = mark{"!", draw.Caution}
	markInfo      = mark{"i", draw.Accent}
	markUnchecked = mark{"?", draw.Caution}
	markDone      = mark{"✓", draw.Good}
	markIgnored   = mark{"-", draw.Faint}
	markSelected  = mark{"*", draw.Accent}
	markItem      = mark{"·", draw.Faint}
	markPointer   = mark{"▸", draw.Accent}
)

// label returns the mark as it goes before text.
func (m mark) label() draw.Line { return m.tone.Text(m.glyph + " ") }

// say returns the mark and the text, both in the mark's tone.
func (m mark) say(text string, width int) []draw.Line { return m.tone.Hang(m.label(), text, width) }

func riskTone(risk fix.Risk) draw.Tone {
	return [...]draw.Tone{fix.Safe: draw.Good, fix.Review: draw.Caution, fix.Destructive: draw.Bad}[risk]
}

func riskLabel(risk fix.Risk) draw.Line { return riskTone(risk).Text(risk.String()) }

// riskMeanings says what each risk promises.
var riskMeanings = [...]string{
	fix.Safe:        "loses nothing that works, takes nothing that may be someone else's",
	fix.Review:      "reversible or planned anyway, but rests on your judgement",
	fix.Destructive: "may lose something for good",
}

// section returns a heading with its lines indented, or nothing if there are none.
func section(heading string, lines []draw.Line) []draw.Line {
	if len(lines) == 0 {
		return nil
	}
	return append([]draw.Line{draw.Strong.Text(heading)}, draw.Label(draw.Space(indent), lines)...)
}

// indent is how much narrower the lines of a section must be.
const indent = 2

// titled wraps a title between a label and a note at the right.
func titled(label draw.Line, tone draw.Tone, title string, note draw.Line, width int) []draw.Line {
	lines := tone.Hang(label, title, width-note.Width()-gutter)
	if len(lines) > 0 {
		lines[0] = draw.Spread(lines[0], note, width)
	}
	return lines
}

// bullets returns each text as an item of a list.
func bullets(bullet draw.Line, texts []string, width int) []draw.Line {
	var lines []draw.Line
	for _, text := range texts {
		lines = append(lines, draw.Plain.Hang(bullet, text, width)...)
	}
	return lines
}

// commandLines shows a shell script. What no command can do is a comment in it.
func commandLines(commands []string, width int) []draw.Line {
	var lines []draw.Line
	for _, command := range commands {
		prompt := "$ "
		if comment, ok := strings.CutPrefix(command, "# "); ok {
			prompt, command = "# ", comment
		}
		lines = append(lines, draw.Plain.Hang(draw.Faint.Text(prompt), command, width)...)
	}
	return lines
}

// sentence capitalises a clause, unless it starts with a name such as an address.
func sentence(clause string) string {
	word, _, _ := strings.Cut(clause, " ")
	if word == "" || word == "tfrepair" ||
		strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return clause
	}
	first, size := utf8.DecodeRuneInString(clause)
	return string(unicode.ToUpper(first)) + clause[size:]
}

func duration(d time.Duration) string { return max(0, d).Truncate(time.Second).String() }
