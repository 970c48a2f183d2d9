package ui

import (
	"strings"
	"time"
	"unicode"

	"tfrepair/internal/ui/draw"
	"tfrepair/internal/words"
)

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

// commandLines shows a shell script. A step that no command can do is a comment in the script.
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
	return words.Capitalised(clause)
}

func duration(d time.Duration) string { return max(0, d).Truncate(time.Second).String() }
