package runlog

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	withLine    = regexp.MustCompile(`^with (` + addressPattern + `|` + modulePattern + `provider\[.*),$`)
	onLine      = regexp.MustCompile(`^on (.+?) line (\d{1,9})(?:, in (.*))?:$`)
	excerptLine = regexp.MustCompile(`^(?:\d+:|[├│|]|\(source code not available\))`)
	blockHeader = regexp.MustCompile(`^(resource|data) "+(` + namePattern + `)"+ "+(` + namePattern + `)"+$`)
)

// A draft is a diagnostic that has not been read completely. Terraform prints the summary, then the location with an
// excerpt of the source, then the detail.
type draft struct {
	Diagnostic
	body      strings.Builder // the lines since the headline, or since the location
	boxed     bool
	placed    bool
	inExcerpt bool
	spaced    bool // a blank line was seen, so the log keeps them
	lastBlank bool
}

func (d *draft) add(line string, e edge) {
	// Pasted text often loses the box edge of its first line. A source excerpt has a separate edge.
	if e == side && !d.inExcerpt {
		d.boxed = true
	}
	trimmed := strings.TrimSpace(line)
	d.lastBlank = trimmed == ""
	d.spaced = d.spaced || d.lastBlank
	if d.boxed && e != side {
		return
	}
	if d.inExcerpt && (excerptLine.MatchString(trimmed) || (e == side && !d.boxed)) {
		return
	}
	d.inExcerpt = false
	if m := withLine.FindStringSubmatch(trimmed); m != nil && !d.placed {
		d.place()
		d.Address = normalAddress(m[1])
	} else if m := onLine.FindStringSubmatch(trimmed); m != nil && d.File == "" {
		d.place()
		d.File, d.inExcerpt = m[1], true
		d.Line, _ = strconv.Atoi(m[2]) // the pattern admits only numbers that fit
		d.placeInBlock(m[3])
	} else if d.body.Len() < maxText {
		d.body.WriteString("\n" + line)
	}
}

// continuedBy reports whether a next line with this edge would continue the current paragraph. Terraform prints a blank
// line before each diagnostic.
func (d *draft) continuedBy(e edge) bool {
	return d.boxed == (e == side) && d.spaced && !d.lastBlank && !d.inExcerpt
}

// place records that the summary, which may have many lines, has ended.
func (d *draft) place() {
	if !d.placed {
		d.Summary += d.body.String()
		d.body.Reset()
		d.placed = true
	}
}

func (d *draft) diagnostic() Diagnostic {
	d.Detail = d.body.String()
	return d.Diagnostic
}

// placeInBlock takes a partial address from a header such as resource "TYPE" "NAME", if the diagnostic has no address.
func (d *Diagnostic) placeInBlock(header string) {
	if m := blockHeader.FindStringSubmatch(header); m != nil && d.Address == "" {
		d.Address, d.Partial = strings.TrimPrefix(m[1]+"."+m[2]+"."+m[3], "resource."), true
	}
}
