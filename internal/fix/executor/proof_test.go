package executor_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfstate"
)

func TestFixesOfEveryKindShareOnePlanAndOnePush(t *testing.T) {
	f := newFake(t, "a", "b", "c", "d")
	preview := f.preview(
		steps(moving("a", "x")), steps(setting("d", "input", "v")), steps(forgetting("b")),
		steps(importing("terraform_data.e", "e")), steps(moving("c", "y")),
	)
	wantEqual(t, "plans in the preview", f.count("plan"), 1)
	f.run(preview)
	wantOutcomes(t, preview, "done done done done done")
	wantEqual(t, "pushes", f.count("push"), 1)
	wantEqual(t, "the state", f.names(), "d e x y")
}

func TestTheFixesOfAKindAreUndoneTogetherAndSoAreThoseThatEditFiles(t *testing.T) {
	f := newFake(t, "a", "b", "c", "d")
	jobs := jobsOf(
		steps(setting("d", "input", "v")), steps(forgetting("b")), steps(moving("a", "x")),
		steps(setting("d", "triggers_replace", "v")), steps(moving("c", "y")),
	)
	jobs[2].Fix.Kind, jobs[4].Fix.Kind = fix.KindMove, fix.KindMove
	preview, err := executor.Prepare(t.Context(), f.env(), jobs)
	f.must(err)
	f.run(preview)
	wantOutcomes(t, preview, "done done done done done")

	f.calls = nil
	f.undo()
	wantEqual(t, "pushes in the first undo", f.count("push"), 1)
	wantEqual(t, "the state after it", f.names(), "a c d")
	f.undo()
	wantEqual(t, "the state after the second", f.names(), "a b c d")
	wantEqual(t, "edits before the third", strings.Count(f.config(), `"v"`), 2)
	f.undo()
	wantEqual(t, "edits after it", strings.Count(f.config(), `"v"`), 0)
}

// Any set of fixes may be harmful only together, at any position in the round.
func TestExactlyTheFixesBehindADestroyAreRefused(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	names := strings.Fields("a b c d e f g h")
	for range 40 {
		f := newFake(t, append(slices.Clone(names), "victim")...)
		causes := lists.Set(random.Perm(len(names))[:1+random.IntN(3)])
		var fixes [][]fix.Step
		var want []string
		for i, name := range names {
			step := []fix.Step{forgetting(name), setting(name, "input", "set-"+name)}[random.IntN(2)]
			fixes, want = append(fixes, steps(step)),
				append(want, map[bool]string{true: "refused", false: "done"}[causes[i]])
		}
		f.plans = func(w world) actions {
			for i := range causes {
				if w.has("terraform_data."+names[i]) && !strings.Contains(w.config, "set-"+names[i]) {
					return nil
				}
			}
			return actions{"terraform_data.victim": "replace"}
		}
		preview := f.preview(fixes...)
		f.run(preview)
		wantOutcomes(t, preview, strings.Join(want, " "))
		for i := range causes {
			wantError(t, preview.Jobs[i].Refusal, executor.ErrAddsDestroy, "terraform_data.victim")
		}
	}
}

func TestAFixThatBreaksThePlanIsRefusedAlone(t *testing.T) {
	f := newFake(t, "a", "b", "c")
	f.plans = func(w world) actions {
		return map[bool]actions{false: {"terraform_data.c": "error"}}[w.has("terraform_data.b")]
	}
	preview := f.preview(steps(forgetting("a")), steps(forgetting("b")))
	f.run(preview)
	wantOutcomes(t, preview, "done refused")
	wantError(t, preview.Jobs[1].Refusal, executor.ErrBreaksPlan, "")
}

func TestADestroyThatIsPendingOrDeclaredRefusesNothing(t *testing.T) {
	f := newFake(t, "pending", "a")
	f.plans = func(w world) actions {
		planned := actions{"terraform_data.pending": "delete"}
		if strings.Contains(w.config, "triggers_replace") {
			planned["terraform_data.a"] = "replace"
		}
		return planned
	}
	edit := setting("a", "triggers_replace", "x")
	edit.Replaces = all("terraform_data.a")
	preview := f.preview(steps(edit))
	f.run(preview)
	wantOutcomes(t, preview, "done")
	shown := preview.Jobs[0].NextPlanChanges
	if len(shown) != 1 || shown[0].Subject != "terraform_data.a" || shown[0].Action != "replace" {
		t.Errorf("the preview shows %+v", shown)
	}
}

