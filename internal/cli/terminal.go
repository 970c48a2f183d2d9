package cli

import (
	"os"

	"github.com/charmbracelet/x/term"

	"tfrepair/internal/report"
)

// maxProseWidth keeps lines readable on a very wide terminal.
const maxProseWidth = 110

// Nothing here sends a query to the terminal: in a hook, the terminal would never answer.

func isTerminal(file *os.File) bool { return term.IsTerminal(file.Fd()) && os.Getenv("TERM") != "dumb" }

func columns(file *os.File) int {
	if width, _, err := term.GetSize(file.Fd()); err == nil && width > 0 {
		return width
	}
	return 80
}

func (p *program) style() report.Style {
	if !isTerminal(p.stdout) {
		return report.Style{}
	}
	return report.Style{
		Color: !p.noColor && os.Getenv("NO_COLOR") == "" && enableColor(p.stdout),
		Width: min(columns(p.stdout), maxProseWidth),
	}
}
