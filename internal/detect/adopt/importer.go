package adopt

import (
	"errors"
	"slices"
	"strings"

	"tfrepair/internal/terraform/tfdiags"
)

var errNoImporter = errors.New("the provider cannot import its type")

// refusesImports matches the plugin framework's answer, which names neither the address nor the type.
func refusesImports(d tfdiags.Diagnostic) bool { return d.Summary == "Resource Import Not Implemented" }

// hasNoImporter uses the catalogue, and also the provider's error for a type that the catalogue lacks. That
// error has no address, so it counts only if it names the type, or if no other error can be about the
// candidate.
func (s *plannedCreate) hasNoImporter() bool {
	refusal := "resource " + s.addr.Type + " doesn't support import"
	return s.match == nil && (s.entry.NoImporter || slices.ContainsFunc(s.attempts, func(a attempt) bool {
		return errors.Is(a.err, errNoImporter) || a.err != nil && strings.Contains(a.err.Error(), refusal)
	}))
}
