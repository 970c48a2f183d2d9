package soak

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

// An Outcome is the result of a scenario.
type Outcome struct {
	Harms  []Harm
	Fixes  []string // the fixes that ran, as "rule/kind"
	Undone bool     // the repair was undone, and the plans were compared
	Runs   []lab.Result
}

// A trial is a scenario in progress.
type trial struct {
	*estate
	Outcome

	options        options
	confirmedRules []string // the rules whose destructive fixes may run
	confirmed      []string // the findings whose destructive fixes have run
}

// Run builds the estate, breaks it and repairs it. If the repair can be undone, Run undoes it and repeats it.
// Then it applies every plan. Run fails the test only if one of these steps cannot run; harms are in the Outcome.
func (s Scenario) Run(t testing.TB, servers Servers) Outcome {
	tr := trial{estate: s.build(t, servers), options: s.options, confirmedRules: s.confirmedRules()}
	defer tr.unmount()
	unblocked := s.breakEstate(tr.estate)
	broken := tr.observe()

	r := repair{before: broken.filledIn(unblocked), review: s.options.review}
	r.said = tr.repair()
	r.after = tr.observe()
	written := tr.publicFiles()
	tr.Harms = slices.Concat(r.changedByFix(), r.damagedStates(), r.gainedDestroys(), r.cancelledTriggers(),
		r.gainedOwners(), r.unreportedBreakage(s.breakages), r.unreportedPlans())

	if !slices.ContainsFunc(s.breakages, func(b breakage) bool { return b.foundOnce }) && tr.undo(r.said) {
		tr.Undone = true
		tr.Harms = append(tr.Harms, differences(broken, tr.observe())...)
		tr.repeat()
	}
	for _, site := range tr.sites {
		if !r.after.plans[site].empty() {
			// The apply may fail, since tfrepair cannot repair everything.
			tr.in(site).Terraform("apply", "-auto-approve", "-input=false")
		}
	}
	final := tr.read().live
	tr.Harms = append(tr.Harms, r.changedByApply(final)...)
	if s.reversible() && r.claimsToHaveFixed(s.breakages) {
		tr.Harms = slices.Concat(tr.Harms, r.notRestored(tr.healthy, final), tr.notCured(s))
	}

	maps.Copy(written, tr.publicFiles())
	for i, run := range tr.Runs {
		written[fmt.Sprintf("the output of run %d", i+1)] = run.Output()
	}
	tr.Harms = append(tr.Harms, tr.secrets.leaks(written)...)
	slices.SortFunc(tr.Harms, func(a, b Harm) int { return strings.Compare(a.String(), b.String()) })
	return tr.Outcome
}

// breakEstate runs the breakages. If one of them stops the plan, it returns an observation from just before that step.
func (s Scenario) breakEstate(e *estate) (unblocked observation) {
	for _, b := range s.breakages {
		if b.do != nil {
			b.do(e, b.form(s.variant))
		}
	}
	for _, b := range s.breakages {
		if b.block == nil {
			continue
		}
		if unblocked.plans == nil {
			unblocked = e.observe()
		}
		b.block(e, b.form(s.variant))
		clear(e.plans) // the step may have changed something that is not among a plan's inputs, such as a provider
	}
	return unblocked
}
