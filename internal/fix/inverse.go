package fix

import (
	"slices"

	"tfrepair/internal/fix/journal"
)

// reversible returns the steps of a fix that can be reversed, last first. They
// end at a step with no inverse, since the earlier ones made that one safe.
func reversible(record *journal.Fix) []*journal.Step {
	var steps []*journal.Step
	for _, step := range slices.Backward(record.Steps) {
		if step.Status != journal.Done && step.Status != journal.Started {
			continue
		}
		if step.Inverse == nil {
			break
		}
		steps = append(steps, step)
	}
	return steps
}

// wayBack returns the commands that reverse a fix, and what stays regardless.
// With no entry, it tells of a fix that has yet to run.
func (x *Executor) wayBack(record *journal.Fix, entry *journal.Entry) (commands, lasting []string) {
	for _, step := range record.Steps {
		if entry == nil {
			step.Status = journal.Done
		}
		if step.Lasting != "" && (step.Status == journal.Done || step.Status == journal.Started) {
			lasting = append(lasting, step.Lasting)
		}
	}
	for _, step := range reversible(record) {
		if entry == nil && step.Inverse.Action == journal.RevertFile {
			commands = append(commands, byHand("put %s back as it was", step.Inverse.File))
		} else if inverse := x.stepOf(entry, step.Inverse); inverse != nil {
			commands = append(commands, inverse.Commands(x.Snapshot.Engine)...)
		}
	}
	return x.Masker.MaskAll(commands), lasting
}

// stepOf returns the step that a stored inverse describes, or nil.
func (x *Executor) stepOf(entry *journal.Entry, inverse *journal.Inverse) Step {
	kept := func(name string) string {
		if entry == nil || name == "" {
			return name
		}
		return x.Journal.Path(entry, name)
	}
	switch addresses := inverse.Addresses; {
	case inverse.Action == journal.Forget:
		return Forget{addresses}
	case inverse.Action == journal.Taint && len(addresses) == 1:
		return taint{addresses[0]}
	case inverse.Action == journal.Move && len(addresses) == 2:
		return Move{addresses[0], addresses[1]}
	case inverse.Action == journal.Reinstate && entry != nil && entry.Backup == "":
		return Forget{addresses} // there was no state
	case inverse.Action == journal.Reinstate:
		return reinstate{addresses, kept(backupFile)}
	case inverse.Action == journal.RevertFile:
		return revertFile{inverse.File, kept(inverse.Saved)}
	case inverse.Action == journal.Remount:
		return VaultMove{Vault{inverse.Provider, inverse.Namespace}, inverse.From, inverse.To, inverse.Accessor}
	default:
		return nil
	}
}
