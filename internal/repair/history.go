package repair

import (
	"context"
	"errors"
	"maps"
	"slices"

	"tfrepair/internal/fix/executor"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/progress"
	"tfrepair/internal/scratch"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfstate"
)

// A Repair is one entry of the journal.
type Repair struct {
	*journal.Entry
	// BackupPath is where the state from before it is kept, or "".
	BackupPath string
}

// History lists this root's repairs, newest first. If some cannot be read, the
// rest are returned together with the error.
func (s *Session) History() ([]Repair, error) {
	lineage, _ := s.lineage.Load().(string)
	return s.repairs(lineage)
}

// ReadHistory is History for a root that was not scanned. It reads the state only
// if its lineage is needed to tell whose some repairs are.
func (s *Session) ReadHistory(ctx context.Context) ([]Repair, error) {
	if record, err := s.journal(); err == nil && record.NeedsLineage() {
		// The repairs that are surely this state's are listed even if its backend is down.
		if state, err := s.root.PullState(s.masked(ctx)); err == nil {
			return s.repairs(state.Lineage)
		}
	}
	return s.repairs("")
}

// repairs lists the repairs that are surely this state's, and those known by a lineage if one is given.
func (s *Session) repairs(lineage string) ([]Repair, error) {
	record, err := s.journal()
	if err != nil {
		return nil, err
	}
	entries, err := record.WithLineage(lineage)
	repairs := make([]Repair, len(entries))
	for i, entry := range entries {
		repairs[i].Entry = entry
		if entry.Backup != "" {
			repairs[i].BackupPath = record.Path(entry, entry.Backup)
		}
		if entry.Status == journal.Started && (i > 0 || !record.Busy()) {
			entry.Status = journal.Interrupted
		}
	}
	return repairs, err
}

// PreviewUndo works out how to reverse the repair with an ID, or the last one if
// that is "". It changes nothing, and its error says why a repair cannot be undone.
func (s *Session) PreviewUndo(ctx context.Context, id string) (*executor.Preview, error) {
	preview, err := s.previewUndo(s.masked(ctx), id)
	return preview, s.masker.MaskError(err)
}

func (s *Session) previewUndo(ctx context.Context, id string) (*executor.Preview, error) {
	if s.opts.ReadOnly != nil {
		return nil, s.opts.ReadOnly
	}
	if err := scratch.AwaitOrphans(ctx, s.root.Dir); err != nil {
		return nil, err
	}
	progress.Say(ctx, progress.Phase, "Reading the state")
	snapshot, err := s.look(ctx, runner.ScanOptions{NoPlan: true})
	if err != nil {
		return nil, err
	}
	env, err := s.env(s.newPass(snapshot))
	if err != nil {
		return nil, err
	}
	return executor.PrepareUndo(ctx, env, id)
}

// Undo carries out a PreviewUndo. The last Diagnosis is then out of date.
func (s *Session) Undo(ctx context.Context, preview *executor.Preview) error {
	err := preview.Run(s.masked(ctx))
	for _, job := range preview.Jobs {
		err = errors.Join(err, job.Err)
	}
	shareStates(s.masked(ctx), append(slices.Collect(maps.Values(s.written)), s)...)
	maps.DeleteFunc(s.outcomes, func(_ string, o *outcome) bool {
		return o.applied != nil && o.applied.JournalID == preview.Undoes.ID
	})
	return s.masker.MaskError(err)
}

// backups returns the journal's earlier copies of a state. A state that is lost
// has no lineage to compare, and gets those that are surely of its place.
func (s *Session) backups(of *tfstate.State) []*tfstate.State {
	record, err := s.journal()
	if err != nil {
		return nil
	}
	var states []*tfstate.State
	entries, _ := record.Entries() // a backup that cannot be read only offers no candidates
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
