package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfstate"
	"tfrepair/internal/words"
)

// kindUndo is the kind of the jobs that reverse a repair.
const kindUndo fix.Kind = "undo"

// PrepareUndo previews the reversal of the repair with the given ID, or of the last one. It reverses steps, not
// the whole state, so that later applies are kept. If one step cannot be previewed, it refuses the whole undo.
func PrepareUndo(ctx context.Context, env Env, id string) (*Preview, error) {
	entry, err := findRepair(env.Own.Journal, env.Own.Snapshot.State.Lineage, id)
	if err != nil {
		return nil, err
	}
	r := newRound(env)
	r.undoes = entry
	jobs, err := r.undoJobs(ctx)
	if err != nil {
		return nil, r.Masker.MaskError(fmt.Errorf("repair %s cannot be undone: %w", entry.ID, err))
	}
	preview := r.newPreview(jobs)
	preview.Diffs = r.diffFiles(ctx, jobs)
	return preview, nil
}

func findRepair(j *journal.Journal, lineage, id string) (*journal.Entry, error) {
	entries, unreadable := j.WithLineage(lineage)
	if id == "" && unreadable != nil {
		return nil, ErrUnreadableRecord.Errorf("cannot determine the last repair: %w", unreadable)
	}
	for _, entry := range entries {
		last := id == "" && entry.Undoes == "" && entry.Status != journal.Undone && entry.Wrote()
		switch {
		case last && j.KnownOnlyByLineage(entry):
			return nil, ErrNoSuchRepair.About(entry.ID, "the last repair was made with other backend settings, such "+
				"as an earlier password; if it was made to this state, run `tfrepair undo %s`", entry.ID)
		case last:
			return entry, nil
		case entry.ID != id:
		case entry.Status == journal.Undone:
			return nil, ErrNoSuchRepair.About(id, "repair %s has already been undone", id)
		case entry.Undoes != "":
			return nil, ErrNoSuchRepair.About(id, "%s is itself an undo; run the fix again instead", id)
		default:
			return entry, nil
		}
	}
	if id == "" {
		return nil, ErrNoSuchRepair.Errorf("this root and workspace have no repair to undo")
	}
	unknown := ErrNoSuchRepair.About(id,
		"this root and workspace have no repair %s; `tfrepair history` lists them", id)
	return nil, errors.Join(unknown, unreadable)
}

// expectations holds, for each root, what its objects and files will be once the
// inverse steps that were chosen so far have run.
type expectations map[*target]journal.Digests

func (r *round) undoJobs(ctx context.Context) ([]*Job, error) {
	var jobs []*Job
	var irreversible []string
	expected := expectations{}
	for _, record := range slices.Backward(r.undoes.Fixes) {
		_, irreversibleSteps := r.undoCommands(record, r.undoes)
		irreversible = append(irreversible, irreversibleSteps...)
		undo := fix.Fix{Kind: kindUndo, Risk: fix.Review, Title: "Undo: " + record.Title}
		for _, step := range record.Reversible() {
			inverse, err := r.inverseIfNeeded(ctx, step, expected)
			if err != nil {
				return nil, err
			}
			if inverse != nil {
				undo.Steps = append(undo.Steps, inverse)
			} else if err := refuseIfTwoOwners(step, undo.Steps); err != nil {
				return nil, err
			}
		}
		if len(undo.Steps) > 0 {
			job := &Job{Finding: record.Finding, Limit: fix.Destructive, Fix: undo}
			r.preview(ctx, job)
			job.Undo, job.Irreversible = nil, irreversibleSteps
			jobs = append(jobs, job)
		}
	}
	if len(jobs) == 0 {
		why := cmp.Or(strings.Join(slices.Compact(irreversible), "; "), "nothing that it changed is still in place")
		return nil, ErrIrreversible.Errorf("%s", why)
	}
	stopInvalidEdits(jobs)
	for _, job := range jobs {
		if job.Refusal != nil {
			return nil, job.Refusal
		}
	}
	for _, t := range r.targets {
		if err := t.refuseIfDependedOn(t.tasksOf(jobs)); err != nil {
			return nil, err
		}
	}
	return jobs, r.refuseIfOwnerless(jobs)
}

