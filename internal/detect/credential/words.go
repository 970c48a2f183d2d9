package credential

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"tfrepair/internal/detect"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/words"
)

const day = 24 * time.Hour

// list returns "a, b and c". It names the first few items and counts the rest.
func list(items []string) string {
	const most = 3
	if len(items) == most+1 {
		return words.And(items) // the last is as short as "1 more"
	}
	return words.Few(items, most)
}

func listOf[T fmt.Stringer](items []T) string { return list(words.Of(items)) }

func providersOf(addresses []addrs.ProviderConfig) string {
	if len(addresses) == 1 {
		return "provider " + addresses[0].String()
	}
	return "providers " + listOf(addresses)
}

// sentences joins the sentences that are not empty.
func sentences(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(s string) bool { return s == "" }), " ")
}

// quote says where a provider's errors are, and what the first error says.
func quote(p *provider, errs tfdiags.Diagnostics) string {
	text, at := detect.FirstError(errs)
	at = slices.DeleteFunc(at, addrs.Address.IsZero)
	if len(at) == 0 {
		return "provider " + p.address.String() + ": " + text
	}
	return listOf(at) + ": " + text
}
