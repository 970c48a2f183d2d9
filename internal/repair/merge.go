package repair

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/secret"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
)

// An originated is a finding together with the rule that made it.
type originated struct {
	detect.Finding
	origin *detect.Rule
}

// complete fills in a finding's defaults.
func complete(f detect.Finding, rule *detect.Rule, snapshot *terraform.Snapshot) originated {
	title := rule.Title
	if reported, ok := generalRules[f.Rule]; ok {
		title = reported.Title
	}
	f.Rule, f.Title = cmp.Or(f.Rule, rule.ID), cmp.Or(f.Title, title)
	f.Subject = secret.Clean(cmp.Or(f.Subject, f.Address.String(), "root"))
	f.Severity = cmp.Or(f.Severity, rule.Severity)
	if f.Location.IsZero() && !f.Address.IsZero() {
		f.Location = snapshot.Config.Location(f.Address)
	}
	if rule.TakesOwnership && f.Group == "" {
		f.Group = groupOfOrphan(f)
	}
	// A fix whose edit cannot be made stays in the list, and its preview refuses it. Without it, the next fix
	// would become the recommended one, and that fix may be much more harmful.
	if len(f.Fixes) > 0 {
		for _, file := range f.Fixes[0].Files() {
			if err := snapshot.Editable(file); err != nil {
				f.Advice = strings.TrimSpace(fmt.Sprintf("%s\ntfrepair will not make this edit, because %s.",
					f.Advice, err))
				break
			}
		}
	}
	return originated{f, rule}
}

// merge keeps one finding for each cause. The most specific rules come first, so an earlier finding suppresses a
// later finding about the same address or error. A hidden finding does not suppress an error that would be shown.
func merge(pass *detect.Pass, byRule [][]originated, hidden func(detect.Finding) bool) []originated {
	var merged []originated
	covered := map[addrs.Address]bool{}
	coveredByHidden := map[addrs.Address]string{} // the value is the ID of the hidden finding
	explained := map[tfdiags.Diagnostic]bool{}
	ids := map[string]int{}
	errs := pass.Plan.Diagnostics.Errors()
	for _, findings := range withoutDisproved(byRule) {
		start := len(merged)
		for _, f := range findings {
			if f.FromLog {
				if !joinFinding(pass, merged[:start], f, hidden) {
					merged = append(merged, unique(f, ids))
				}
				continue
			}
			explains := explainedBy(f.Finding, errs)
			fresh := slices.ContainsFunc(explains, func(d tfdiags.Diagnostic) bool { return !explained[d] })
			if !fresh && (covered[f.Address] || len(explains) > 0) || f.IsUnchecked() && ids[f.ID()] > 0 {
				continue
			}
			if cause := coveredByHidden[f.Address]; cause != "" && !fresh {
				if f.Severity != detect.Error || hidden(f.Finding) {
					continue
				}
				f = symptomOf(cause, f)
			}
			if len(explains) > 0 {
				f.Severity = detect.Error
			}
			merged = append(merged, unique(f, ids))
		}
		// Findings of one rule do not suppress each other, because two mounts can both cause one provider crash.
		for _, f := range merged[start:] {
			if f.origin.Stage == detect.Retrospective {
				continue
			}
			isHidden := len(f.Covers) > 0 && hidden(f.Finding)
			for _, addr := range f.Covers {
				if isHidden && !addr.IsZero() {
					coveredByHidden[addr] = cmp.Or(coveredByHidden[addr], f.ID())
				} else {
					covered[addr] = !addr.IsZero()
				}
			}
			for _, d := range explainedBy(f.Finding, errs) {
				explained[d] = true
			}
		}
	}
	return merged
}

// withoutDisproved drops each finding that assumes that a planned create is a new object, if an earlier version of
// the state has that object.
func withoutDisproved(byRule [][]originated) [][]originated {
	inEarlierState := map[addrs.Address]bool{}
	for _, f := range slices.Concat(byRule...) {
		if f.origin.Stage == detect.Retrospective {
			maps.Copy(inEarlierState, lists.Set(f.Covers))
		}
	}
	return lists.Map(byRule, func(findings []originated) []originated {
		return lists.Where(findings, func(f originated) bool {
			return !slices.ContainsFunc(f.AssumesNew, func(addr addrs.Address) bool { return inEarlierState[addr] })
		})
	})
}

// joinFinding merges the cause of a logged error into an earlier finding that has found the same object or
// explains the same error. It reports whether there is such a finding.
func joinFinding(pass *detect.Pass, earlier []originated, cause originated, hidden func(detect.Finding) bool) bool {
	logged := explainedBy(cause.Finding, pass.LoggedErrors())
	i := slices.IndexFunc(earlier, func(f originated) bool {
		related := f.origin.TakesOwnership || len(explainedBy(f.Finding, logged)) > 0
		return !f.Address.IsZero() && f.Address == cause.Address && related && !f.IsUnchecked() && !hidden(f.Finding)
	})
	if i < 0 {
		return false
	}
	host, own := &earlier[i], earlier[i].Explains
	host.Evidence, host.Severity = slices.Concat(host.Evidence, cause.Evidence[:1]), max(host.Severity, cause.Severity)
	host.Explains = func(d tfdiags.Diagnostic) bool { return cause.Explains(d) || own != nil && own(d) }
	return true
}

func hideNone(detect.Finding) bool { return false }

// symptomOf removes a finding's fixes, because its rule made them without knowing the cause.
func symptomOf(cause string, f originated) originated {
	f.Fixes, f.ByAttribute = nil, nil
	f.Advice = fmt.Sprintf("The cause is %s, which --only, --ignore or an ignore block hides. Fix that finding.", cause)
	return f
}

func unique(f originated, ids map[string]int) originated {
	ids[f.ID()]++
	if ids[f.ID()] > 1 {
		f.Subject += fmt.Sprintf("#%d", ids[f.ID()])
	}
	return f
}

func explainedBy(f detect.Finding, errs tfdiags.Diagnostics) tfdiags.Diagnostics {
	if f.Explains == nil {
		return nil
	}
	return errs.Where(f.Explains)
}

func failsPlan(f detect.Finding, plan *tfplan.Plan) bool {
	return f.Explains != nil && len(explainedBy(f, plan.Diagnostics.Errors())) > 0
}
