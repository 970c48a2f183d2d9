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

// An Outcome is what came of a scenario.
type Outcome struct {
	Harms  []Harm
	Fixes  []string // that ran, as "rule/kind"
	Undone bool     // the repair was undone, and the plans were compared
	Runs   []lab.Result
}

// A trial is a scenario in progress.
type trial struct {
	*estate
	Outcome

	options options
}

// Run builds the estate, breaks it, repairs it, undoes that and repairs it again if
// it can, and then applies every plan. It fails the test only if it cannot do so.
func (s Scenario) Run(t testing.TB, servers Servers) Outcome {
	tr := trial{estate: s.build(t, servers), options: s.options}
	defer tr.unmount()
	for _, b := range s.breakages {
		b.do(tr.estate, b.form(s.variant))
	}

	r := repair{before: tr.observe(), review: s.options.review}
	r.said = tr.fix()
	r.after = tr.observe()
	written := tr.writings()
	tr.Harms = slices.Concat(r.changedByFix(), r.gainedDestroys(), r.cancelledTriggers(), r.gainedOwners())

	if tr.undo(r.said) {
		tr.Undone = true
		tr.Harms = append(tr.Harms, differences(r.before, tr.observe())...)
		tr.tfrepair(tr.dir(), s.options.args()...) // as text, which masks secrets in its own way
	}
	for _, site := range tr.sites {
		if !r.after.plans[site].empty() {
			// It may fail, since tfrepair does not mend everything.
			tr.in(site).Terraform("apply", "-auto-approve", "-input=false")
		}
	}
	tr.Harms = append(tr.Harms, r.changedByApply(tr.read().live)...)

	maps.Copy(written, tr.writings())
	for i, run := range tr.Runs {
		written[fmt.Sprintf("the output of run %d", i+1)] = run.Output()
	}
	tr.Harms = append(tr.Harms, tr.secrets.leaks(written)...)
	slices.SortFunc(tr.Harms, func(a, b Harm) int { return strings.Compare(a.String(), b.String()) })
	return tr.Outcome
}

// dir is where --fix is run.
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

// undo reverses every repair, newest first, and reports whether it has. If the report
// calls one of them irreversible, the earlier plan is out of reach and nothing is undone.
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
