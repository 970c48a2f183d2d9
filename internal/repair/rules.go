package repair

import (
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/adopt"
	"tfrepair/internal/detect/kvs"
	"tfrepair/internal/detect/state"
	"tfrepair/internal/detect/token"
	"tfrepair/internal/detect/vault"
)

// Rules returns every rule, most specific first. Where two find the same cause,
// the earlier one reports it.
func Rules() []detect.Rule {
	return slices.Concat(
		// With the root or its state out of order, nothing else can be believed.
		only(state.Rules(), blockingRules...),
		// Nor can what a provider says while it has no credentials.
		token.Rules(),
		// A rename looks, to a service's rules, like a loss and an orphan.
		only(state.Rules(), "resource-renamed"),
		vault.Rules(),
		kvs.Rules(),
		only(state.Rules(), "resource-unreadable", "resource-tainted", "drift"),
		adopt.Rules(),
		[]detect.Rule{generalRules[detect.PlanFailed], generalRules[detect.Unchecked]},
	)
}

func only(rules []detect.Rule, ids ...string) []detect.Rule {
	return slices.DeleteFunc(rules, func(rule detect.Rule) bool { return !slices.Contains(ids, rule.ID) })
}

// RuleIDs returns the ID of every rule.
func RuleIDs() []string {
	var ids []string
	for _, rule := range Rules() {
		ids = append(ids, rule.ID)
	}
	return ids
}
