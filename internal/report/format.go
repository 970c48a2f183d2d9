package report

import (
	"io"

	"tfrepair/internal/detect"
)

// Options are what the formats need besides the report.
type Options struct {
	Style   Style
	Verbose bool          // give every finding in full, with no groups
	Version string        // tfrepair's
	Rules   []detect.Rule // for the formats that describe them
}

// A Format names a way to write a report.
type Format string

// The formats.
const (
	Text     Format = "text"
	JSON     Format = "json"
	Markdown Format = "markdown"
	GitHub   Format = "github"
	SARIF    Format = "sarif"
)

// Formats lists every format.
var Formats = []Format{Text, JSON, Markdown, GitHub, SARIF}

// Write writes the report in a format.
func (r Report) Write(w io.Writer, format Format, opts Options) error {
	if opts.Verbose {
		r = r.ungrouped()
	}
	switch format {
	case JSON:
		return r.writeAsJSON(w)
	case SARIF:
		return writeJSON(w, r.sarif(opts))
	case Markdown:
		return writeString(w, r.markdown(CommentLimit))
	case GitHub:
		return writeString(w, r.annotations())
	default:
		return writeString(w, r.text(opts.Style))
	}
}

func writeString(w io.Writer, text string) error {
	_, err := io.WriteString(w, text)
	return err
}
