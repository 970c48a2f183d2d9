package executor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/lists"
)

const backupFile = "backup.tfstate"

// journalled opens the jobs' journal entries, calls write, and closes the entries.
func (r *round) journalled(ctx context.Context, jobs []*Job, write func(context.Context, []*Job)) error {
	err := ctx.Err()
	for _, together := range lists.GroupBy(jobs, r.entryKeyOf) {
		if err == nil {
			err = r.openEntry(together)
		}
	}
	if err == nil {
		write(ctx, jobs)
	} else {
		stopAll(jobs, err)
	}
	return errors.Join(err, r.closeEntries(ctx, jobs))
}

// entryKeyOf returns the same key for the jobs that form one repair, and so are undone together. All jobs that
// edit files form one repair, since undo restores whole files. All imports form one, since one object may
// depend on another. The other jobs are grouped by their kind.
func (r *round) entryKeyOf(job *Job) fix.Kind {
	switch {
	case r.undoes != nil:
		return kindUndo
	case slices.ContainsFunc(job.tasks, is[fileEdit]):
		return fix.KindEdit
	case slices.ContainsFunc(job.tasks, is[importing]):
		return fix.KindImport
	}
	return job.Fix.Kind
}

func entryOf(job *Job) *journal.Entry { return job.entry }

// openEntry saves each root's state and the planned steps. No step writes before that has succeeded.
func (r *round) openEntry(jobs []*Job) error {
	entry := r.Own.Journal.NewEntry(time.Now())
	if r.undoes != nil {
		entry.Undoes = r.undoes.ID
	}
	targets := r.involved(jobs)
	backups := make([][]byte, len(targets))
	for i, t := range targets {
		var err error
		backups[i], err = t.backup(t.stateIsWritten(jobs))
		if err != nil {
			return err
		}
		if i > 0 {
			entry.OtherRoots = append(entry.OtherRoots, journal.NewOtherRoot(string(t.name), t.Journal.Place()))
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
	if err := r.Own.Journal.Save(entry); err != nil {
		return err
	}
	for i, backup := range backups {
		if err := r.keepBackup(entry, i, backup); err != nil {
			return err
		}
	}
	// Only a write of the state replaces Terraform's backup file. That file may be older than the state's
	// encryption, so it is saved only if the state is saved too.
	if backups[0] != nil && targets[0].stateIsWritten(jobs) {
		if err := r.keepEngineBackup(entry); err != nil {
			return err
		}
	}
	for _, job := range jobs {
		job.entry, job.JournalID = entry, entry.ID
	}
	return nil
}

func (t *target) stateIsWritten(jobs []*Job) bool {
	return slices.ContainsFunc(t.tasksOf(jobs), func(k *task) bool { return k.effect().state })
}

// keepBackup saves the state of one root. The entry's own root is number 0.
func (r *round) keepBackup(entry *journal.Entry, number int, backup []byte) error {
	if backup == nil {
		return nil
	}
	name, field := backupFile, &entry.Backup
	if number > 0 {
		name, field = fmt.Sprintf("backup-%d.tfstate", number), &entry.OtherRoots[number-1].Backup
	}
	if err := r.Own.Journal.Keep(entry, name, backup); err != nil {
		return err
	}
	*field = name
	return nil
}

// keepEngineBackup saves terraform.tfstate.backup, which the first write replaces. If the state was lost, that
// file may be the only record of some objects.
func (r *round) keepEngineBackup(entry *journal.Entry) error {
	earlier, err := r.Own.Snapshot.OpenBackend().Backup()
	if err != nil {
		return nil // most backends keep no backup file
	}
	if err := r.Own.Journal.Keep(entry, journal.EngineBackup, earlier); err != nil {
		return err
	}
	// The modification time orders the file among the state's versions.
	if info, err := os.Stat(r.Own.Snapshot.Backend.StateFile + ".backup"); err == nil {
		_ = os.Chtimes(r.Own.Journal.Path(entry, journal.EngineBackup), time.Time{}, info.ModTime())
	}
	return nil
}

// backup returns the bytes to save as the state's backup, or nil if there is no state or it must not be saved.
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
		return nil, fmt.Errorf("tfrepair repairs nothing without a backup, and the state cannot be backed up: %w", err)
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

// saveEntries saves the entries that the tasks are recorded in.
func (r *round) saveEntries(tasks []*task) error {
	for _, jobs := range lists.GroupBy(jobsOf(tasks), entryOf) {
		if err := r.Own.Journal.Save(jobs[0].entry); err != nil {
			return err
		}
	}
	return nil
}

// closeEntries records how the jobs ended.
func (r *round) closeEntries(ctx context.Context, jobs []*Job) error {
	var failures error
	for _, together := range lists.GroupBy(lists.Where(jobs, func(j *Job) bool { return j.entry != nil }), entryOf) {
		failures = errors.Join(failures, r.closeEntry(ctx, together[0].entry, together))
	}
	return failures
}

func (r *round) closeEntry(ctx context.Context, entry *journal.Entry, jobs []*Job) error {
	entry.Status = journal.Done
	for _, job := range jobs {
		if job.Err != nil {
			entry.Status, job.record.Error = journal.Failed, job.Err.Error()
		}
		if r.undoes == nil { // an undo cannot be undone, and keeps the repair's list of irreversible effects
			job.Undo, job.Irreversible = r.undoCommands(job.record, entry)
		}
	}
	if entry.Status == journal.Failed && ctx.Err() != nil {
		entry.Status = journal.Interrupted
	}
	if err := r.Own.Journal.Save(entry); err != nil || r.undoes == nil || entry.Status != journal.Done {
		return err
	}
	r.undoes.Status = journal.Undone
	return errors.Join(r.closeBegunTransfers(), r.Own.Journal.Save(r.undoes))
}
