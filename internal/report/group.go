package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/repair"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

// A Group is several findings with one cause, and the fixes that repair them together.
type Group struct {
	Members []string // their IDs, the most severe first
	Fixes   []Fix
}

// entries returns the entries that the human-readable formats list: every finding that is not ignored,
// with each group in the place of its first member.
func (r Root) entries() []Finding {
	groupOf, byID := map[string]*Group{}, map[string]Finding{}
	for i, group := range r.Groups {
		for _, id := range group.Members {
			groupOf[id] = &r.Groups[i]
		}
	}
	for _, f := range r.Findings {
		byID[f.ID] = f
	}
	var entries []Finding
	for _, f := range r.Findings {
		switch group := groupOf[f.ID]; {
		case f.Status == Ignored:
		case group == nil:
			entries = append(entries, f)
		case group.Members[0] == f.ID:
			members := lists.Map(group.Members, func(id string) Finding { return byID[id] })
			for _, alike := range lists.GroupBy(members, Finding.dryRunKey) {
				entries = append(entries, entryOf(alike, group.Fixes))
			}
		}
	}
	return entries
}

// entriesInOrder is entries for the formats that are read from top to bottom, which need not repeat advice.
func (r Root) entriesInOrder() []Finding {
	if r.verbose {
		return r.entries()
	}
	return advisedOnce(r.entries())
}

// dryRunKey separates the members that would be fixed from the members that would not. The preview of
// a destructive fix is always shown in full.
func (f Finding) dryRunKey() string {
	switch {
	case f.Preview == nil:
		return ""
	case f.Preview.Risk == fix.Destructive:
		return f.ID
	default:
		return string(f.Preview.Kind)
	}
}

// entryOf returns one entry for all the members, based on the first. It keeps the warnings of every member.
func entryOf(members []Finding, fixes []Fix) Finding {
	entry := members[0]
	if len(members) == 1 {
		return entry
	}
	entry.others, entry.Fixes = members[1:], fixes
	if len(fixes) == 0 { // the user must choose a fix for each member
		entry.Fixes = lists.Map(members[0].Fixes, func(f Fix) Fix {
			f.Scope = "for the first finding"
			return f
		})
	}
	entry.Summary = fmt.Sprintf("%d findings have the same cause; the first is: %s", len(members), entry.Summary)
	entry.Reason, entry.Advice = reasonsOf(members), adviceOf(members)
	if entry.Preview != nil {
		entry.Preview = new(joinPreviews(lists.Map(members, func(m Finding) Preview { return *m.Preview })))
	}
	if entry.Applied != nil {
		entry.Applied = new(joinApplied(lists.Map(members, func(m Finding) Applied { return *m.Applied })))
	}
	return entry
}

// reasonsOf gives each reason with the members that have it. If all members have the same reason, it names none
// of them.
func reasonsOf(members []Finding) string {
	byReason := lists.GroupBy(members, func(m Finding) string { return m.Reason })
	if len(byReason) == 1 {
		return members[0].Reason
	}
	var lines []string
	for _, alike := range byReason {
		if reason := alike[0].Reason; reason != "" {
			lines = append(lines, words.Few(lists.Map(alike, Finding.name), 1)+": "+reason)
		}
	}
	return strings.Join(words.Lines(lines, repair.ShownMembers), "\n")
}

// adviceOf gives each different text of advice once.
func adviceOf(members []Finding) string {
	advice := lists.Where(lists.Map(members, func(m Finding) string { return m.Advice }), func(text string) bool {
		return text != ""
	})
	advice = lists.Distinct(advice)
	if len(advice) > repair.ShownMembers {
		advice = append(advice[:repair.ShownMembers], "--verbose shows the advice for the other findings.")
	}
	return strings.Join(advice, "\n")
}

// advisedOnce is for a report that is read from top to bottom. Advice that several entries
// share is shown only with the first entry, where it names the other entries.
func advisedOnce(entries []Finding) []Finding {
	var advised []*Finding
	for i := range entries {
		if entries[i].Advice != "" {
			advised = append(advised, &entries[i])
		}
	}
	for _, alike := range lists.GroupBy(advised, func(f *Finding) [2]string { return [2]string{f.Rule, f.Advice} }) {
		var others []string
		for _, f := range alike[1:] {
			others, f.Advice = append(append(others, f.name()), lists.Map(f.others, Finding.name)...), ""
		}
		if len(others) > 0 {
			alike[0].Advice += "\nThe same advice applies to " + words.Few(others, 2) + " below."
		}
	}
	return entries
}

