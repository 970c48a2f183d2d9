package draw

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"tfrepair/internal/secret"
)

// Wrap breaks text into lines of at most the given width. Each line of the text keeps its indentation, so a
// policy or a diff keeps its shape.
func (t Tone) Wrap(text string, width int) []Line {
	if text == "" {
		return nil
	}
	var lines []Line
	for paragraph := range strings.SplitSeq(strings.TrimRight(secret.Clean(text), "\n"), "\n") {
		paragraph = strings.ReplaceAll(paragraph, "\t", "    ")
		words := strings.TrimLeft(paragraph, " ")
		indent := min(len(paragraph)-len(words), max(0, width/2))
		for _, row := range rows(words, width-indent) {
			lines = append(lines, Join(Space(indent), Line{{text: row, tone: t}}))
		}
	}
	return lines
}

// Hang wraps text after a label, with its later lines indented to match.
func (t Tone) Hang(label Line, text string, width int) []Line {
	return Label(label, t.Wrap(text, width-label.Width()))
}

// Label puts a label before the first of the lines, and indents the others.
func Label(label Line, lines []Line) []Line {
	labelled, indent := make([]Line, len(lines)), Space(label.Width())
	for i, line := range lines {
		labelled[i], label = Join(label, line), indent
	}
	return labelled
}

// rows breaks at spaces where it can. ansi.Wrap also breaks at hyphens, which
// would split flags, paths and IDs that people are about to compare or retype.
func rows(text string, width int) []string {
	var rows []string
	for {
		end, cells := 0, 0
		for end < len(text) {
			cluster, own := ansi.FirstGraphemeCluster(text[end:], ansi.GraphemeWidth)
			cells += own
			if cells > width && end > 0 {
				break
			}
			end += len(cluster)
		}
		if end == len(text) {
			return append(rows, text)
		}
		end = breakBefore(text, end)
		rows = append(rows, strings.TrimRight(text[:end], " "))
		text = strings.TrimLeft(text[end:], " ")
		if text == "" {
			return rows
		}
	}
}

// breakBefore returns the best place at which to end a row that could run to limit.
func breakBefore(text string, limit int) int {
	if space := strings.LastIndexByte(text[:limit+1], ' '); space > 0 {
		return space
	}
	for _, joints := range []string{"./:,", "_="} {
		if joint := strings.LastIndexAny(text[:limit], joints); joint >= limit/2 {
			return joint + 1
		}
	}
	return limit
}

// Paragraphs joins the blocks that are not empty, with a blank line between them.
func Paragraphs(blocks ...[]Line) []Line {
	var lines []Line
	for _, block := range blocks {
		if len(lines) > 0 && len(block) > 0 {
			lines = append(lines, nil)
		}
		lines = append(lines, block...)
	}
	return lines
}
