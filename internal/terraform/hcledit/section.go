package hcledit

import (
	"slices"
	"strings"
)

// A section is a range of a file's lines that can be parsed separately. It is parsed only once for any number of values
// that are set in it, which matters for a map with thousands of keys.
type section struct {
	line    int // how many lines come before it
	text    string
	parsed  *file
	pending []splice // sorted, and not yet applied to text
}

// gather adds a change to the pending splices, if its result does not depend on them.
func (s *section) gather(change Change) bool {
	set, ok := change.(SetValue)
	if !ok {
		return false
	}
	if s.parsed == nil {
		if s.parsed, _ = parse([]byte(s.text)); s.parsed == nil {
			return false // Apply reports the error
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

// try returns the lines that the changes touch, before and after the changes. It does not change the section.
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
