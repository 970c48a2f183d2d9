package hcledit

import (
	"strings"
	"unicode"

	"tfrepair/internal/attr"
)

var escapeTemplates = strings.NewReplacer("${", "$${", "%{", "%%{").Replace

// asHeredoc writes a value in the form of the heredoc that it replaces, so that a policy or a script stays readable. It
// returns false if old is not a heredoc, or if a heredoc cannot represent exactly this value.
func asHeredoc(old string, value attr.Value) (string, bool) {
	hidden := func(r rune) bool { return !unicode.IsPrint(r) && !strings.ContainsRune("\t\r\n", r) }
	if !strings.HasPrefix(old, "<<") || strings.ContainsFunc(value.Text(), hidden) {
		return "", false
	}
	opener, body, _ := strings.Cut(old, "\n")
	if strings.Count(value.Text(), "\r") != strings.Count(value.Text(), "\n")*strings.Count(opener, "\r") {
		return "", false // the file would have mixed line ends
	}
	indent := ""
	if strings.HasPrefix(opener, "<<-") {
		indent = indentOf(body)
	}
	var out strings.Builder
	out.WriteString(opener + "\n")
	for line := range strings.Lines(escapeTemplates(value.Text())) {
		if strings.TrimSpace(line) != "" {
			out.WriteString(indent)
		}
		out.WriteString(line)
	}
	out.WriteString(old[strings.LastIndexByte(old, '\n')+1:])
	trial, err := parse([]byte("v = " + out.String() + "\n"))
	return out.String(), err == nil && evaluatesTo(trial.body.Attributes["v"].Expr, value)
}
