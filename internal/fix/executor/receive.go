package executor

import (
	"context"
	"slices"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

type receive struct{ fix.Receive }

func (s receive) effect() effect { return onState(journal.Forget, s.To) }

func (s receive) preview(_ context.Context, k *task) error {
	action := "add to"
	if s.Arrived {
		action = "keep in"
	}
	k.job.does(s.To, action+" the state of the root "+string(s.Root))
	k.expects(s.To, s.MayReplace)
	k.check = func(plan *tfplan.Plan) error {
		switch change := plan.ChangeOfStored(s.To); {
		case change == nil:
			return notReached(plan, s.To)
		case change.Action == tfplan.Create:
			return ErrIneffective.About(s.To.String(), "the root %s does not find the object of %s, and would "+
				"create it; check that the providers of both roots use the same server and account", s.Root, s.From)
		}
		return nil
	}
	return nil
}

func (s receive) edit(t *target, state *tfstate.Editor) error {
	switch {
	case !s.Arrived:
		return state.Receive(t.round.targets[0].state, s.From, s.To, s.Provider)
	case t.state.Object(s.To) == nil:
		return ErrWouldLose.About(s.To.String(), "the root %s no longer has %s; run again", s.Root, s.To)
	}
	return nil
}

// hasArrived reports whether a task only confirms an entry that an earlier run has already added.
func (k *task) hasArrived() bool {
	step, ok := k.operation.(receive)
	return ok && step.Arrived
}

// closeBegunTransfers marks an interrupted repair as undone if it only began transfers that the undone repair
// finished. None of its changes remain, and it would block the next undo.
func (r *round) closeBegunTransfers() error {
	finished := map[string]bool{}
	for _, record := range r.undoes.Fixes {
		finished[record.Finding] = record.Kind == string(fix.KindTransfer) && record.Wrote()
	}
	isLeft := func(record *journal.Fix) bool {
		return record.Wrote() && (!finished[record.Finding] || record.Kind != string(fix.KindTransfer))
	}
	entries, _ := r.Own.Journal.Entries() // the next undo reports an entry that cannot be read
	for _, entry := range entries {
		isCutShort := entry.Status != journal.Done && entry.Status != journal.Undone && entry.Wrote()
		if isCutShort && entry.Time.Before(r.undoes.Time) && !slices.ContainsFunc(entry.Fixes, isLeft) {
			entry.Status = journal.Undone
			if err := r.Own.Journal.Save(entry); err != nil {
				return err
			}
		}
	}
	return nil
}

// inPushOrder groups the state edits by root, and puts first the roots that gain entries. An object is then
// added to its new state before it is removed from the old one, so an interruption never leaves it in neither.
func inPushOrder(jobs []*Job) [][]*task {
	pushes := lists.GroupBy(lists.Where(tasksOf(jobs), is[stateEdit]), targetOf)
	gains := func(edits []*task) bool {
		return slices.ContainsFunc(edits, func(k *task) bool { return is[receive](k) || is[reinstate](k) })
	}
	return append(lists.Where(pushes, gains), lists.Where(pushes, func(edits []*task) bool { return !gains(edits) })...)
}

// refuseIfOwnerless refuses an undo that removes entries from another root while the repaired root does not have
// them. That happens after a later repair has finished a transfer.
func (r *round) refuseIfOwnerless(jobs []*Job) error {
	leaving := lists.Where(tasksOf(jobs), func(k *task) bool {
		return is[forget](k) && k.In() != fix.OwnRoot && !slices.ContainsFunc(k.job.tasks, is[reinstate])
	})
	if len(leaving) == 0 {
		return nil
	}
	own := r.targets[0]
	state, err := own.editedState(lists.Where(own.tasksOf(jobs), is[stateEdit]))
	if err != nil {
		return err
	}
	held := lists.Set(lists.Map(state.Objects, (*tfstate.Object).Digest))
	for _, k := range leaving {
		for _, addr := range k.effect().objects {
			if object := k.target.state.Object(addr); object != nil && !held[object.Digest()] {
				return ErrWouldLose.About(addr.String(), "only the root %s has %s now; "+
					"first undo the later repair that removed the object from this root", k.In(), addr)
			}
		}
	}
	return nil
}

// refuseIfTwoOwners takes a step that no longer needs reversing, and the inverses of the later steps. It refuses to
// restore an entry that is no longer where a transfer put it. The object may have another address or another
// root by now, and the next apply here would destroy it.
func refuseIfTwoOwners(step *journal.Step, inverses []fix.Step) error {
	putsBack := slices.ContainsFunc(inverses, func(inverse fix.Step) bool {
		_, reinstates := inverse.(fix.Reinstate)
		return reinstates && inverse.In() == fix.OwnRoot
	})
	arrived := step.Inverse.Addresses
	if !putsBack || fix.Root(step.Root) == fix.OwnRoot || step.Inverse.Action != journal.Forget || len(arrived) == 0 {
		return nil
	}
	return ErrChanged.About(arrived[0].String(), "the root %s no longer has %s; if the object has moved again, "+
		"an undo would give it two owners, so first move it back to that root", step.Root, arrived[0])
}
