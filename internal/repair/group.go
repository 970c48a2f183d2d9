package repair

import (
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/words"
)

// A Group is the findings that are shown as one entry. They have one cause, are
// the same kind of trouble, and have got equally far. Most groups have one member.
type Group []*Finding

// ShownMembers is how many of a group's members a report names.
const ShownMembers = 5

// Gather puts findings into groups, each at the place of its first member. A finding
// of another rule or title stays apart though its cause is the same: a database
// that would be lost must not hide among 500 renames.
func Gather(findings []*Finding) []Group {
	type key struct {
		alone                      *Finding
		cause, rule, title, repair string
		status                     Status
		excluded                   bool
	}
	gathered := lists.GroupBy(findings, func(f *Finding) key {
		if f.Group == "" {
			return key{alone: f}
		}
		k := key{cause: f.Group, rule: f.Rule, title: f.Title, status: f.Status, excluded: f.Excluded}
		if f.Applied != nil {
			k.repair = f.Applied.JournalID
		}
		return k
	})
	return lists.Map(gathered, func(members []*Finding) Group { return members })
}

// Groups gathers the diagnosis's findings.
func (d *Diagnosis) Groups() []Group {
	findings := make([]*Finding, len(d.Findings))
	for i := range d.Findings {
		findings[i] = &d.Findings[i]
	}
	return Gather(findings)
}

// A Taker is a member of a group, with the index of one of its offers.
type Taker struct {
	*Finding
	Index int
}

// Offer returns the fix that the member takes.
func (t Taker) Offer() Offer { return t.Offers[t.Index] }

// A GroupOffer is one way to repair several members of a group at once.
type GroupOffer struct {
	// Offer has the highest risk among the takers' offers, and the steps of them all.
	Offer
	Takers []Taker
	// Use is the kind that --use must name, or "" if each taker recommends its offer.
	Use fix.Kind
}

// Offers returns the ways to repair the group, the recommended one first. Fixes that
// are destructive, or made by hand, are never joined with others.
func (g Group) Offers() []GroupOffer {
	var takers []Taker
	for _, f := range lists.Where(g, (*Finding).Unresolved) {
		for i, offer := range f.Offers {
			if t := (Taker{f, i}); t.takenUnder(offer.Kind) {
				takers = append(takers, t)
			}
		}
	}
	slices.SortStableFunc(takers, func(a, b Taker) int { return a.Index - b.Index })
	type sort struct {
		kind                fix.Kind
		destructive, manual bool
	}
	offers := lists.Map(lists.GroupBy(takers, func(t Taker) sort {
		return sort{t.Offer().Kind, t.Offer().Risk == fix.Destructive, t.Offer().Manual}
	}), joinOffers)

	recommended := lists.Where(takers, func(t Taker) bool { return t.needsNoUse() && Selection.Admits(t.Offer()) })
	if slices.ContainsFunc(recommended, func(t Taker) bool { return t.Offer().Kind != recommended[0].Offer().Kind }) {
		offers = slices.Insert(offers, 0, joinOffers(recommended))
	}
	return offers
}

// WithinSight narrows a destructive offer to the members that a report names, so that
// nobody pastes a command that destroys what they have not read about.
func (g Group) WithinSight(offer GroupOffer) GroupOffer {
	if offer.Risk == fix.Destructive && !offer.Manual {
		inSight := g[:min(len(g), ShownMembers)]
		offer.Takers = lists.Where(offer.Takers, func(t Taker) bool { return slices.Contains(inSight, t.Finding) })
		if len(offer.Takers) > 0 {
			return joinOffers(offer.Takers)
		}
	}
	return offer
}

// Scope says how much of the group an offer repairs, as in "for all 9".
func (g Group) Scope(offer GroupOffer) string {
	if len(offer.Takers) == len(g) {
		return fmt.Sprintf("for all %d", len(g))
	}
	return fmt.Sprintf("for %d of %d", len(offer.Takers), len(g))
}

// takenUnder reports whether --fix would take this very offer, if it were given the finding, the risk and this --use.
func (t Taker) takenUnder(use fix.Kind) bool {
	named := *t.Finding
	named.Excluded = false
	choice, ok, _ := Policy{Allow: fix.Destructive, Use: use}.Choose(&named)
	return ok && choice.Offer == t.Index
}

func (t Taker) needsNoUse() bool { return t.takenUnder("") }

// Routine reports whether "select all" may take the offer. It may not take one that a person
// must pick for this finding, such as a guess, or a fix that takes back their own change.
func (t Taker) Routine() bool {
	offer := t.Offer()
	return !t.Excluded && !offer.OnRequest && Selection.Admits(offer) && t.takenUnder(offer.Kind)
}

func joinOffers(takers []Taker) GroupOffer {
	first := takers[0].Offer()
	joined := GroupOffer{Takers: takers, Offer: Offer{Kind: first.Kind, Manual: first.Manual}}
	joined.NeedsRun = first.NeedsRun
	joined.Title = JoinTitles(lists.Map(takers, func(t Taker) string { return t.Offer().Title }))
	for _, t := range takers {
		offer := t.Offer()
		joined.Risk = max(joined.Risk, offer.Risk)
		joined.Initialises = joined.Initialises || offer.Initialises
		joined.SpansRoots = joined.SpansRoots || offer.SpansRoots
		if !t.needsNoUse() {
			joined.Use = offer.Kind
		}
	}
	joined.Steps = fix.JoinScripts(lists.Map(takers, func(t Taker) []string { return t.Offer().Steps }))
	return joined
}

// JoinTitles is the title of several fixes together. Where they differ it gives the first few, each
// with its count, since one member's title may promise what another's fix does not do.
func JoinTitles(titles []string) string {
	const named = 3
	alike := lists.GroupBy(titles, func(title string) string { return title })
	if len(alike) == 1 {
		return titles[0]
	}
	var parts []string
	rest := len(titles)
	for _, same := range alike[:min(len(alike), named)] {
		parts, rest = append(parts, fmt.Sprintf("%s (%s)", same[0], words.Count(len(same), "finding"))), rest-len(same)
	}
	if rest > 0 {
		parts = append(parts, "and "+words.Count(rest, "other fix"))
	}
	return strings.Join(parts, "; ")
}

// groupOfOrphan takes the instances of one block that exist, and that no state holds, to have one
// cause. An object that is known to differ, or that a fix could destroy, needs a look of its own.
func groupOfOrphan(f detect.Finding) string {
	differs := func(a detect.Attribute) bool { return a.Config != a.Live }
	destroys := func(offered fix.Fix) bool { return offered.Risk == fix.Destructive }
	if f.Address == f.Address.Block() || len(f.Fixes) == 0 ||
		slices.ContainsFunc(f.Attributes, differs) || slices.ContainsFunc(f.Fixes, destroys) {
		return ""
	}
	return fmt.Sprintf("%s:%s %s", f.Rule, f.Address.Block(), f.Severity)
}
