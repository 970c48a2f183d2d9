package fix

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tfrepair/internal/fix/journal"
	"tfrepair/internal/progress"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform/addrs"
)

// A task is one step of one job.
type task struct {
	job   *Job
	index int
}

func (t task) step() Step { return t.job.Fix.Steps[t.index] }

func (t task) record() *journal.Step { return t.job.record.Steps[t.index] }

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
	return ok && !slices.ContainsFunc(imports.addresses(), func(a addrs.Address) bool { return !x.imported[a] })
}

// refused reports whether a failed remote write is known to have changed
// nothing. A dropped connection or a 500 does not show that.
func refused(err error) bool {
	var answer *vaultapi.Error
	return errors.As(err, &untouched{}) || errors.As(err, &answer) && answer.Status/100 == 4
}
