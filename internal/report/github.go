package report

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"tfrepair/internal/detect"
)

var (
	annotationLevels = map[detect.Severity]string{
		detect.Error: "error", detect.Warning: "warning", detect.Info: "notice",
	}

	messageEscapes  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscapes = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// workflowCommand matches the start of a command that a GitHub Actions runner executes from a job's log: "::"
// first on a line, after any white space, and the older "##[" anywhere.
var workflowCommand = regexp.MustCompile(`(?m)^[\s\pZ]*::|##\[`)

// Defuse keeps quoted text from being executed as a workflow command if it is printed
// in a GitHub Actions job.
func Defuse(text string) string {
	return workflowCommand.ReplaceAllStringFunc(text, func(start string) string {
		return start[:len(start)-1] + " " + start[len(start)-1:]
	})
}

// annotations returns GitHub Actions workflow commands. Quoted text appears only
// inside a command, escaped, so that it can never start another command.
func (r Report) annotations() string {
	var b strings.Builder
	if len(r.Roots) > 1 {
		var overview page
		overview.overview(r)
		b.WriteString(Defuse(overview.String()))
	}
	for _, root := range r.Roots {
		if root.Error != "" {
			fmt.Fprintf(&b, "::error title=%s::%s\n",
				propertyEscapes.Replace("tfrepair did not finish "+root.heading()), messageEscapes.Replace(root.Error))
		}
		for _, f := range root.entries() {
			b.WriteString(f.annotation(root, len(r.Roots) > 1))
		}
	}
	b.WriteString(Defuse(r.summaryLine()) + "\n")
	if r.Digest != "" {
		var details page
		details.dryRun(r)
		fmt.Fprintf(&b, "::notice title=tfrepair dry run::%s\n",
			messageEscapes.Replace(strings.TrimSpace(details.String())))
	}
	return b.String()
}

func (f Finding) annotation(root Root, named bool) string {
	level, title := annotationLevels[f.Severity], f.ID
	if len(f.others) > 0 {
		title += fmt.Sprintf(" and %d more", len(f.others))
	}
	if f.Status == Fixed {
		level, title = "notice", "fixed "+title
	}
	if named {
		title += " in " + root.heading()
	}
	place := ""
	if at := under(root.Source.Repository, f.origin()); !at.IsZero() {
		place = fmt.Sprintf("file=%s,line=%d,", propertyEscapes.Replace(at.File), cmp.Or(at.Line, 1))
	}
	return fmt.Sprintf("::%s %stitle=%s::%s\n", level, place, propertyEscapes.Replace(title),
		messageEscapes.Replace(f.message()))
}

// message is the finding in plain text, for the formats that give its severity and location in separate fields.
func (f Finding) message() string {
	var p page
	p.details(f)
	return strings.TrimSpace(f.Summary + "\n" + p.String())
}
