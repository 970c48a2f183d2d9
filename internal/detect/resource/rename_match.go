package resource

import (
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
)

// A candidate is one half of a possible rename: a planned delete or a planned create.
type candidate struct {
	address addrs.Address
	// kind is the type and the provider configuration. Equal attributes on
	// another server or account are another object.
	kind string
	// values holds a create's planned attributes, or a delete's live and stored
	// ones: an object that has drifted still matches its configuration.
	values []attr.Value
}

// A match is a delete with the creates that may be the same object.
type match struct {
	from *candidate
	to   []*candidate
	// deletes counts the deletes that match the first of those creates.
	deletes int
	basis   basis
	// through is the resource that links the delete to the create, if the basis is byDependent, byParent or byModule.
	through addrs.Address
	// rival names a create in another root that also matches the delete.
	rival string
}

// A basis is the reason to treat a delete and a create as the same object.
type basis uint8

const (
	byValues    basis = iota // they agree in every known attribute, or in the name that is their ID
	byLikeness               // they agree, but that does not prove that they are the same object
	byDependent              // another resource got its value from the delete, and now gets it from the create
	byParent                 // they use a value of an object whose key has changed in the same way
	byModule                 // they have the same relative address in a module instance that is known to move
	byKey                    // other objects have equal values, but only these two have this key
	byUser                   // --pair says so
)

func (m match) isOneToOne() bool { return len(m.to) == 1 && m.deletes == 1 && m.basis != byLikeness }

// A candidateList identifies the creates of a match. Deletes with equal values share one list, which can be long.
type candidateList struct {
	first, last *candidate
	length      int
}

func (m match) list() candidateList { return candidateList{m.to[0], m.to[len(m.to)-1], len(m.to)} }

func settled(from, to *candidate, why basis) match {
	return match{from: from, to: []*candidate{to}, deletes: 1, basis: why}
}

// A matcher pairs deletes with creates. It compares a create only with the
// deletes that share its rarest value, and equal creates only once, so the work
// grows with the number of objects and not with the number of pairs.
type matcher struct{ comparisons int }

// pair returns a match for each delete that agrees with every known attribute of some create.
func (m *matcher) pair(deletes, creates []*candidate) []match {
	index := map[string][]*candidate{}
	for _, from := range deletes {
		for _, term := range from.terms() {
			index[term] = append(index[term], from)
		}
	}
	found := map[*candidate]*match{}
	content := func(c *candidate) string { return c.kind + string(c.values[0].Reveal()) }
	for _, alike := range lists.GroupBy(creates, content) {
		rarest := slices.MinFunc(alike[0].terms(), func(a, b string) int { return len(index[a]) - len(index[b]) })
		agreeing := slices.DeleteFunc(slices.Clone(index[rarest]), func(from *candidate) bool {
			m.comparisons++
			return !slices.ContainsFunc(from.values, func(v attr.Value) bool {
				return detect.Satisfies(v, alike[0].values[0])
			})
		})
		for _, from := range agreeing {
			if earlier := found[from]; earlier != nil {
				earlier.to = slices.Concat(earlier.to, alike)
			} else {
				found[from] = &match{from: from, to: alike, deletes: len(agreeing)}
			}
		}
	}
	var matches []match
	for _, from := range deletes {
		if found[from] != nil {
			matches = append(matches, *found[from])
		}
	}
	return matches
}

// terms lists the candidate's kind, and each of its non-zero values with its attribute path. If a
// create agrees with a delete, the delete has all the terms of the create.
func (e *candidate) terms() []string {
	terms := []string{e.kind}
	var walk func(prefix string, v attr.Value)
	walk = func(prefix string, v attr.Value) {
		for _, name := range v.Keys() {
			walk(prefix+"."+name, v.Get(name))
		}
		for _, item := range v.Items() {
			walk(prefix, item)
		}
		if v.Text() != "" && !v.IsZero() {
			terms = append(terms, prefix+"="+v.CanonicalText())
		}
	}
	for _, value := range e.values {
		walk(e.kind, value)
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}
