package executor

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"tfrepair/internal/fix/journal"
	"tfrepair/internal/lists"
)

const backupFile = "backup.tfstate"

// openEntry saves each root's state and the intent. Nothing is written before it has.
func (r *round) openEntry(jobs []*Job) error {
	entry := r.Own.Journal.NewEntry(time.Now())
	if r.undoes != nil {
		entry.Undoes = r.undoes.ID
	}
	targets := r.involved(jobs)
	backups := make([][]byte, len(targets))
	for i, t := range targets {
		var err error
		backups[i], err = t.backup(slices.ContainsFunc(t.tasksOf(jobs), func(k *task) bool { return k.effect().state }))
		if err != nil {
			return err
		}
		if place := t.Journal.Place(); i > 0 {
			other := journal.OtherRoot{
				Name: string(t.name), Dir: place.Root, Backend: place.Backend, Workspace: place.Workspace,
			}
			entry.OtherRoots = append(entry.OtherRoots, other)
		}
	}
	for _, job := range jobs {
		job.record = r.recordOf(job, journal.Pending)
		entry.Fixes = append(entry.Fixes, job.record)
		for i, k := range job.tasks {
			k.record = job.record.Steps[i]
		}
	}
	// The entry comes first, since a backup without one would never be pruned.
	// The first step saves it again, with the backups' names.
	r.entry = entry
	if err := r.saveEntry(); err != nil {
		return err
	}
	for i, backup := range backups {
		if err := r.keepBackup(i, backup); err != nil {
			return err
		}
	}
	for _, job := range jobs {
		job.JournalID = entry.ID
	}
	return nil
}

// keepBackup saves the state of the entry's own root, which is number 0, or of another.
func (r *round) keepBackup(number int, backup []byte) error {
	if backup == nil {
		return nil
	}
	name, field := backupFile, &r.entry.Backup
	if number > 0 {
		name, field = fmt.Sprintf("backup-%d.tfstate", number), &r.entry.OtherRoots[number-1].Backup
	}
	if err := r.Own.Journal.Keep(r.entry, name, backup); err != nil {
		return err
	}
	*field = name
	return nil
}

// backup returns what to save of the state, or nil if there is nothing that may be.
func (t *target) backup(needed bool) ([]byte, error) {
	backend := t.Snapshot.Backend
	switch {
	case backend.Encrypted && !t.round.PlaintextBackup:
		return nil, nil // the preview has refused every job that writes the state
	case len(t.state.Raw) > 0:
		return t.state.Raw, nil
	}
	if damaged, err := os.ReadFile(backend.StateFile); err == nil {
		return damaged, nil
	}
	if err := t.Snapshot.StateErr; err != nil && needed {
		return nil, fmt.Errorf("the state cannot be backed up, and nothing is repaired without that: %w", err)
	}
	return nil, nil
}

func (r *round) recordOf(job *Job, status journal.Status) *journal.Fix {
	record := &journal.Fix{
		Finding: job.Finding, Kind: string(job.Fix.Kind), Risk: job.Risk.String(),
		Title: r.Masker.Mask(job.Fix.Title), Basis: r.Masker.Mask(job.Fix.Basis),
	}
	for _, k := range job.tasks {
		effect := k.effect()
		record.Steps = append(record.Steps, &journal.Step{
			Root: string(k.In()), Commands: r.Masker.MaskAll(k.commands()), Status: status,
			Inverse: effect.inverse, Irreversible: r.Masker.Mask(effect.irreversible),
		})
	}
	return record
}

func (r *round) saveEntry() error { return r.Own.Journal.Save(r.entry) }

// closeEntry records how the jobs ended.
func (r *round) closeEntry(ctx context.Context, jobs []*Job) error {
	r.entry.Status = journal.Done
	for _, job := range lists.Where(jobs, func(j *Job) bool { return j.record != nil }) {
		if job.Err != nil {
			r.entry.Status, job.record.Error = journal.Failed, job.Err.Error()
		}
		if r.undoes == nil { // an undo is not undone, and keeps what the repair left
			job.Undo, job.Irreversible = r.undoCommands(job.record, r.entry)
		}
	}
	if r.entry.Status == journal.Failed && ctx.Err() != nil {
		r.entry.Status = journal.Interrupted
	}
	if err := r.saveEntry(); err != nil || r.undoes == nil || r.entry.Status != journal.Done {
		return err
	}
	r.undoes.Status = journal.Undone
	return r.Own.Journal.Save(r.undoes)
}
