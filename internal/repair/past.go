package repair

import (
	"io"
	"os"
	"slices"
	"sync"

	"tfrepair/internal/backend"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfhistory"
	"tfrepair/internal/terraform/tfstate"
)

// providePast gives a Pass access to the state's earlier versions. Nothing is read until a rule asks.
func (s *Session) providePast(pass *detect.Pass) {
	pass.Past.Hides = func(f detect.Finding) bool { return s.hides(f, pass) }
	pass.Past.Source.Decrypt = s.root.Planner(pass.Snapshot).Decrypt
	pass.Past.Source.Seen = func(state *tfstate.State) {
		s.masker.Learn(func() (secrets []string) {
			for _, object := range state.Objects {
				secrets = append(secrets, object.Secrets()...)
			}
			return secrets
		})
	}
	// Only a local state needs the journal's backups. A remote backend's list of versions has no gaps to fill.
	if pass.Backend.StateFile != "" {
		pass.Past.Source.Copies = s.journalCopies
	}
	removals := sync.OnceValue(func() map[removedEntry]detect.Removal { return s.removals(pass.State.Lineage) })
	pass.Past.RemovalOf = func(object *tfstate.Object) detect.Removal {
		return removals()[removedEntry{object.Address, object.Digest()}]
	}
	pass.Past.KeptSerial = func() uint64 { return s.keptSerial(pass.State.Lineage) }
}

// keptSerial returns the highest serial among the journal's backups of a lineage. It reads only the start of each
// backup, because every healthy scan calls it.
func (s *Session) keptSerial(lineage string) (serial uint64) {
	for _, kept := range s.journalCopies() {
		file, err := os.Open(kept.Path)
		if err != nil {
			continue // the serial is only a hint
		}
		top, _ := io.ReadAll(io.LimitReader(file, 512))
		_ = file.Close()
		if head := tfstate.HeadOf(top); head.Lineage == lineage {
			serial = max(serial, head.Serial)
		}
	}
	return serial
}

// journalCopies lists the journal's backups. Each is named after its repair and its file.
func (s *Session) journalCopies() []tfhistory.Copy {
	record, err := s.journal()
	if err != nil {
		return nil
	}
	var copies []tfhistory.Copy
	entries, _ := record.Entries() // the entries that can be read are still useful
	for _, entry := range entries {
		for _, name := range []string{entry.Backup, journal.EngineBackup} {
			path := record.Path(entry, name)
			if info, err := os.Stat(path); err == nil && name != "" && record.SurelyHas(entry) {
				version := backend.Version{ID: entry.ID + "/" + name, Written: info.ModTime(), Size: info.Size()}
				copies = append(copies, tfhistory.Copy{Version: version, Path: path})
			}
		}
	}
	return copies
}

type removedEntry struct {
	address addrs.Address
	digest  string
}

// removals returns the entries that repairs have removed from the state.
func (s *Session) removals(lineage string) map[removedEntry]detect.Removal {
	removals, restores := map[removedEntry]detect.Removal{}, map[string]bool{}
	repairs, _ := s.repairs(lineage) // an unrecorded removal is treated as one that tfrepair did not make
	for _, repair := range slices.Backward(repairs) {
		removal := detect.RemovedByRepair
		if restores[repair.Undoes] {
			removal = detect.RemovedByUndoneRestore
		}
		for _, record := range repair.Fixes {
			restores[repair.ID] = record.Kind == string(fix.KindRestore)
			for _, step := range record.Steps {
				for addr, digest := range step.Before.Objects {
					if step.Wrote() && step.Root == "" && digest != "" && step.After.Objects[addr] == "" {
						removals[removedEntry{addr, digest}] = removal
					}
				}
				// An undo has put this entry back, so a later loss of it was not caused by the repair.
				for addr, digest := range step.After.Objects {
					if repair.Undoes != "" && step.Wrote() && step.Root == "" {
						delete(removals, removedEntry{addr, digest})
					}
				}
			}
		}
	}
	return removals
}

// backups returns the journal's earlier copies of a state. A lost state has no lineage to compare, so it gets the
// copies that certainly come from the same backend and workspace.
func (s *Session) backups(of *tfstate.State) []*tfstate.State {
	record, err := s.journal()
	if err != nil {
		return nil
	}
	var states []*tfstate.State
	entries, _ := record.Entries() // the entries that can be read are still useful
	for _, entry := range entries {
		for _, name := range []string{entry.Backup, journal.EngineBackup} {
			state, err := tfstate.ReadFile(record.Path(entry, name))
			if err != nil || len(state.Objects) == 0 {
				continue
			}
			if state.Lineage == of.Lineage || len(of.Objects) == 0 && record.SurelyHas(entry) {
				states = append(states, state)
			}
		}
	}
	return states
}
