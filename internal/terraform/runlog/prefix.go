package runlog

import (
	"regexp"
	"strings"
)

// An edge is the part of a diagnostic's box that a line begins with.
type edge uint8

const (
	noEdge edge = iota
	top
	side
	bottom
)

// boxDrawing restores the box where Windows read UTF-8 as code page 437, 850 or 1252.
var boxDrawing = strings.NewReplacer(
	"Γò╖", "╷", "Γöé", "│", "Γò╡", "╵", "Γö£", "├",
	"ÔòÀ", "╷", "Ôöé", "│", "ÔòÁ", "╵", "Ôö£", "├",
	"â•·", "╷", "â”‚", "│", "â•µ", "╵", "â”œ", "├",
)

// colourRemains matches a colour code whose escape character was lost or replaced by text.
var colourRemains = regexp.MustCompile(`(?:\x{fffd}|␛|←|\^\[|ESC|\\e|\\033|\\x1b|\\u001b)?\[[0-9;]{1,12}m`)

const (
	clock = `\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AP]M)?`
	stamp = `(?:\d{4}[-/]\d\d[-/]\d\d[T ])?` + clock + `(?:Z|[+-]\d\d:?\d\d)?`
)

// prefix matches one thing that a CI system or a wrapper puts before a line.
var prefix = regexp.MustCompile(`^\s*(?:` + strings.Join([]string{
	`[^\t]+\t[^\t]+\t` + stamp,                 // gh run view --log
	stamp + `(?: \d\d[OE]\+?)?`,                // Azure Pipelines, GitHub Actions, GitLab, Jenkins, Terragrunt
	`\[` + stamp + `\]`,                        // Jenkins
	`Step #\d+(?: - "[^"]*")?:`,                // Cloud Build
	`STD(?:OUT|ERR) +(?:\[[^\]]*\] )?[\w.-]+:`, // Terragrunt
	`\[[\w./-]*[a-z][\w./-]*\](?: (?:terraform|tofu):)?`,
	`(?:DBG|INF|WRN|ERR) \S+ >(?: (?:ERR|OUT):)?`, // zerolog
	`(?:terraform|tofu)(?:\.exe)? :`,              // PowerShell, before the first line of stderr
}, "|") + `)(?: |\t|$)`)

// unwrap returns the text that Terraform printed on a line, and the edge of the box before that text. For a line with
// no edge, it also returns the prefixes that it removed.
func unwrap(line string) (text string, e edge, prefixes []string) {
	line = boxDrawing.Replace(printable(line))
	if strings.Contains(line, "[0m") || strings.Contains(line, "[1m") {
		line = colourRemains.ReplaceAllString(line, "")
	}
	// Any text before a box is a prefix, even if its format is unknown.
	if i := strings.IndexAny(line, "╷│╵"); i >= 0 {
		if text, ok := strings.CutPrefix(line[i:], "│"); ok {
			return strings.TrimRight(strings.TrimPrefix(text, " "), " \t"), side, nil
		}
		if strings.HasPrefix(line[i:], "╷") {
			return "", top, nil
		}
		return "", bottom, nil
	}
	for range 4 { // several wrappers may each add a prefix
		n := len(prefix.FindString(line[:min(len(line), 256)]))
		if n == 0 {
			break
		}
		prefixes, line = append(prefixes, line[:n]), line[n:]
	}
	return strings.TrimRight(line, " \t"), noEdge, prefixes
}
