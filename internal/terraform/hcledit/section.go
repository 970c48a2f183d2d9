package hcledit

import (
	"slices"
	"strings"
)

// A section is a run of a file's lines that parses by itself. It is parsed once
// for any number of values that are set in it, as in a map with thousands of keys.
type section struct {
	line    int // how many lines come before it
	text    string
	parsed  *file
	pending []splice // in order; they have not been made in text yet
}

// gather adds a change to those that are pending, if it can be worked out without them.
func (s *section) gather(change Change) bool {
	set, ok := change.(SetValue)
	if !ok {
		return false
	}
	if s.parsed == nil {
		if s.parsed, _ = parse([]byte(s.text)); s.parsed == nil {
			return false // Apply tells why
		}
	}
	next, err := set.splice(s.parsed)
	if err != nil {
		return false
	}
	i, _ := slices.BinarySearchFunc(s.pending, next, func(a, b splice) int { return a.start - b.start })
	if i > 0 && s.pending[i-1].end > next.start || i < len(s.pending) && next.end > s.pending[i].start {
		return false
	}
	s.pending = slices.Insert(s.pending, i, next)
	return true
}

// String returns the text with the pending changes.
func (s *section) String() string {
	if len(s.pending) == 0 {
		return s.text
	}
	return s.parsed.mark + spliced(s.parsed.text, 0, s.pending)
}

func (s *section) apply(change Change) error {
	if s.gather(change) {
		return nil
	}
	text, err := applyAll(s.String(), []Change{change})
	*s = section{line: s.line, text: text}
	return err
}

// try returns what the changes would make of the lines that they touch, and leaves the text as it is.
func (s *section) try(changes []Change) (Excerpt, error) {
	defer func() { s.pending = nil }()
	if slices.ContainsFunc(changes, func(c Change) bool { return !s.gather(c) }) {
		after, err := applyAll(s.text, changes)
		return Excerpt{s.line, s.text, after}, err
	}
	text := s.parsed.text
	start, end := s.parsed.lineStart(s.pending[0].start), s.pending[len(s.pending)-1].end
	rest, _, _ := strings.Cut(text[end:], "\n")
	lines := text[start:min(end+len(rest)+1, len(text))]
	return Excerpt{s.line + strings.Count(text[:start], "\n"), lines, spliced(lines, start, s.pending)}, nil
}
