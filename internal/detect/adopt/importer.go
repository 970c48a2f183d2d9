package adopt

import (
	"slices"
	"strings"
)

// hasNoImporter also believes the provider's own answer, for a type that the catalogue
// lacks. That answer has no address, so it counts only if it names the type.
func (s *plannedCreate) hasNoImporter() bool {
	refusal := "resource " + s.addr.Type + " doesn't support import"
	return s.match == nil && (s.entry.NoImporter || slices.ContainsFunc(s.attempts, func(a attempt) bool {
		return a.err != nil && strings.Contains(a.err.Error(), refusal)
	}))
}
