package runlog

import (
	"regexp"
	"strings"
)

// Severity is how Terraform labelled a diagnostic.
type Severity string

// The severities, spelt as in a -json stream.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// A Diagnostic is one error or warning. The end of the summary and the line breaks depend on the format of the log, so
// match on Text or with Mentions.
type Diagnostic struct {
	Severity Severity
	Summary  string
	Detail   string
	// Address is the resource instance, or "" if the log does not name it. Use Concerns to compare it.
	Address string
	// Partial means that Address is only TYPE.NAME: the log named the block,
	// but not its module or instance key.
	Partial bool
	File    string // with forward slashes
	Line    int
}

// Text returns the summary and the detail on one line, with single spaces.
func (d Diagnostic) Text() string {
	return strings.Join(strings.Fields(d.Summary+" "+d.Detail), " ")
}

// mask is what CI systems put in place of anything that equals a secret.
const mask = "***"

// Mentions reports whether the text contains the phrase. A CI system may have masked up to half of the phrase.
func (d Diagnostic) Mentions(phrase string) bool {
	text := d.Text()
	if strings.Contains(text, phrase) {
		return true
	}
	pieces := strings.Split(text, mask)
	for i := 1; i < len(pieces); i++ {
		head, tail := len(phrase), len(phrase)
		for !strings.HasSuffix(pieces[i-1], phrase[:head]) {
			head--
		}
		for !strings.HasPrefix(pieces[i], phrase[len(phrase)-tail:]) {
			tail--
		}
		if head > 0 && tail > 0 && 2*(head+tail) >= len(phrase) {
			return true
		}
	}
	return false
}

var blockOfAddress = regexp.MustCompile(`^` + modulePattern + `(` + blockPattern + `)(?:` + keyPattern + `)?$`)

// Concerns reports whether the diagnostic may be about the instance at an address. A partial or masked address may
// match several instances.
func (d Diagnostic) Concerns(address string) bool {
	if d.Partial {
		if m := blockOfAddress.FindStringSubmatch(address); m != nil {
			address = m[1]
		}
	}
	pieces := strings.Split(d.Address, mask)
	if len(pieces) == 1 {
		return d.Address != "" && d.Address == address
	}
	rest, ok := strings.CutPrefix(address, pieces[0])
	for _, piece := range pieces[1 : len(pieces)-1] {
		if ok {
			_, rest, ok = strings.Cut(rest, piece)
		}
	}
	return ok && strings.HasSuffix(rest, pieces[len(pieces)-1])
}
