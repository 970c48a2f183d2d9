package repair

import (
	"context"
	"errors"
	"maps"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/progress"
	"tfrepair/internal/scratch"
	"tfrepair/internal/terraform/runner"
)

// A Repair is one entry of the journal.
type Repair struct {
	*journal.Entry
	// BackupPath is the file that has the state from before the repair, or "".
	BackupPath string
}

// History lists this root's repairs, newest first. If some repairs cannot be read, it returns the others together
// with the error.
func (s *Session) History() ([]Repair, error) {
	lineage, _ := s.lineage.Load().(string)
	return s.repairs(lineage)
}

// ReadHistory is History for a root that was not scanned. It reads the state only if it needs the lineage to
// decide which repairs belong to this state.
func (s *Session) ReadHistory(ctx context.Context) ([]Repair, error) {
	if record, err := s.journal(); err == nil && record.NeedsLineage() {
		// If the backend is down, the repairs that certainly belong to this state are still listed.
		if state, err := s.root.PullState(s.masked(ctx)); err == nil {
			return s.repairs(state.Lineage)
		}
	}
	return s.repairs("")
}

// repairs lists the repairs that certainly belong to this state, and the repairs with the given lineage, if any.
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

// PreviewUndo determines how to reverse the repair with that ID, or the last repair if id is "". It changes
// nothing. Its error says why a repair cannot be undone.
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

// Undo runs the result of PreviewUndo. The last Diagnosis is then out of date.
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

// pastFixes returns the fixes in the journal, newest first, in the form that the rules use.
func (s *Session) pastFixes() []detect.PastFix {
	repairs, _ := s.repairs("") // an unreadable journal counts as an empty one
	var past []detect.PastFix
	for _, repair := range repairs {
		for _, record := range repair.Fixes {
			past = append(past, detect.PastFix{
				Kind: fix.Kind(record.Kind), Basis: record.Basis, Error: record.Error, Imported: record.Imported(),
				Time: repair.Time,
			})
		}
	}
	return past
}

// followBackend copies a repair that ran init to the journal of the backend that init has recorded. Before that
// init, tfrepair used the journal of a local state for this root.
func (s *Session) followBackend(preview *executor.Preview, was *journal.Journal) error {
	now, err := s.journal()
	if err != nil || now.Dir() == was.Dir() {
		return err
	}
	for _, job := range preview.Jobs {
		if job.JournalID != "" && job.Fix.Initialises() {
			if err := now.CopyFrom(was, job.JournalID); err != nil {
				return err
			}
		}
	}
	return nil
}