func (f Finding) name() string { return cmp.Or(f.Address, f.ID) }

func joinPreviews(previews []Preview) Preview {
	joined := previews[0]
	joined.Title = repair.JoinTitles(lists.Map(previews, func(p Preview) string { return p.Title }))
	joined.Scope, joined.sample = fmt.Sprintf("for all %d", len(previews)), true
	joined.Notes, joined.Irreversible, joined.NextPlanChanges = nil, nil, nil
	for _, p := range previews {
		joined.Risk = max(joined.Risk, p.Risk)
		joined.Notes = append(joined.Notes, p.Notes...)
		joined.Irreversible = append(joined.Irreversible, p.Irreversible...)
		joined.NextPlanChanges = append(joined.NextPlanChanges, p.NextPlanChanges...)
	}
	joined.Notes, joined.Irreversible = lists.Distinct(joined.Notes), lists.Distinct(joined.Irreversible)
	joined.NextPlanChanges = fewChanges(joined.NextPlanChanges)
	return joined
}

func joinApplied(all []Applied) Applied {
	joined := all[0]
	joined.Title = repair.JoinTitles(lists.Map(all, func(a Applied) string { return a.Title }))
	joined.Irreversible, joined.NextPlanChanges = nil, nil
	for _, a := range all {
		joined.Irreversible = append(joined.Irreversible, a.Irreversible...)
		joined.NextPlanChanges = append(joined.NextPlanChanges, a.NextPlanChanges...)
	}
	undos := lists.Map(all, func(a Applied) []string { return a.Undo })
	slices.Reverse(undos) // the last fix is reversed first
	// A CI runner's journal may be deleted with the runner, and a second run cannot print these commands again,
	// so none is left out.
	joined.Undo, joined.Irreversible = fix.JoinScripts(undos), lists.Distinct(joined.Irreversible)
	joined.NextPlanChanges = fewChanges(joined.NextPlanChanges)
	return joined
}

// fewChanges keeps the first few changes and every change that destroys an object, and counts the rest.
func fewChanges(changes []Change) []Change {
	distinct := lists.GroupBy(changes, func(c Change) [2]string { return [2]string{c.Subject, c.Action} })
	var kept []Change
	for i, same := range distinct {
		if i < repair.ShownMembers || tfplan.Action(same[0].Action).Destroys() {
			kept = append(kept, same[0])
		}
	}
	if more := len(distinct) - len(kept); more > 0 {
		rest := Change{Subject: fmt.Sprintf("and %d more", more), Action: "none of them destroys an object"}
		kept = append(kept, rest)
	}
	return kept
}

// othersLabel introduces the members of a group after the first.
const othersLabel = "with the same cause"

// otherLines gives a line to each of the next few members, and counts the rest by severity.
func (f Finding) otherLines() []string {
	named := min(len(f.others), repair.ShownMembers-1)
	lines := lists.Map(f.others[:named], func(other Finding) string {
		if other.Address == "" || strings.Contains(other.Summary, other.Address) {
			return other.Summary
		}
		return other.Address + ": " + other.Summary
	})
	if rest := f.others[named:]; len(rest) > 0 {
		counts := lists.Map(lists.GroupBy(rest, Finding.label), func(alike []Finding) string {
			if alike[0].Status == Fixed {
				return fmt.Sprintf("%d more", len(alike))
			}
			return words.Count(len(alike), "more "+strings.Replace(alike[0].label(), "info", "note", 1))
		})
		lines = append(lines, "and "+words.And(counts)+", which --verbose lists")
	}
	return lines
}

// ungrouped returns the report with no groups, and every root listed.
func (r Report) ungrouped() Report {
	r.verbose, r.Roots = true, slices.Clone(r.Roots)
	for i := range r.Roots {
		r.Roots[i].Groups, r.Roots[i].verbose = nil, true
	}
	return r
}
