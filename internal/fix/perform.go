package fix

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tfrepair/internal/journal"
	"tfrepair/internal/progress"
	"tfrepair/internal/terraform"
	"tfrepair/internal/vault"
)

const backupFile = "backup.tfstate"

// A task is one step of one job.
type task struct {
	job   *Job
	index int
}

func (t task) step() Step            { return t.job.Fix.Steps[t.index] }
func (t task) record() *journal.Step { return t.job.record.Steps[t.index] }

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

// perform runs a step that stands for the tasks, between two journal records.
func (x *Executor) perform(ctx context.Context, step Step, tasks []task) {
	if err := x.begin(ctx, step, tasks); err != nil {
		for _, t := range tasks {
			t.record().Status = journal.Pending
			t.job.stop(x, err)
		}
		return
	}
	failure := x.execute(ctx, step, tasks[0].job)
	for _, t := range tasks {
		record := t.record()
		after, err := x.digests(record.Before)
		switch known := err == nil && (x.pulled || !step.effect().state); {
		case known && (failure == nil || x.wasImported(t.step())):
			record.Status, record.After = journal.Done, after
			continue
		case known && sameDigests(after, record.Before) && (!step.effect().remote || refused(failure)):
			record.Status = journal.Failed
		}
		// Otherwise it stays Started, since it may have taken effect.
		t.job.stop(x, errors.Join(failure, err))
	}
	_ = x.Journal.Save(x.entry) // the next step or closeEntry reports a journal that has stopped working
}

func (x *Executor) begin(ctx context.Context, step Step, tasks []task) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	effect := step.effect()
	if effect.state && !x.pulled {
		if err := x.confirmState(ctx); err != nil {
			return err
		}
	}
	saved, err := x.saveFile(effect.file)
	if err != nil {
		return err
	}
	for _, t := range tasks {
		record := t.record()
		if record.Before, err = x.digests(touchedBy(t.step())); err != nil {
			return err
		}
		if record.Status = journal.Started; effect.file != "" {
			record.Inverse.Saved = saved
		}
	}
	return x.Journal.Save(x.entry)
}

// saveFile keeps a copy of a project file, and returns its name in the entry.
func (x *Executor) saveFile(file string) (string, error) {
	if file == "" {
		return "", nil
	}
	content, err := x.files.read(file)
	if content == nil {
		return "", err
	}
	name := digestOf(content)[:8] + "-" + filepath.Base(file)
	return name, x.Journal.Keep(x.entry, name, content)
}

// execute runs a step, and reads back the state that it leaves, even if it failed.
func (x *Executor) execute(ctx context.Context, step Step, job *Job) error {
	commands := step.Commands(x.Snapshot.Engine)
	name := strings.TrimPrefix(commands[0], "# ")
	if len(commands) > 1 {
		name += fmt.Sprintf(" (and %d more)", len(commands)-1)
	}
	progress.Say(ctx, progress.StepStarted, name)
	err := step.run(ctx, x, job)
	if x.pulled = false; step.effect().state {
		err = errors.Join(err, x.refreshState(ctx))
	}
	if err != nil {
		progress.Say(ctx, progress.StepFailed, err.Error())
		return err
	}
	progress.Say(ctx, progress.StepDone, name)
	return nil
}

// wasImported tells, of imports that ran as one and failed, those that worked.
func (x *Executor) wasImported(step Step) bool {
	imports, ok := step.(Import)
	return ok && !slices.ContainsFunc(imports.addresses(), func(a terraform.Address) bool { return !x.imported[a] })
}

// refused reports whether a failed remote write is known to have changed
// nothing. A dropped connection or a 500 does not show that.
func refused(err error) bool {
	var answer *vault.Error
	return errors.As(err, &untouched{}) || errors.As(err, &answer) && answer.Status/100 == 4
}

func touchedBy(step Step) journal.Digests {
	effect := step.effect()
	touched := journal.Digests{Objects: map[terraform.Address]string{}}
	for _, addr := range effect.objects {
		touched.Objects[addr] = ""
	}
	if effect.file != "" {
		touched.Files = map[string]string{effect.file: ""}
	}
	return touched
}

// digests returns the present digests of the same objects and files.
func (x *Executor) digests(of journal.Digests) (journal.Digests, error) {
	now := journal.Digests{Objects: maps.Clone(of.Objects), Files: maps.Clone(of.Files)}
	for addr := range of.Objects {
		if now.Objects[addr] = ""; x.state.Object(addr) != nil {
			now.Objects[addr] = x.state.Object(addr).Digest()
		}
	}
	for file := range of.Files {
		if _, seen := x.files.seen[file]; !seen {
			if _, err := x.files.read(file); err != nil {
				return now, err
			}
		}
		now.Files[file] = x.files.seen[file]
	}
	return now, nil
}

func sameDigests(a, b journal.Digests) bool {
	return maps.Equal(a.Objects, b.Objects) && maps.Equal(a.Files, b.Files)
}
