package executor

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tfrepair/internal/fix/journal"
	"tfrepair/internal/progress"
	"tfrepair/internal/terraform/tfstate"
)

// perform makes one write for all the tasks, and saves the journal before and after it.
func (t *target) perform(ctx context.Context, tasks []*task, write func() error) {
	if len(tasks) == 0 {
		return
	}
	if err := t.begin(ctx, tasks); err != nil {
		for _, k := range tasks {
			k.record.Status = journal.Pending
			k.job.stop(err)
		}
		return
	}
	effect := tasks[0].effect()
	failure := t.execute(ctx, tasks, write)
	for _, k := range tasks {
		after, err := t.digests(k.record.Before)
		switch known := err == nil && (t.pulled || !effect.state); {
		case known && (failure == nil || k.wasImported() || k.wasApplied()):
			k.record.Status, k.record.After = journal.Done, after
			if is[restoreLocal](k) {
				k.record.After.State = t.state.ContentDigest()
			}
			continue
		case known && sameDigests(after, k.record.Before) && (!effect.remote || changedNothing(failure)):
			k.record.Status = journal.Failed
		}
		// Otherwise the step stays Started, since it may have taken effect.
		k.job.stop(errors.Join(failure, err))
	}
	_ = t.round.saveEntries(tasks) // the next step or closeEntry reports a journal that has stopped working
}

func (t *target) begin(ctx context.Context, tasks []*task) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	effect := tasks[0].effect()
	if effect.state && !t.pulled {
		if err := t.confirmState(ctx); err != nil {
			return err
		}
	}
	saved, err := t.saveFile(tasks[0].job.entry, effect.file)
	if err != nil {
		return err
	}
	for _, k := range tasks {
		k.record.Before, err = t.digests(k.effect().touched())
		if err != nil {
			return err
		}
		if k.hasArrived() {
			k.record.Before = stateDigests(&tfstate.State{}, k.record.Before)
		}
		k.record.Status = journal.Started
		if effect.file != "" {
			k.record.Inverse.Saved = saved
		}
	}
	t.recordIntendedResult(tasks)
	return t.round.saveEntries(tasks)
}

// recordIntendedResult records the digests that the state will have after a push. If tfrepair is killed during
// the push, undo can then determine whether the push took effect.
func (t *target) recordIntendedResult(tasks []*task) {
	if !is[stateEdit](tasks[0]) {
		return
	}
	edited, err := t.editedState(tasks)
	if err != nil {
		return // the push fails in the same way
	}
	for _, k := range tasks {
		k.record.After = stateDigests(edited, k.record.Before)
	}
}

// saveFile keeps a copy of a project file, and returns its name in the entry.
func (t *target) saveFile(entry *journal.Entry, file string) (string, error) {
	if file == "" {
		return "", nil
	}
	content, err := t.files.read(file)
	if content == nil {
		return "", err
	}
	name := digestOf(content)[:8] + "-" + filepath.Base(file)
	return name, t.round.Own.Journal.Keep(entry, name, content)
}

// execute makes a write, and reads back the state that it leaves, even if it failed.
func (t *target) execute(ctx context.Context, tasks []*task, write func() error) error {
	var commands []string
	for _, k := range tasks {
		commands = append(commands, k.commands()...)
	}
	name := strings.TrimPrefix(commands[0], "# ")
	if len(commands) > 1 {
		name += fmt.Sprintf(" (and %d more)", len(commands)-1)
	}
	progress.Say(ctx, progress.StepStarted, name)
	effect := tasks[0].effect()
	if effect.state || effect.remote {
		t.pulled = false
	}
	err := write()
	t.revision++
	if effect.state && !t.pulled {
		err = errors.Join(err, t.readBack(ctx))
	}
	if err != nil {
		progress.Say(ctx, progress.StepFailed, err.Error())
		return err
	}
	progress.Say(ctx, progress.StepDone, name)
	return nil
}

// rollBack reverses the finished steps of a job that failed, so that the job has changed nothing. It reverses
// no step if the failed step may have taken effect, and it stops at a step that has no inverse. For example, if
// a mount were tainted again after its config was written, the next apply would destroy the mount.
func (r *round) rollBack(ctx context.Context, job *Job) {
	inDoubt := func(k *task) bool { return k.record.Status == journal.Started }
	if r.undoes != nil || slices.ContainsFunc(job.tasks, inDoubt) {
		return
	}
	for _, record := range job.record.Reversible() {
		k := job.tasks[slices.Index(job.record.Steps, record)]
		if k.target.confirmState(ctx) != nil {
			return // someone else has written the state, and the user can run undo later
		}
		if current, err := k.target.digests(record.After); err != nil || !sameDigests(current, record.After) {
			return
		}
		if err := k.reverse(ctx); err != nil {
			job.Err = fmt.Errorf("%w; the fix's earlier steps could not be reversed: %w",
				job.Err, r.Masker.MaskError(err))
			return
		}
		record.Status = journal.Undone
	}
}

func (k *task) reverse(ctx context.Context) error {
	if k.hasArrived() {
		return nil // an earlier run added the entry, not this job
	}
	t := k.target
	inverse := &task{operation: operationOf(t.round.inverseOf(k.job.entry, k.record)), job: k.job, target: t}
	return t.execute(ctx, []*task{inverse}, func() error {
		if k.write != nil {
			return k.write.leaveOut(ctx, k)
		}
		switch step := inverse.operation.(type) {
		case stateEdit:
			return t.push(ctx, []*task{inverse})
		case fileEdit:
			return (&fileWrite{target: t, edits: []*task{inverse}}).run(ctx)
		default:
			return step.(command).run(ctx, inverse)
		}
	})
}
