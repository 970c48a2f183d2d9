package soak

import (
	"path"
	"slices"

	"tfrepair/internal/lab"
)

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

// repair runs --fix. If a finding then needs a destructive fix that the scenario confirms, repair does what a user
// would do: it allows the fix for that finding alone, and then runs --fix again. It returns what all the runs said.
func (tr *trial) repair() announcements {
	said := tr.fix(tr.dir(), tr.options.args())
	for {
		id, found := said.destructiveOffer(tr.confirmedRules)
		if !found || slices.Contains(tr.confirmed, id) {
			return said
		}
		tr.confirmed = append(tr.confirmed, id)
		said = said.then(tr.fix(firstRoot, tr.options.confirming(id)))
		said = said.then(tr.fix(tr.dir(), tr.options.args()))
	}
}

// repeat makes the repair again after an undo. This time it asks for the text report, which is masked separately.
func (tr *trial) repeat() {
	tr.tfrepair(tr.dir(), tr.options.args()...)
	for _, id := range tr.confirmed {
		tr.tfrepair(firstRoot, tr.options.confirming(id)...)
		tr.tfrepair(tr.dir(), tr.options.args()...)
	}
}

func (tr *trial) fix(dir string, args []string) announcements {
	report := tr.tfrepair(dir, append(args, "--format", "json")...).Report()
	for i, root := range report.Roots {
		if root.Error != "" {
			tr.t.Fatalf("tfrepair could not work on %s:\n%s", root.Dir, report.Result)
		}
		report.Roots[i].Dir = path.Join(dir, root.Dir)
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
