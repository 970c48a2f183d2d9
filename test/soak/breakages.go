package soak

import (
	"slices"
	"strings"

	"tfrepair/internal/lab"
)

// A breakage is one thing that goes wrong, in the default workspace of the first root.
type breakage struct {
	story string   // with a %s for the form, if there are forms
	forms []string // the scenario's variant chooses one

	needs []need
	group string // no scenario has two breakages of the same group

	// do causes the breakage. It is nil if the layout from needs, or block, is the whole breakage.
	do step
	// block makes the plan fail. It runs after the do step of every breakage, so that the oracle
	// can first see the plan that the failure hides.
	block step

	rules []string // one of these rules must report the breakage
	kinds []string // the kinds of fix that --use may name for it

	// confirmed is set if a scenario that allows review also allows the destructive fix of the breakage's finding.
	confirmed bool
	// reversible is set if a fix of the breakage must save all the data that existed before it.
	reversible bool
	// foundOnce is set if tfrepair does not find the breakage again after an undo. Its scenario is not undone.
	foundOnce bool
	// cured checks the effect of the fix of a reversible breakage, after the final apply.
	cured func(*estate, options) bool
}

// A step changes an estate.
type step func(e *estate, form string)

// A need changes the layout or the flags, so that a breakage can happen.
type need func(*Scenario)

func (b breakage) form(v variant) string {
	if b.forms == nil {
		return ""
	}
	return v.of(b.forms...)
}

func (b breakage) describe(v variant) string { return strings.Replace(b.story, "%s", b.form(v), 1) }

func (b breakage) isReportedBy(f lab.Finding) bool { return slices.Contains(b.rules, f.Rule) }

// clashesWith reports whether two breakages have the same group, or have needs that undo each other.
func (b breakage) clashesWith(other breakage) bool {
	forward, backward := Scenario{breakages: []breakage{b, other}}, Scenario{breakages: []breakage{other, b}}
	forward.applyNeeds()
	backward.applyNeeds()
	sameGroup := b.group != "" && b.group == other.group
	return sameGroup || forward.layout != backward.layout || forward.options != backward.options
}

// drawBreakages chooses one to three breakages, and returns them in the order of the catalogue.
func drawBreakages(d dice) []breakage {
	var chosen []int
	for count := pick(d, 1, 2, 2, 3, 3); len(chosen) < count; {
		next := d.IntN(len(catalogue))
		clashes := func(i int) bool { return i == next || catalogue[i].clashesWith(catalogue[next]) }
		if !slices.ContainsFunc(chosen, clashes) {
			chosen = append(chosen, next)
		}
	}
	slices.Sort(chosen)
	var breakages []breakage
	for _, i := range chosen {
		breakages = append(breakages, catalogue[i])
	}
	return breakages
}

func adopting(s *Scenario) { s.options.adopt = true }

// recursing is needed for another root's state, which tfrepair promises to read only with --recursive.
func recursing(s *Scenario) { s.options.recursive = true }

func onlyDescription(s *Scenario) { s.options.attribute = "description" }

// withLog also turns --recursive off, since a log belongs to one root.
func withLog(s *Scenario) { s.options.log, s.options.recursive = true, false }

// withHistory selects the local backend, since the other backends keep no earlier versions of a state.
var withHistory = on(localBackend)

func on(b backend) need { return func(s *Scenario) { s.layout.Backend = b } }

func withToken(s *Scenario)     { s.layout.Token = true }
func withTfvars(s *Scenario)    { s.layout.Tfvars = true }
func withTeams(s *Scenario)     { s.layout.Teams = true }
func withBilling(s *Scenario)   { s.layout.Billing = true }
func withRelease(s *Scenario)   { s.layout.Release = true }
func withTwin(s *Scenario)      { s.layout.Twin = true }
func withTimestamp(s *Scenario) { s.layout.Timestamp = true }
func withPKIRole(s *Scenario)   { s.layout.PKIRole = true }
func withOrder(s *Scenario)     { s.layout.Ordered = true }
func withMembers(s *Scenario)   { s.layout.Members = true }
func withWaiting(s *Scenario)   { s.layout.Waiting = true }
func withSpare(s *Scenario)     { s.layout.Spare = true }
func withLegacy(s *Scenario)    { s.layout.Legacy = true }
func withOldData(s *Scenario)   { s.layout.OldData = true }
func withAuthority(s *Scenario) { s.layout.Authority = true }
func withCluster(s *Scenario)   { s.layout.Cluster = true }

func withModule(s *Scenario) {
	switch s.layout.Placement {
	case inRoot:
		s.layout.Placement = moduleInside
	case linkedFile:
		s.layout.Placement = moduleLinked
	}
}

func withSecondRoot(s *Scenario) {
	s.layout.SecondRoot = true
	if !s.layout.Placement.shared() {
		s.layout.Placement = moduleBeside
	}
}
