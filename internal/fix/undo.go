package fix

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"tfrepair/internal/fix/journal"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfstate"
)

// kindUndo is the kind of the jobs that reverse a repair.
const kindUndo Kind = "undo"

// PrepareUndo previews the reversal of the repair with the given ID, or of the
// last one. It reverses steps, not the whole state, so that later applies
// survive; and it is all or nothing.
func PrepareUndo(ctx context.Context, setting Setting, id string) (*Preview, error) {
	x := newExecutor(setting)
	var err error
	if x.undoes, err = findRepair(x.Journal, id); err != nil {
		return nil, err
	}
	jobs, err := x.undoJobs(ctx)
	if err != nil {
		return nil, x.Masker.MaskError(fmt.Errorf("repair %s cannot be undone: %w", x.undoes.ID, err))
	}
	return x.seal(jobs), nil
}

func findRepair(j *journal.Journal, id string) (*journal.Entry, error) {
	entries, unreadable := j.Entries()
	if id == "" && unreadable != nil {
		return nil, fmt.Errorf("the last repair cannot be told: %w", unreadable)
	}
	for _, entry := range entries {
		switch {
		case id == "" && entry.Undoes == "" && entry.Status != journal.Undone && entry.Wrote():
			return entry, nil
		case entry.ID != id:
		case entry.Status == journal.Undone:
			return nil, fmt.Errorf("repair %s has already been undone", id)
		case entry.Undoes != "":
			return nil, fmt.Errorf("%s is itself an undo; run the fix again instead", id)
		default:
			return entry, nil
		}
	}
	if id == "" {
		return nil, errors.New("this root and workspace have no repair to undo")
	}
	return nil, errors.Join(fmt.Errorf("this root and workspace have no repair %s; `tfrepair history` lists them", id), unreadable)
}

func (x *Executor) undoJobs(ctx context.Context) ([]*Job, error) {
	if x.Snapshot.StateErr != nil {
		return nil, x.Snapshot.StateErr
	}
	var jobs []*Job
	var lasting []string
	expected := journal.Digests{Objects: map[addrs.Address]string{}, Files: map[string]string{}}
	for _, record := range slices.Backward(x.undoes.Fixes) {
		_, stays := x.wayBack(record, x.undoes)
		lasting = append(lasting, stays...)
		steps, err := x.inverseSteps(ctx, record, expected)
		if err != nil {
			return nil, err
		}
		if len(steps) == 0 {
			continue
		}
		job := &Job{Finding: record.Finding, Limit: Destructive, Fix: Fix{Kind: kindUndo, Risk: Review, Title: "Undo: " + record.Title, Steps: steps}}
		if x.previewSteps(ctx, job); job.Refusal != nil {
			return nil, job.Refusal
		}
		job.Undo, job.Lasting = nil, stays
		jobs = append(jobs, job)
	}
	switch {
	case len(jobs) > 0:
		return jobs, x.nothingBuiltOn(jobs)
	case len(lasting) > 0:
		return nil, errors.New(strings.Join(slices.Compact(lasting), "; "))
	default:
		return nil, errors.New("nothing that it changed is still in place")
	}
}

// inverseSteps returns the steps that reverse a fix. Expected holds what objects
// and files will be once the inverse steps chosen so far have run.
func (x *Executor) inverseSteps(ctx context.Context, record *journal.Fix, expected journal.Digests) ([]Step, error) {
	var steps []Step
	for _, step := range reversible(record) {
		now, err := x.digests(step.Before)
		if err != nil {
			return nil, err
		}
		overlay(now.Objects, expected.Objects)
		overlay(now.Files, expected.Files)
		inverse := x.stepOf(x.undoes, step.Inverse)
		move, moves := inverse.(VaultMove)
		switch tracked := len(now.Objects)+len(now.Files) > 0; {
		case inverse == nil:
			return nil, fmt.Errorf("its record of `%s` is damaged, or needs a newer tfrepair", step.Commands[0])
		case tracked && sameDigests(now, step.Before), moves && move.arrived(ctx, x):
			// It never took effect, or an undo that was cut short has reversed it.
		case step.Status == journal.Started && tracked:
			return nil, fmt.Errorf("it was cut off during `%s`, so what that left is not on record; the backup is %s",
				step.Commands[0], x.Journal.Path(x.undoes, backupFile))
		case tracked && !sameDigests(now, step.After):
			return nil, fmt.Errorf("%s has changed since, and undoing would lose that", firstDifference(now, step.After))
		default:
			steps = append(steps, inverse)
			maps.Copy(expected.Objects, step.Before.Objects)
			maps.Copy(expected.Files, step.Before.Files)
		}
	}
	return steps, nil
}

// overlay replaces the values of base for which top has one.
func overlay[K comparable](base, top map[K]string) {
	for key := range base {
		if value, ok := top[key]; ok {
			base[key] = value
		}
	}
}

func firstDifference(a, b journal.Digests) string {
	for _, addr := range slices.SortedFunc(maps.Keys(a.Objects), addrs.Address.Compare) {
		if a.Objects[addr] != b.Objects[addr] {
			return addr.String()
		}
	}
	return strings.Join(slices.Sorted(maps.Keys(a.Files)), ", ")
}

// nothingBuiltOn refuses to forget an object on which one that was applied after
// the repair depends: the next plan could replace that one.
func (x *Executor) nothingBuiltOn(jobs []*Job) error {
	forgotten, blocks := map[addrs.Address]bool{}, map[string]bool{}
	for _, job := range jobs {
		for _, addr := range job.whatIf.forgets {
			forgotten[addr], blocks[addr.Block().String()] = true, true
		}
	}
	data, _ := os.ReadFile(x.Journal.Path(x.undoes, backupFile)) // there is none if there was no state
	before, err := tfstate.Parse(data)
	if err != nil || len(forgotten) == 0 {
		return nil
	}
	for _, object := range x.state.Objects {
		i := slices.IndexFunc(object.Dependencies, func(block string) bool { return blocks[block] })
		if i >= 0 && !object.Address.Data && !forgotten[object.Address] && before.Object(object.Address) == nil {
			return fmt.Errorf("%s was applied since and depends on %s", object.Address, object.Dependencies[i])
		}
	}
	return nil
}
