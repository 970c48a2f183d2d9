package fix

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"tfrepair/internal/fix/journal"
)

const backupFile = "backup.tfstate"

// openEntry saves the state and the intent. Nothing is written before it has.
func (x *Executor) openEntry(unit []*Job) error {
	x.entry = x.Journal.NewEntry(time.Now())
	if x.undoes != nil {
		x.entry.Undoes = x.undoes.ID
	}
	backup, err := x.backup(slices.ContainsFunc(unit, func(j *Job) bool { return j.has(writesState) }))
	if err != nil {
		return err
	}
	for _, job := range unit {
		job.record = x.recordOf(job)
		x.entry.Fixes = append(x.entry.Fixes, job.record)
	}
	// The entry comes first, since a backup without one would never be pruned.
	// The first step saves it again, with the backup's name.
	if err := x.Journal.Save(x.entry); err != nil {
		return err
	}
	if backup != nil {
		if err := x.Journal.Keep(x.entry, backupFile, backup); err != nil {
			return err
		}
		x.entry.Backup = backupFile
	}
	for _, job := range unit {
		job.JournalID = x.entry.ID
	}
	return nil
}

// backup returns what to save of the state, or nil if there is nothing that may be.
func (x *Executor) backup(needed bool) ([]byte, error) {
	backend := x.Snapshot.Backend
	switch {
	case backend.Encrypted && !x.PlaintextBackup:
		return nil, nil // the preview has refused every job that writes the state
	case len(x.state.Raw) > 0:
		return x.state.Raw, nil
	}
	if damaged, err := os.ReadFile(backend.StateFile); err == nil {
		return damaged, nil
	}
	if x.Snapshot.StateErr != nil && needed {
		return nil, fmt.Errorf("the state cannot be backed up, and nothing is repaired without that: %w", x.Snapshot.StateErr)
	}
	return nil, nil
}

func (x *Executor) recordOf(job *Job) *journal.Fix {
	record := &journal.Fix{
		Finding: job.Finding, Kind: string(job.Fix.Kind), Risk: job.Risk.String(),
		Title: x.Masker.Mask(job.Fix.Title), Basis: x.Masker.Mask(job.Fix.Basis),
	}
	for _, step := range job.Fix.Steps {
		effect := step.effect()
		record.Steps = append(record.Steps, &journal.Step{
			Commands: x.Masker.MaskAll(step.Commands(x.Snapshot.Engine)), Status: journal.Pending,
			Inverse: effect.inverse, Lasting: x.Masker.Mask(effect.lasting),
		})
	}
	return record
}

func (x *Executor) closeEntry(ctx context.Context, unit []*Job) error {
	x.entry.Status = journal.Done
	for _, job := range unit {
		if job.Err != nil {
			x.entry.Status, job.record.Error = journal.Failed, job.Err.Error()
		}
		if x.undoes == nil { // an undo is not undone, and keeps what the repair left
			job.Undo, job.Lasting = x.wayBack(job.record, x.entry)
		}
	}
	if x.entry.Status == journal.Failed && ctx.Err() != nil {
		x.entry.Status = journal.Interrupted
	}
	if err := x.Journal.Save(x.entry); err != nil || x.undoes == nil || x.entry.Status != journal.Done {
		return err
	}
	x.undoes.Status = journal.Undone
	return x.Journal.Save(x.undoes)
}
