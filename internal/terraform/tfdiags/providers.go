package tfdiags

import (
	"slices"
	"strings"

	"tfrepair/internal/terraform/addrs"
)

// LacksProvider reports whether a command stopped because a provider is not installed.
func (d Diagnostic) LacksProvider() bool {
	return d.Mentions("Inconsistent dependency lock file", "Required plugins are not installed",
		"Missing required provider", "Provider requirements cannot be satisfied", "unavailable provider")
}

// CannotInstall reports whether init found that the provider has no package. It is false if the registry could not be
// reached.
func (d Diagnostic) CannotInstall(source addrs.Provider) bool {
	if addrs.IsLegacy(source) && d.Mentions("Invalid legacy provider address") {
		return true
	}
	isSource := func(word string) bool {
		word = strings.Trim(word, `":,.`)
		return word == source.String() || word == source.Namespace+"/"+source.Type
	}
	return d.Mentions("does not have a provider named", "does not have a package available",
		"was not found in any of the search locations") &&
		slices.ContainsFunc(strings.Fields(d.Text()), isSource)
}

// CannotShowState reports whether the engine cannot convert a finished plan to JSON, because a state entry that the
// plan did not upgrade does not match its schema.
func (d Diagnostic) CannotShowState() bool { return d.Mentions("error marshaling prior state") }
