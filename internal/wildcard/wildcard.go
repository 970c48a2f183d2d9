// Package wildcard matches the patterns by which users select findings. The star is the only wildcard, because
// brackets, quotes and dots all occur in Terraform addresses and must match literally.
package wildcard

import "strings"

// Has reports whether the pattern can match more than one string.
func Has(pattern string) bool { return strings.Contains(pattern, "*") }

// Match reports whether all of s matches the pattern, in which * matches zero or more characters.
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
		// The earliest occurrence leaves the most text for the later parts, so no backtracking is needed.
		_, s, ok = strings.Cut(s, part)
	}
	return false
}
