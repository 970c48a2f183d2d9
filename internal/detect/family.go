package detect

import (
	"slices"

	"tfrepair/internal/lists"
)

// A Family is a group of rules that share their reads, so that one of them
// reports a failed read for all.
type Family uint8

// The families, most specific first. Where two rules find the same cause, the
// earlier one reports it.
const (
	// If the root or its state is broken, no other finding is reliable.
	FamilySetup Family = iota + 1
	FamilyStateFile
	// A provider's answers are not reliable while it lacks credentials or a setting.
	FamilyCredential
	FamilyUnknown
	FamilyVault
	FamilyKVS
	FamilyKube
	FamilyOwner
	FamilyResource
	FamilyReference
	FamilyGraph
	FamilyDestroy
	FamilyAdopt
	// FamilyGeneral has the rules that every family may report under or add causes to.
	FamilyGeneral
)

// Of returns the rules as members of the family.
func (f Family) Of(rules ...Rule) []Rule {
	return lists.Map(rules, func(rule Rule) Rule {
		rule.Family = f
		return rule
	})
}

// Ordered joins the families' rules in the order in which they report.
func Ordered(families ...[]Rule) []Rule {
	rules := slices.Concat(families...)
	slices.SortStableFunc(rules, func(a, b Rule) int { return a.rank() - b.rank() })
	return rules
}

func (r Rule) rank() int {
	if r.Precedes != 0 {
		return 2*int(r.Precedes) - 1
	}
	return 2 * int(r.Family)
}

// Obscured returns the families that could not run their checks because of f, a finding of this rule.
func (r Rule) Obscured(f Finding) []Family {
	switch {
	case f.Severity < Warning:
		return nil
	case f.IsUnchecked():
		return []Family{r.Family}
	case f.Severity == Error:
		return r.Obscures
	}
	return lists.Where(r.Obscures, func(family Family) bool { return family == r.Family })
}
