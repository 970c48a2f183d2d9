package statefile

import (
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfhistory"
	"tfrepair/internal/terraform/tfstate"
	"tfrepair/internal/words"
)

// restores reports whether the recommended fix restores an entry. A newer secret is replaced only if no object
// uses it, and either an object uses the older secret or the user named the older version.
func (s *search) restores(e *entry) bool {
	if e.status == remade {
		return s.mayRestore(e) && len(e.newConsumers) == 0 && (len(e.oldConsumers) > 0 || s.Past.From != "")
	}
	return s.mayRestore(e)
}

func (s *search) mayRestore(e *entry) bool {
	return e.leftOut == "" &&
		(e.status == missing || e.status == rolledBack || e.status == remade && len(s.lostSecrets(e)) > 0)
}

func (s *search) fixes(entries []*entry) []fix.Fix {
	restored, all := lists.Where(entries, s.restores), lists.Where(entries, s.mayRestore)
	fixes := []fix.Fix{restoreFix(s.steps(restored)...)}
	if len(all) > len(restored) {
		other := restoreFix(s.steps(all)...)
		other.Title += ", and replace the new secrets with the earlier ones"
		fixes = append(fixes, other)
	}
	return fixes
}

func (s *search) steps(entries []*entry) []fix.Restore {
	return lists.Map(lists.GroupBy(entries, lossOf), func(group []*entry) fix.Restore {
		l := group[0].loss
		return fix.Restore{
			Version: s.versionOf(l), From: l.Before, Addresses: addressesOf(group), Outputs: s.lostOutputs(l),
		}
	})
}

// lostOutputs names the outputs that a loss removed or rolled back, and that no
// run has set since. Other roots may read them.
func (s *search) lostOutputs(l *loss) []string {
	switch {
	case l.parent != nil:
		return tfhistory.ReconcileOutputs(l.parent, s.State, l.Before)
	case l.Restarts():
		return tfhistory.ReconcileOutputs(&tfstate.State{}, s.State, l.Before)
	default:
		return nil
	}
}

func restoreFix(steps ...fix.Restore) fix.Fix {
	restore := fix.Fix{Kind: fix.KindRestore, Risk: fix.Review}
	var count int
	for _, step := range steps {
		restore.Steps, count = append(restore.Steps, step), count+len(step.Addresses)
		restore.Basis += step.From.Version()
	}
	source := "version " + steps[0].Version
	if len(steps) > 1 {
		source = words.Count(len(steps), "version")
	}
	restore.Title = "Restore " + words.Count(count, "object") + " from " + source
	if isRunsBackup(steps[0].Version) {
		restore.Afterwards = "The backup may lack objects that the last run created. " + adviseOnUnrecorded
	}
	return restore
}
