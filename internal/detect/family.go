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
	// With the root or its state out of order, nothing else can be believed.
	FamilySetup Family = iota + 1
	FamilyStateFile
	// Nor can what a provider says while it has no credentials, or lacks a setting.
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
	// FamilyGeneral has the rules that any other may report under, or give causes to.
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

// Obscured returns the families whose silence proves nothing while a finding
// that this rule made stands.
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
