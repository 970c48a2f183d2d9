package report

import (
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/lists"
)

var (
	// An underscore inside a word is never markup, and addresses are full of them.
	markup     = regexp.MustCompile("[\\\\`*\\[\\]<>|~&#$]|\\b_+|_+\\b")
	listMarker = regexp.MustCompile(`^\d*[-+=.)]`)
	backticks  = regexp.MustCompile("`+")
	// A zero-width space keeps quoted text from notifying a user or linking an issue.
	references = strings.NewReplacer("@", "@&#8203;", "#", "#&#8203;")
)

// escape returns one line of Markdown that is displayed exactly as the text. Spans in
// backticks stay code, in which nothing is markup.
func escape(text string) string {
	parts := strings.Split(text, "`")
	if len(parts)%2 == 0 || len(parts) > 1 && slices.Contains(parts[1:len(parts)-1], "") {
		return escapeAll(text)
	}
	for i, part := range parts {
		if i%2 == 1 {
			parts[i] = code(part)
		} else {
			parts[i] = escapeInline(part)
		}
	}
	return escapeStart(strings.Join(parts, ""))
}

// escapeAll is escape with no code spans, for a table, where a "|" ends the cell even inside a code span.
func escapeAll(text string) string { return escapeStart(escapeInline(text)) }

func escapeInline(text string) string {
	return references.Replace(markup.ReplaceAllStringFunc(oneLine(text), func(marks string) string {
		return strings.Repeat(`\`+marks[:1], len(marks))
	}))
}

// escapeStart keeps a line from starting a list, a rule or a block of code.
func escapeStart(line string) string {
	return listMarker.ReplaceAllStringFunc(strings.TrimSpace(line), func(marker string) string {
		return marker[:len(marker)-1] + `\` + marker[len(marker)-1:]
	})
}

func oneLine(text string) string { return strings.ReplaceAll(text, "\n", " ") }

func code(text string) string {
	fence := fenceFor(text, 1)
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + oneLine(text) + fence
}

func fenced(language, text string) string {
	fence := fenceFor(text, 3)
	return fence + language + "\n" + dedent(strings.TrimRight(text, "\n")) + "\n" + fence + "\n"
}

// fenceFor returns a run of backticks that is longer than any in the text.
func fenceFor(text string, least int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

// dedent removes the indent that all lines share.
func dedent(text string) string {
	lines, shared := strings.Split(text, "\n"), len(text)
	for _, line := range lines {
		if rest := strings.TrimLeft(line, " "); rest != "" {
			shared = min(shared, len(line)-len(rest))
		}
	}
	return strings.Join(lists.Map(lines, func(line string) string { return line[min(shared, len(line)):] }), "\n")
}
