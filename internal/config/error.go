package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"github.com/hashicorp/hcl/v2"
)

// An Error is the first mistake in a configuration file.
type Error struct {
	Path    string
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Message) }

func problem(at hcl.Range, format string, args ...any) hcl.Diagnostics {
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: fmt.Sprintf(format, args...), Subject: &at}}
}

// firstError picks the error to correct first. A misspelt argument also causes a "missing argument" error, but
// the error about the misspelling is more useful.
func firstError(path string, diags hcl.Diagnostics) *Error {
	rank := func(d *hcl.Diagnostic) int {
		if d.Subject == nil || d.Summary == "Missing required argument" {
			return 1
		}
		return 0
	}
	start := func(d *hcl.Diagnostic) hcl.Pos { return cmp.Or(d.Subject, &hcl.Range{Start: hcl.InitialPos}).Start }
	first := slices.MinFunc(diags, func(a, b *hcl.Diagnostic) int {
		return cmp.Or(rank(a)-rank(b), start(a).Byte-start(b).Byte)
	})
	message := first.Summary
	if first.Detail != "" {
		message += ": " + strings.Join(strings.Fields(first.Detail), " ")
	}
	return &Error{Path: path, Line: start(first).Line, Message: message}
}

// oneOf checks an optional argument that takes one of a few words.
func oneOf[T ~string](at hcl.Range, argument string, value T, allowed ...T) hcl.Diagnostics {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	words := make([]string, len(allowed))
	for i, word := range allowed {
		words[i] = fmt.Sprintf("%q", word)
	}
	return problem(at, "%s is %q, but must be one of %s", argument, value, strings.Join(words, ", "))
}

// nearest returns the candidate of which word is most likely a misspelling, or "" if none is close.
func nearest(word string, candidates []string) (best string) {
	word = strings.ToLower(word)
	least := len(word)/2 + 1
	for _, candidate := range candidates {
		if distance := levenshtein.Distance(word, candidate, nil); distance < least {
			best, least = candidate, distance
		}
	}
	return best
}
