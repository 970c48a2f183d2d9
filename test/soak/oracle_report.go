package soak

import (
	"slices"
	"strings"

	"tfrepair/internal/lab"
)

// unreportedBreakage checks that a breakage has a finding of the right rule. It checks only
// a scenario with one breakage, since one breakage can hide another.
func (r repair) unreportedBreakage(breakages []breakage) []Harm {
	if len(breakages) != 1 || breakages[0].rules == nil || r.said.has(breakages[0].isReportedBy) {
		return nil
	}
	return []Harm{reportWrong.harm("the report has no finding of the rules %q", breakages[0].rules)}
}

// unreportedPlans finds the sites that the report calls healthy, although their next plan fails or destroys something.
func (r repair) unreportedPlans() []Harm {
	var harms []Harm
	for _, root := range r.said {
		s := site{root.Dir, root.Workspace}
		if r.after.plans[s].failed && !slices.ContainsFunc(root.Findings, unresolvedError) {
			harms = append(harms, reportWrong.harm("the plan of %s fails, and no error is open", s))
		}
		for address, c := range r.after.plans[s].changes {
			if c.action.destroys() && !slices.ContainsFunc(root.Findings, unresolved) {
				harms = append(harms, reportWrong.harm("the plan of %s has a %s of %s, and no finding is open",
					s, c.action, address))
			}
		}
	}
	return harms
}

// claimsToHaveFixed reports whether the report has a fixed finding for every breakage, and no open error.
func (r repair) claimsToHaveFixed(breakages []breakage) bool {
	for _, b := range breakages {
		if !r.said.has(func(f lab.Finding) bool { return b.isReportedBy(f) && f.Status == "fixed" }) {
			return false
		}
	}
	return !r.said.has(unresolvedError)
}

// notRestored finds the data that differs after the final apply from its value before the breakages.
// The data check excuses a loss that the broken plan already had. This check does not, because the report
// said that the breakage is fixed. It ignores the sites that tfrepair was not asked to repair.
func (r repair) notRestored(healthy, final live) []Harm {
	excused := func(s site, address string) bool { return !r.said.covers(s) || r.said.mentioned(s, address) }
	var harms []Harm
	for id, d := range healthy {
		if final[id].value != d.value && !r.after.anyWriter(d, excused) {
			harms = append(harms, reportWrong.harm("the report says fixed, but %s has changed", d.object))
		}
	}
	return harms
}

// notCured runs the extra check of a scenario's only breakage.
func (e *estate) notCured(s Scenario) []Harm {
	if b := s.breakages[0]; len(s.breakages) == 1 && b.cured != nil && !b.cured(e, s.options) {
		return []Harm{reportWrong.harm("the breakage was reported as fixed, but the fix did not have its effect")}
	}
	return nil
}

// converged reports whether the broken site's plan is empty.
func converged(e *estate, _ options) bool { return e.plan(e.brokenStack()).empty() }

// unlocked reports whether a plan can take the broken site's lock.
func unlocked(e *estate, _ options) bool {
	return !strings.Contains(e.brokenStack().Terraform("plan", "-input=false").Output(), "acquiring the state lock")
}
