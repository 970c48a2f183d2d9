package repair

import (
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/adopt"
	"tfrepair/internal/detect/credential"
	"tfrepair/internal/detect/destroy"
	"tfrepair/internal/detect/drift"
	"tfrepair/internal/detect/failedrun"
	"tfrepair/internal/detect/graph"
	"tfrepair/internal/detect/kube"
	"tfrepair/internal/detect/kvs"
	"tfrepair/internal/detect/owner"
	"tfrepair/internal/detect/provider"
	"tfrepair/internal/detect/reference"
	"tfrepair/internal/detect/resource"
	"tfrepair/internal/detect/setup"
	"tfrepair/internal/detect/statefile"
	"tfrepair/internal/detect/unknown"
	"tfrepair/internal/detect/vault"
	"tfrepair/internal/lists"
)

// Rules returns every rule, most specific first. If two rules find the same cause, the earlier rule reports it.
func Rules() []detect.Rule {
	return detect.Ordered(
		provider.Rules(), setup.Rules(), statefile.Rules(), credential.Rules(), unknown.Rules(), vault.Rules(),
		kvs.Rules(), kube.Rules(), owner.Rules(), resource.Rules(), drift.Rules(), destroy.Rules(), adopt.Rules(),
		reference.Rules(), graph.Rules(),
		detect.FamilyGeneral.Of(
			detect.ApplyFailed(slices.Concat(credential.Causes(), adopt.Causes(), failedrun.Causes())...),
			generalRules[detect.PlanFailed], generalRules[detect.Unchecked],
		),
	)
}

// RuleIDs returns the ID of every rule.
func RuleIDs() []string {
	return lists.Map(Rules(), func(rule detect.Rule) string { return rule.ID })
}
