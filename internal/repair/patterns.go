package repair

import (
	"slices"
	"strings"
	"unicode/utf8"

	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/wildcard"
)

// maxExactIDs is the largest number of findings that are named by their IDs instead of by a wildcard.
const maxExactIDs = 2

// Patterns returns values for --only that select the offer's takers and no other finding of the root, including
// the findings that this run hides. If the fix spans roots, the patterns also select nothing in the other roots. A
// destructive fix runs only for a finding that is named exactly, so its patterns are IDs.
func (d *Diagnosis) Patterns(offer GroupOffer, others []Result) []string {
	ids := lists.Map(offer.Takers, func(t Taker) string { return t.ID() })
	if offer.Risk == fix.Destructive || len(ids) <= maxExactIDs {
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

// cover returns a short list of patterns that match ids and none of others. The ids are sorted and belong to one
// rule. Each wildcard pattern ends in a star. Otherwise it could equal the address of an object with a star in its
// key, and would then select only that object.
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
		// A pattern for the whole rule would also select the new findings that appear after the repair.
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
