package executor_test

import (
	"errors"
	"testing"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/refusal"
)

func transferring(name string) []fix.Step {
	return steps(fix.Receive{Root: "b", Relocation: fix.Relocation{From: data(name), To: data(name)}}, forgetting(name))
}

func twoRoots(t *testing.T) (a, b *fakeRoot) {
	t.Helper()
	a, b = newFake(t, "db", "old"), newFake(t, "own")
	a.other = map[fix.Root]*fakeRoot{"b": b}
	return a, b
}

func TestAnObjectIsAlwaysInSomeState(t *testing.T) {
	a, b := twoRoots(t)
	a.fail = func(call string) error {
		if call == "push" {
			wantEqual(t, "b at the write of a", b.names(), "db own")
		}
		return nil
	}
	// The first job writes only to the root that the object leaves.
	preview := a.preview(steps(moving("old", "new")), transferring("db"))
	a.run(preview)
	wantOutcomes(t, preview, "done done")
	wantEqual(t, "a", a.names(), "new")
	wantEqual(t, "the writes", a.count("push")+b.count("push"), 2)
}

func TestATransferThatFailsLeavesOneOwner(t *testing.T) {
	for _, failing := range []string{"a", "b"} {
		a, b := twoRoots(t)
		map[string]*fakeRoot{"a": a, "b": b}[failing].fail = func(call string) error {
			return map[string]error{"push": errors.New("denied")}[call]
		}
		preview := a.preview(transferring("db"))
		a.run(preview)
		wantOutcomes(t, preview, "failed")
		wantEqual(t, "the states when "+failing+" fails", a.names()+", "+b.names(), "db old, own")
	}
}

func TestATransferIsRefusedWhereTheObjectWouldNotLast(t *testing.T) {
	for action, reason := range map[string]refusal.Reason{
		"create": executor.ErrIneffective, "replace": executor.ErrAddsDestroy, "delete": executor.ErrAddsDestroy,
	} {
		a, b := twoRoots(t)
		b.plans = func(world) actions { return actions{"terraform_data.db": action} }
		wantError(t, a.preview(transferring("db")).Jobs[0].Refusal, reason, "terraform_data.db")
	}
}

func TestAnUndoTakesNoObjectFromItsOnlyOwner(t *testing.T) {
	a, _ := twoRoots(t)
	a.run(a.preview(transferring("db")))
	// As if this repair had been killed after its first write, and another had finished it.
	entry := a.lastEntry()
	entry.Fixes[0].Steps[1].Status = journal.Pending
	a.must(a.journal.Save(entry))

	_, err := executor.PrepareUndo(t.Context(), a.env(), "")
	wantError(t, err, executor.ErrWouldLose, "terraform_data.db")
}

func TestAnUndoGivesNoObjectASecondOwner(t *testing.T) {
	a, b := twoRoots(t)
	a.run(a.preview(transferring("db")))
	b.run(b.preview(steps(moving("db", "orders"))))

	_, err := executor.PrepareUndo(t.Context(), a.env(), "")
	wantError(t, err, executor.ErrChanged, "terraform_data.db")

	b.undo()
	a.undo()
	wantEqual(t, "the states", a.names()+", "+b.names(), "db old, own")
}

// cutShort leaves db in both states, as a kill between the two writes does.
func cutShort(t *testing.T) (a, b *fakeRoot, finishing []fix.Step) {
	t.Helper()
	a, b = twoRoots(t)
	a.run(a.preview(steps(moving("old", "new"))))
	a.run(a.preview(transferring("db")[:1]))
	entry := a.lastEntry()
	entry.Status, entry.Fixes[0].Kind = journal.Started, string(fix.KindTransfer)
	a.must(a.journal.Save(entry))
	arrival := fix.Receive{Root: "b", Relocation: fix.Relocation{From: data("db"), To: data("db")}, Arrived: true}
	return a, b, steps(arrival, forgetting("db"))
}

func TestOneUndoReversesATransferThatTookTwoRuns(t *testing.T) {
	a, b, finishing := cutShort(t)
	preview := a.preview(finishing)
	preview.Jobs[0].Fix.Kind = fix.KindTransfer
	a.run(preview)
	wantEqual(t, "the states", a.names()+", "+b.names(), "new, db own")
	wantEqual(t, "the writes of b", b.count("push"), 1)

	b.run(b.preview(steps(moving("db", "orders"))))
	_, err := executor.PrepareUndo(t.Context(), a.env(), "")
	wantError(t, err, executor.ErrChanged, "terraform_data.db")
	b.undo()

	a.undo()
	wantEqual(t, "the states after one undo", a.names()+", "+b.names(), "db new, own")
	a.undo()
	wantEqual(t, "a after the undo of the repair before", a.names(), "db old")
}

func TestATransferIsNotFinishedOnceTheObjectHasLeft(t *testing.T) {
	a, b, finishing := cutShort(t)
	preview := a.preview(finishing)
	b.run(b.preview(steps(forgetting("db"))))
	a.run(preview)
	wantOutcomes(t, preview, "failed")
	wantEqual(t, "a", a.names(), "db new")
}

func TestAFinishThatFailsTakesNothingBack(t *testing.T) {
	a, b, finishing := cutShort(t)
	a.fail = func(call string) error { return map[string]error{"push": errors.New("denied")}[call] }
	a.run(a.preview(finishing))
	wantEqual(t, "the states", a.names()+", "+b.names(), "db new, db own")
}
