package repair

import (
	"slices"

	"tfrepair/internal/detect"
)

// Rules returns every rule, most specific first. Where two find the same cause,
// the earlier one reports it.
func Rules() []detect.Rule {
	return slices.Concat(
		[]detect.Rule{generalRules[detect.PlanFailed], generalRules[detect.Unchecked]},
	)
}

// RuleIDs returns the ID of every rule.
func RuleIDs() []string {
	var ids []string
	for _, rule := range Rules() {
		ids = append(ids, rule.ID)
	}
	return ids
}
