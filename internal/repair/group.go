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

// A Group is a list of findings that are shown as one entry. They have the same cause, rule, title and status.
// Most groups have one member.
type Group []*Finding

// ShownMembers is how many of a group's members a report names.
const ShownMembers = 5

// Gather puts findings into groups, in the order of each group's first member. Findings with different rules or
// titles are in different groups even if they have one cause, so that a database that would be destroyed is not
// hidden among 500 renames.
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

// Offer returns the offer that Index refers to.
func (t Taker) Offer() Offer { return t.Offers[t.Index] }

// A GroupOffer is one way to repair several members of a group at once.
type GroupOffer struct {
	// Offer has the highest risk of the takers' offers, and the steps of all those offers.
	Offer
	Takers []Taker
	// Use is the kind that --use must name, or "" if each taker's offer is its recommended fix.
	Use fix.Kind
}

// Offers returns the ways to repair the group. The recommended way comes first. Destructive fixes and manual fixes
// are never joined with other fixes.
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
	type category struct {
		kind                fix.Kind
		destructive, manual bool
	}
	offers := lists.Map(lists.GroupBy(takers, func(t Taker) category {
		return category{t.Offer().Kind, t.Offer().Risk == fix.Destructive, t.Offer().Manual}
	}), joinOffers)

	recommended := lists.Where(takers, func(t Taker) bool { return t.needsNoUse() && Selection.Admits(t.Offer()) })
	if slices.ContainsFunc(recommended, func(t Taker) bool { return t.Offer().Kind != recommended[0].Offer().Kind }) {
		offers = slices.Insert(offers, 0, joinOffers(recommended))
	}
	return offers
}

// LimitToShown limits a destructive offer to the members that a report names. Otherwise a user could paste a
// command that destroys objects which the report did not show.
func (g Group) LimitToShown(offer GroupOffer) GroupOffer {
	if offer.Risk == fix.Destructive && !offer.Manual {
		named := g[:min(len(g), ShownMembers)]
		offer.Takers = lists.Where(offer.Takers, func(t Taker) bool { return slices.Contains(named, t.Finding) })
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

// takenUnder reports whether --fix would choose this offer with this --use, if --only selected the finding and
// --allow allowed the risk.
func (t Taker) takenUnder(use fix.Kind) bool {
	named := *t.Finding
	named.Excluded = false
	choice, ok, _ := Policy{Allow: fix.Destructive, Use: use}.Choose(&named)
	return ok && choice.Offer == t.Index
}

func (t Taker) needsNoUse() bool { return t.takenUnder("") }

// Routine reports whether "select all" may select the offer. It does not select an offer that the user must pick
// individually, such as a guess, or a fix that reverts the user's own change.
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

// JoinTitles returns one title for several fixes. If their titles differ, it lists the first few, each with its
// count, because the title of one fix may not describe the others.
func JoinTitles(titles []string) string {
	const named = 3
	alike := lists.GroupBy(titles, func(title string) string { return title })
	if len(alike) == 1 {
		return titles[0]
	}
	var parts []string
	rest := len(titles)
	for _, same := range alike[:min(len(alike), named)] {
		parts = append(parts, fmt.Sprintf("%s (%s)", same[0], words.Count(len(same), "finding")))
		rest -= len(same)
	}
	if rest > 0 {
		parts = append(parts, "and "+words.Count(rest, "other fix"))
	}
	return strings.Join(parts, "; ")
}

// groupOfOrphan returns the group of a finding about an object that exists but is in no state. Such instances of
// one resource block are assumed to have one cause. An object that differs from the configuration, or that a fix
// could destroy, gets no group, because the user must review it separately.
func groupOfOrphan(f detect.Finding) string {
	differs := func(a detect.Attribute) bool { return a.Config != a.Live }
	destroys := func(offered fix.Fix) bool { return offered.Risk == fix.Destructive }
	if f.Address == f.Address.Block() || len(f.Fixes) == 0 ||
		slices.ContainsFunc(f.Attributes, differs) || slices.ContainsFunc(f.Fixes, destroys) {
		return ""
	}
	return fmt.Sprintf("%s:%s %s", f.Rule, f.Address.Block(), f.Severity)
}
