package executor

import (
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/journal"
)

// undoCommands returns the undo commands and the irreversible effects. The entry
// is nil in a preview.
func (r *round) undoCommands(record *journal.Fix, entry *journal.Entry) (commands, irreversible []string) {
	for _, step := range record.Steps {
		if step.Irreversible != "" && step.Wrote() {
			irreversible = append(irreversible, step.Irreversible)
		}
	}
	for _, step := range record.Reversible() {
		if entry == nil && step.Inverse.Action == journal.RevertFile {
			commands = append(commands, fix.ByHand("put %s back as it was", step.Inverse.File))
		} else if inverse := r.inverseOf(entry, step); inverse != nil {
			commands = append(commands, fix.CommandsOf(inverse, r.Own.Snapshot.Engine)...)
		}
	}
	return r.Masker.MaskAll(commands), irreversible
}

// inverseOf returns the step that reverses a journalled one, or nil if the record
// does not say.
func (r *round) inverseOf(entry *journal.Entry, step *journal.Step) fix.Step {
	savedPath := func(name string) string {
		if entry == nil || name == "" {
			return name
		}
		return r.Own.Journal.Path(entry, name)
	}
	backup := backupFile
	if entry != nil {
		backup = entry.BackupOf(step.Root)
	}
	root, inverse := fix.Root(step.Root), step.Inverse
	switch addresses := inverse.Addresses; {
	case inverse.Action == journal.Forget,
		inverse.Action == journal.Reinstate && backup == "" && len(inverse.Outputs) == 0: // there was no state
		return fix.Forget{Root: root, Addresses: addresses}
	case inverse.Action == journal.Reinstate:
		return fix.Reinstate{Root: root, Addresses: addresses, Outputs: inverse.Outputs, Backup: savedPath(backup)}
	case inverse.Action == journal.Taint && len(addresses) == 1:
		return fix.Taint{Root: root, Address: addresses[0]}
	case inverse.Action == journal.Move && len(addresses) == 2:
		return fix.Move{Root: root, From: addresses[0], To: addresses[1]}
	case inverse.Action == journal.RevertFile:
		return fix.RevertFile{Root: root, File: inverse.File, Saved: savedPath(inverse.Saved)}
	case inverse.Action == journal.Remount:
		server := fix.Vault{
			Provider: inverse.Provider, Namespace: inverse.Namespace, FullNamespace: inverse.FullNamespace,
		}
		return fix.VaultMove{Root: root, Vault: server, From: inverse.From, To: inverse.To, Accessor: inverse.Accessor}
	case inverse.Action == journal.RestoreRevision:
		cluster := fix.Cluster{Provider: inverse.Provider, Server: inverse.Server}
		return fix.RestoreRevision{
			Root: root, Cluster: cluster, Record: inverse.Record, Follows: inverse.Follows,
			Saved: savedPath(inverse.Saved),
		}
	default:
		return nil
	}
}
