// Package wildcard matches the patterns by which users select findings. The
// star is the only wildcard, because brackets, quotes and dots all occur in
// Terraform addresses and must stand for themselves.
package wildcard

import "strings"

// Has reports whether the pattern can match more than one string.
func Has(pattern string) bool { return strings.Contains(pattern, "*") }

// Match reports whether the whole of s matches the pattern, in which * stands
// for any run of characters, an empty one included.
func Match(pattern, s string) bool {
	part, pattern, starred := strings.Cut(pattern, "*")
	if !starred {
		return s == part
	}
	s, ok := strings.CutPrefix(s, part)
	for ok {
		part, pattern, starred = strings.Cut(pattern, "*")
		if !starred {
			return strings.HasSuffix(s, part)
		}
		// The earliest occurrence leaves the most for the later parts, so no
		// choice is ever taken back.
		_, s, ok = strings.Cut(s, part)
	}
	return false
}