func TestADestroyThatAFailingPlanHidNeedsReview(t *testing.T) {
	f := newFake(t, "broken", "hidden")
	f.plans = func(w world) actions {
		if w.has("terraform_data.broken") {
			return actions{"terraform_data.broken": "error", "terraform_data.hidden": "error"}
		}
		return actions{"terraform_data.hidden": "replace"}
	}
	for limit, want := range map[fix.Risk]error{fix.Safe: executor.RiskError{Risk: fix.Review}, fix.Review: nil} {
		jobs := jobsOf(steps(forgetting("broken")))
		jobs[0].Limit = limit
		_, err := executor.Prepare(t.Context(), f.env(), jobs)
		if err != nil || !errors.Is(jobs[0].Refusal, want) {
			t.Errorf("up to %s: %v, %v", limit, err, jobs[0].Refusal)
		}
	}
}

func TestADestroyAfterTheWriteFailsTheRepairWhichCanBeUndone(t *testing.T) {
	f := newFake(t, "a", "victim")
	preview := f.preview(steps(forgetting("a")))
	f.plans = func(w world) actions {
		return map[bool]actions{false: {"terraform_data.victim": "delete"}}[w.has("terraform_data.a")]
	}
	f.run(preview)
	wantError(t, preview.Jobs[0].Err, executor.ErrAddsDestroy, "terraform_data.victim")
	wantEqual(t, "the journal's status", f.lastEntry().Status, journal.Failed)
	wantEqual(t, "undo commands", len(preview.Jobs[0].Undo), 1)
	f.undo()
	wantEqual(t, "the state after the undo", f.names(), "a victim")
}

func TestAnObjectThatWasToBeSavedAndIsStillDestroyedFailsItsFix(t *testing.T) {
	f := newFake(t, "a", "b")
	doomed := actions{"terraform_data.a": "replace"}
	f.plans = func(w world) actions { return map[bool]actions{false: doomed}[strings.Contains(w.config, "input")] }
	edit := setting("a", "input", "x")
	edit.Protects = all("terraform_data.a")
	preview := f.preview(steps(edit), steps(forgetting("b")))
	f.plans = func(world) actions { return doomed }
	f.run(preview)
	wantOutcomes(t, preview, "failed done")
}

func TestEachRootIsProvedBackedUpAndUndone(t *testing.T) {
	f, network := newFake(t, "a"), newFake(t, "b", "victim")
	f.other = map[fix.Root]*fakeRoot{"network": network}
	there := forgetting("b")
	there.Root = "network"
	both := steps(there, forgetting("a"))

	network.plans = func(w world) actions {
		return map[bool]actions{false: {"terraform_data.victim": "replace"}}[w.has("terraform_data.b")]
	}
	wantError(t, f.preview(both).Jobs[0].Refusal, executor.ErrAddsDestroy, "terraform_data.victim")

	network.plans = func(world) actions { return nil }
	preview := f.preview(both)
	f.run(preview)
	wantOutcomes(t, preview, "done")
	wantEqual(t, "the states", f.names()+"|"+network.names(), "|victim")
	entry := f.lastEntry()
	wantEqual(t, "the format", entry.FormatVersion, 2)
	for root, name := range map[string]string{"": "a", "network": "b"} {
		backup, err := tfstate.ReadFile(f.journal.Path(entry, entry.BackupOf(root)))
		f.must(err)
		wantEqual(t, name+" in its backup", backup.Object(data(name)) != nil, true)
	}

	f.other["network"] = newFake(t, "victim")
	_, err := executor.PrepareUndo(t.Context(), f.env(), "")
	wantError(t, err, executor.ErrUnknownRoot, "network")
	f.other["network"] = network
	f.undo()
	wantEqual(t, "the states after the undo", f.names()+"|"+network.names(), "a|b victim")
}

func TestAFailedPushInOneRootPutsTheOtherBack(t *testing.T) {
	f, network := newFake(t, "a"), newFake(t, "b")
	f.other = map[fix.Root]*fakeRoot{"network": network}
	f.fail = failing("push")
	there := moving("b", "c")
	there.Root = "network"
	preview := f.preview(steps(there, forgetting("a")))
	f.run(preview)
	wantOutcomes(t, preview, "failed")
	wantEqual(t, "pushes to the other root", network.count("push"), 2)
	wantEqual(t, "the states", f.names()+"|"+network.names(), "a|b")
}
