package detect

import (
	"slices"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
)

// FirstError returns the text of the first error, and the distinct addresses of all the errors. errs must not be
// empty. The engine's order changes from run to run, so the errors are ordered by address. The zero address of an
// error in a provider configuration comes first.
func FirstError(errs tfdiags.Diagnostics) (text string, at []addrs.Address) {
	at = lists.Map(errs, func(d tfdiags.Diagnostic) addrs.Address { return d.Address })
	slices.SortFunc(at, addrs.Address.Compare)
	first := slices.MinFunc(errs, func(a, b tfdiags.Diagnostic) int { return a.Address.Compare(b.Address) })
	text = first.Text()
	if first.IsCrash() {
		text = "the provider crashed"
	}
	return text, slices.Compact(at)
}
