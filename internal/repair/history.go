package repair

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"time"

	"tfrepair/internal/fix"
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
	record, err := s.journal()
	if err != nil {
		return nil, err
	}
	entries, err := record.Entries()
	repairs := make([]Repair, len(entries))
	for i, entry := range entries {
		if repairs[i].Entry = entry; entry.Backup != "" {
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
func (s *Session) PreviewUndo(ctx context.Context, id string) (*fix.Preview, error) {
	preview, err := s.previewUndo(s.masked(ctx), id)
	return preview, s.masker.MaskError(err)
}

func (s *Session) previewUndo(ctx context.Context, id string) (*fix.Preview, error) {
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
	setting, err := s.setting(s.newPass(snapshot))
	if err != nil {
		return nil, err
	}
	return fix.PrepareUndo(ctx, setting, id)
}

// Undo carries out a PreviewUndo. The last Diagnosis is then out of date.
func (s *Session) Undo(ctx context.Context, preview *fix.Preview) error {
	err := preview.Run(s.masked(ctx))
	for _, job := range preview.Jobs {
		err = errors.Join(err, job.Err)
	}
	maps.DeleteFunc(s.outcomes, func(_ string, o *outcome) bool { return o.applied != nil && o.applied.JournalID == preview.Undoes.ID })
	return s.masker.MaskError(err)
}

func (s *Session) backups() []*tfstate.State {
	var states []*tfstate.State
	repairs, _ := s.History() // a backup that cannot be read only offers no candidates
	for _, repair := range repairs {
		data, _ := os.ReadFile(repair.BackupPath)
		if state, err := tfstate.Parse(data); err == nil && len(state.Objects) > 0 {
			states = append(states, state)
		}
	}
	return states
}

// resumeWindow is how long the rest of an unfinished repair keeps its risk. After
// that, someone else may have taken up the object.
const resumeWindow = 24 * time.Hour

// resume lets a safe repair that was cut short be finished as safely. Its first
// steps change how the object looks: a half-made mount whose config we wrote
// is then an ordinary orphan, whose import would otherwise need a review.
func (s *Session) resume(findings []Finding, now time.Time) {
	if !slices.ContainsFunc(findings, func(f Finding) bool { return len(f.Offers) > 0 }) {
		return
	}
	unfinished := map[string]*journal.Fix{}
	repairs, _ := s.History() // with no journal to read, there is nothing to resume
	for _, repair := range slices.Backward(repairs) {
		for _, record := range repair.Fixes {
			if repair.Status == journal.Done || repair.Status == journal.Undone || now.Sub(repair.Time) > resumeWindow {
				delete(unfinished, record.Finding)
			} else if record.Wrote() && record.Basis != "" && record.Risk == fix.Safe.String() {
				unfinished[record.Finding] = record
			}
		}
	}
	for _, f := range findings {
		for i, offer := range f.Offers {
			record := unfinished[f.ID()]
			if record != nil && offer.Risk == fix.Review && record.Basis == s.masker.Mask(offer.fix.Basis) && remains(record, offer.Steps) {
				f.Offers[i].Risk = fix.Safe
			}
		}
	}
}

// remains reports whether all the commands are among those that a fix did not finish.
func remains(record *journal.Fix, commands []string) bool {
	var left []string
	// With no step before it, a step has nothing to owe its new risk to.
	for _, step := range record.Steps[1:] {
		if step.Status != journal.Done {
			left = append(left, step.Commands...)
		}
	}
	return !slices.ContainsFunc(commands, func(command string) bool { return !slices.Contains(left, command) })
}
