package soak

import (
	"fmt"
	"maps"
	"path"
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

	options options
}

// Run builds the estate, breaks it and repairs it. If the repair can be undone, Run undoes it and repeats it.
// Then it applies every plan. Run fails the test only if one of these steps cannot run; harms are in the Outcome.
func (s Scenario) Run(t testing.TB, servers Servers) Outcome {
	tr := trial{estate: s.build(t, servers), options: s.options}
	defer tr.unmount()
	unblocked := s.breakEstate(tr.estate)
	broken := tr.observe()

	r := repair{before: broken.filledIn(unblocked), review: s.options.review}
	r.said = tr.fix()
	r.after = tr.observe()
	written := tr.publicFiles()
	tr.Harms = slices.Concat(r.changedByFix(), r.gainedDestroys(), r.cancelledTriggers(), r.gainedOwners(),
		r.unreportedBreakage(s.breakages), r.unreportedPlans())

	if !slices.ContainsFunc(s.breakages, func(b breakage) bool { return b.foundOnce }) && tr.undo(r.said) {
		tr.Undone = true
		tr.Harms = append(tr.Harms, differences(broken, tr.observe())...)
		tr.tfrepair(tr.dir(), s.options.args()...) // this time with the text report, which is masked separately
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
	}
	return unblocked
}

// dir returns the directory in which --fix runs.
func (tr *trial) dir() string {
	if tr.options.recursive {
		return "."
	}
	return firstRoot
}

func (tr *trial) tfrepair(dir string, args ...string) lab.Result {
	cmd := tr.top.Command(args...)
	cmd.Dir = tr.top.Path(dir)
	tr.Runs = append(tr.Runs, lab.Exec(tr.t, cmd))
	return tr.Runs[len(tr.Runs)-1]
}

func (tr *trial) fix() announcements {
	report := tr.tfrepair(tr.dir(), append(tr.options.args(), "--format", "json")...).Report()
	for i, root := range report.Roots {
		if root.Error != "" {
			tr.t.Fatalf("tfrepair could not work on %s:\n%s", root.Dir, report.Result)
		}
		report.Roots[i].Dir = path.Join(tr.dir(), root.Dir)
		for _, f := range root.Findings {
			if f.Applied != nil {
				tr.Fixes = append(tr.Fixes, f.Rule+"/"+f.Applied.Kind)
			}
		}
	}
	return report.Roots
}

// undo reverses every repair, newest first, and reports whether it did so. If the report gives no undo
// for one of the fixes, the earlier plan cannot come back, so undo does nothing.
func (tr *trial) undo(said announcements) bool {
	var dirs []string // one for each repair
	for _, root := range said {
		repairs := map[string]bool{}
		for _, f := range root.Findings {
			switch {
			case f.Applied == nil:
			case f.Applied.Undo == "":
				return false
			case !repairs[f.Applied.JournalID]:
				repairs[f.Applied.JournalID], dirs = true, append(dirs, root.Dir)
			}
		}
	}
	for _, dir := range slices.Backward(dirs) {
		if run := tr.tfrepair(dir, "undo"); run.Exit != 0 {
			tr.Harms = append(tr.Harms, undoDiffers.harm("undo in %s exited with %d", dir, run.Exit))
		}
	}
	return len(dirs) > 0
}