// inverseIfNeeded returns the step that reverses a journalled one, or nil if the journalled step never took
// effect, or if an interrupted undo has already reversed it.
func (r *round) inverseIfNeeded(ctx context.Context, step *journal.Step, expected expectations) (fix.Step, error) {
	t, err := r.recordedTarget(ctx, step.Root)
	if err != nil {
		return nil, err
	}
	now, err := t.digests(step.Before)
	if err != nil {
		return nil, err
	}
	if step.After.State != "" && step.After.State == t.state.ContentDigest() {
		// A later repair and its undo raise the serial in a restored file, and leave nothing that could be lost.
		now.Files = maps.Clone(step.After.Files)
	}
	replaceValues(now.Objects, expected[t].Objects)
	replaceValues(now.Entries, expected[t].Entries)
	replaceValues(now.Files, expected[t].Files)
	inverse, commands := r.inverseOf(r.undoes, step), words.Few(step.Commands, 1)
	remote, isRemote := operationOf(inverse).(interface {
		arrived(context.Context, *target) bool
	})
	switch tracked := len(now.Objects)+len(now.Files) > 0; {
	case inverse == nil:
		return nil, ErrUnreadableRecord.Errorf(
			"the journal's record of `%s` is damaged, or needs a newer tfrepair", commands)
	case tracked && sameDigests(now, step.Before), isRemote && remote.arrived(ctx, t):
		return nil, nil
	case tracked && step.Status == journal.Started && !sameDigests(now, step.After):
		return nil, ErrUnreadableRecord.Errorf(
			"it was interrupted during `%s`, and the result was not recorded; the backup is %s",
			commands, t.backupPath())
	case tracked && !sameDigests(now, step.After):
		subject := firstDifference(now, step.After)
		return nil, ErrChanged.About(subject,
			"%s has changed since the repair, and an undo would lose that change", subject)
	}
	if _, ok := expected[t]; !ok {
		expected[t] = journal.Digests{
			Objects: map[addrs.Address]string{}, Entries: map[addrs.Address]string{}, Files: map[string]string{},
		}
	}
	maps.Copy(expected[t].Objects, step.Before.Objects)
	maps.Copy(expected[t].Entries, step.Before.Entries)
	maps.Copy(expected[t].Files, step.Before.Files)
	return inverse, nil
}

// recordedTarget opens a root of the repair. The root's name may now refer to a different root.
func (r *round) recordedTarget(ctx context.Context, name string) (*target, error) {
	i := slices.IndexFunc(r.undoes.OtherRoots, func(was journal.OtherRoot) bool { return was.Name == name })
	isOpen := slices.ContainsFunc(r.targets, func(t *target) bool { return t.name == fix.Root(name) })
	if i >= 0 && !isOpen && r.Recorded != nil {
		root, err := r.Recorded(ctx, r.undoes.OtherRoots[i])
		if err != nil {
			return nil, ErrUnknownRoot.About(name,
				"the repair wrote to the root %s, which cannot be read: %w", name, err)
		}
		r.newTarget(fix.Root(name), root)
	}
	t, err := r.target(ctx, fix.Root(name))
	if err != nil {
		return nil, err
	}
	if i >= 0 && !r.undoes.OtherRoots[i].IsAt(t.Journal.Place()) {
		was := r.undoes.OtherRoots[i]
		return nil, ErrUnknownRoot.About(name, "at the time of the repair, the root %s was workspace %s of %s, "+
			"and its location or backend settings have changed since", name, was.Workspace, was.Dir)
	}
	return t, t.Snapshot.StateErr
}

// backupPath returns where the repair that is being undone saved this root's state.
func (t *target) backupPath() string {
	undoes := t.round.undoes
	return t.round.Own.Journal.Path(undoes, cmp.Or(undoes.BackupOf(string(t.name)), backupFile))
}

// replaceValues replaces the values of base for which top has one.
func replaceValues[K comparable](base, top map[K]string) {
	for key := range base {
		if value, ok := top[key]; ok {
			base[key] = value
		}
	}
}

func firstDifference(a, b journal.Digests) string {
	for _, addr := range slices.SortedFunc(maps.Keys(a.Objects), addrs.Address.Compare) {
		if a.Objects[addr] != b.Objects[addr] || a.Entries[addr] != b.Entries[addr] {
			return addr.String()
		}
	}
	return strings.Join(slices.Sorted(maps.Keys(a.Files)), ", ")
}

// refuseIfDependedOn refuses to forget an object if another object that was applied after the repair depends on
// it. The next plan could replace that other object.
func (t *target) refuseIfDependedOn(tasks []*task) error {
	mayForget := lists.Where(tasks, func(k *task) bool { return is[forget](k) || is[reinstate](k) })
	if len(mayForget) == 0 {
		return nil
	}
	before := &tfstate.State{}
	if t.round.undoes.BackupOf(string(t.name)) != "" {
		var err error
		before, err = tfstate.ReadFile(t.backupPath())
		if err != nil {
			return fmt.Errorf("reading the repair's backup: %w", err)
		}
	}
	forgotten, blocks := map[addrs.Address]bool{}, map[string]bool{}
	for _, k := range mayForget {
		for _, addr := range k.effect().objects {
			if is[forget](k) || before.Object(addr) == nil {
				forgotten[addr], blocks[addr.Block().String()] = true, true
			}
		}
	}
	for _, object := range t.state.Managed() {
		i := slices.IndexFunc(object.Dependencies, func(block string) bool { return blocks[block] })
		if i >= 0 && !forgotten[object.Address] && before.Object(object.Address) == nil {
			return ErrBuiltOn.About(object.Address.String(),
				"%s was applied after the repair and depends on %s", object.Address, object.Dependencies[i])
		}
	}
	return nil
}
