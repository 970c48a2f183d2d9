package repair

import (
	"slices"
	"strings"
	"unicode/utf8"

	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/wildcard"
)

// spelledOut is up to how many findings are named by their IDs where a wildcard would do.
const spelledOut = 2

// Patterns returns values for --only that select the offer's takers, and no other finding
// of the root, not even one that this run hides. A command that spans roots must also
// select nothing in the others. A destructive fix runs only for a finding that is named
// letter for letter, so its patterns are IDs.
func (d *Diagnosis) Patterns(offer GroupOffer, others []Result) []string {
	ids := lists.Map(offer.Takers, func(t Taker) string { return t.ID() })
	if offer.Risk == fix.Destructive || len(ids) <= spelledOut {
		return ids
	}
	wanted := lists.Set(ids)
	slices.Sort(ids)
	known := slices.Clone(d.allIDs)
	for _, other := range others {
		if offer.SpansRoots && other.Diagnosis != nil {
			known = append(known, other.Diagnosis.allIDs...)
		}
	}
	return cover(offer.Takers[0].Rule, ids, lists.Where(known, func(id string) bool { return !wanted[id] }))
}

// cover returns few patterns that match the sorted IDs of one rule and none of the others.
// Each wildcard pattern ends in a star, so that it cannot be the address of an object
// with a star in its key, which it would then select alone.
func cover(rule string, ids, others []string) []string {
	if len(ids) == 1 {
		return ids
	}
	prefix := commonPrefix(ids[0], ids[len(ids)-1])
	suffix := ids[0][len(prefix):]
	for _, id := range ids {
		suffix = commonSuffix(suffix, id[len(prefix):])
	}
	for _, pattern := range []string{prefix + "*", prefix + "*" + suffix + "*"} {
		takes := func(other string) bool { return wildcard.Match(pattern, other) }
		// A pattern for the whole rule would take whatever the repair uncovers.
		if strings.TrimRight(pattern, "*") != rule+":" && !slices.ContainsFunc(others, takes) {
			return []string{pattern}
		}
	}
	var patterns []string
	for _, branch := range lists.GroupBy(ids, func(id string) string {
		_, size := utf8.DecodeRuneInString(id[len(prefix):])
		return id[:len(prefix)+size]
	}) {
		patterns = append(patterns, cover(rule, branch, others)...)
	}
	return patterns
}

func commonPrefix(a, b string) string {
	for !strings.HasPrefix(b, a) {
		_, size := utf8.DecodeLastRuneInString(a)
		a = a[:len(a)-size]
	}
	return a
}

func commonSuffix(a, b string) string {
	for !strings.HasSuffix(b, a) {
		_, size := utf8.DecodeRuneInString(a)
		a = a[size:]
	}
	return a
}
