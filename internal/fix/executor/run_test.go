package executor_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfrepair/internal/disk"
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

var errInjected = errors.New("injected")

func failing(failed string) func(string) error {
	return func(call string) error { return map[string]error{failed: errInjected}[call] }
}

type unknownStep struct{ fix.Init }

func TestAMalformedFixIsRefusedAndTheOthersRun(t *testing.T) {
	update, adopt := applying("terraform_data.a", tfplan.Update), importing("terraform_data.n", "n")
	for name, malformed := range map[string][]fix.Step{
		"no steps":                   nil,
		"a nil step":                 {nil},
		"a step of an unknown type":  {unknownStep{}},
		"an import that is not last": {adopt, forgetting("a")},
		"two applies":                {update, update},
		"an apply after a push":      {forgetting("a"), update},
		"an apply with no targets":   {fix.Apply{}},
		"an apply with no actions":   {fix.Apply{Intents: []fix.Intent{{Address: data("a")}}}},
		"a refresh with no targets":  {fix.Refresh{}},
		"an import of nothing":       {fix.Import{}},
		"an edit with a nil change":  {fix.Edit{File: "main.tf", Changes: []hcledit.Change{nil}}},
		"a move to nowhere":          {fix.Move{From: data("a")}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFake(t, "a", "b")
			preview := f.preview(malformed, steps(forgetting("b")))
			f.run(preview)
			wantOutcomes(t, preview, "refused done")
			wantEqual(t, "malformed", errors.Is(preview.Jobs[0].Refusal, fix.ErrMalformed), true)
		})
	}
}

func TestAnEditThatDoesNotFitCostsTheOthersNothing(t *testing.T) {
	f := newFake(t, "a", "b", "c")
	elsewhere := forgetting("c")
	elsewhere.Root = "unknown"
	preview := f.preview(
		steps(moving("a", "x")), steps(forgetting("c"), moving("b", "x")),
		steps(fix.Untaint{Address: data("c")}), steps(elsewhere),
	)
	f.run(preview)
	wantOutcomes(t, preview, "done refused refused refused")
	for i, want := range []error{nil, tfstate.ErrTaken, tfstate.ErrNotTainted, executor.ErrUnknownRoot} {
		wantEqual(t, fmt.Sprint("the refusal of job ", i), errors.Is(preview.Jobs[i].Refusal, want), true)
	}
	wantEqual(t, "the state", f.names(), "b c x")
	wantEqual(t, "its serial", f.state.Serial, 8)
}

func TestAnEntryIsNotEditedAfterAnApplyOfTheSameRoundHasChangedIt(t *testing.T) {
	f := newFake(t, "a")
	f.plans = func(world) actions { return actions{"terraform_data.a": "update"} }
	preview := f.preview(steps(forgetting("a")), steps(applying("terraform_data.a", tfplan.Update)))
	wantError(t, preview.Jobs[0].Refusal, executor.ErrOverlaps, "terraform_data.a")
}

func TestAnApplyRunsItsPreviewedPlanBeforeTheRoundChangesAnything(t *testing.T) {
	f := newFake(t, "a", "b")
	f.plans = func(world) actions { return actions{"terraform_data.a": "update"} }
	preview := f.preview(steps(setting("b", "input", "x"), moving("b", "c")),
		steps(applying("terraform_data.a", tfplan.Update)))
	f.calls = nil
	f.run(preview)
	wantOutcomes(t, preview, "done done")
	wantEqual(t, "the calls", strings.Join(f.calls, " "), "probe pull apply pull probe pull push pull")
}

func TestNothingIsWrittenWhileSomeoneElseMayBeAtWork(t *testing.T) {
	for name, test := range map[string]struct {
		meddle func(*fakeRoot)
		want   error
	}{
		"the lock is held":         {func(f *fakeRoot) { f.fail = failing("probe") }, errInjected},
		"the state cannot be read": {func(f *fakeRoot) { f.fail = failing("pull") }, errInjected},
		"the state was written":    {func(f *fakeRoot) { f.state = stateOf(f.t, 8, "a") }, executor.ErrStateChanged},
		"it was edited by hand": {
			func(f *fakeRoot) { f.state = stateOf(f.t, 7, "a", "b") }, executor.ErrStateChanged,
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFake(t, "a")
			config, preview := f.config(), f.preview(steps(setting("a", "input", "x"), forgetting("a")))
			test.meddle(f)
			f.run(preview)
			if job := preview.Jobs[0]; !errors.Is(job.Err, test.want) || job.Wrote() ||
				f.count("push") > 0 || f.config() != config {
				t.Errorf("the job ended with %v after %q", job.Err, f.calls)
			}
		})
	}
}

func TestOnlyTheJobThatItsRuleNoLongerOffersIsStopped(t *testing.T) {
	f := newFake(t, "a", "b")
	env, jobs := f.env(), jobsOf(steps(forgetting("a")), steps(forgetting("b")))
	env.Recheck = func(context.Context, []*executor.Job) map[*executor.Job]error {
		return map[*executor.Job]error{jobs[0]: errInjected}
	}
	preview, err := executor.Prepare(t.Context(), env, jobs)
	f.must(err)
	f.run(preview)
	wantOutcomes(t, preview, "failed done")
	wantEqual(t, "the state", f.names(), "a")
}

func TestAnUnlockNeedsNoLock(t *testing.T) {
	f := newFake(t)
	f.fail = failing("probe")
	preview := f.preview(steps(fix.Unlock{ID: "held"}))
	f.run(preview)
	wantOutcomes(t, preview, "done")
	wantEqual(t, "the lock", preview.LockID, "held")
}

func TestAWriterWhoSlipsInBeforeThePushLosesNothing(t *testing.T) {
	f := newFake(t, "a", "b", "c")
	preview := f.preview(steps(moving("a", "x")), steps(moving("b", "y")), steps(moving("c", "z")))
	f.fail = func(call string) error {
		if call == "push" {
			f.state = stateOf(t, 8, "a", "b", "c", "theirs")
		}
		return nil
	}
	f.run(preview)
	wantOutcomes(t, preview, "failed failed failed")
	wantEqual(t, "the state", f.names(), "a b c theirs")
}

func TestAnImportIsNotCopiedOnTopOfAnotherWritersState(t *testing.T) {
	for writes, want := range map[bool]string{false: "a b", true: "a theirs"} {
		f := newFake(t, "a")
		f.plans = func(world) actions { return actions{"terraform_data.b": "update"} } // so no plan only imports
		preview := f.preview(steps(importing("terraform_data.b", "id")))
		f.fail = func(call string) error {
			if writes && call == "plan" {
				f.state = stateOf(t, 8, "a", "theirs")
			}
			return nil
		}
		f.run(preview)
		wantEqual(t, "the state", f.names(), want)
		wantEqual(t, "whether the job failed", preview.Jobs[0].Err != nil, writes)
	}
}

func TestAPushThatTheBackendDoesNotKeepFails(t *testing.T) {
	f := newFake(t, "a")
	f.forgetful = true
	preview := f.preview(steps(forgetting("a")))
	f.run(preview)
	wantError(t, preview.Jobs[0].Err, executor.ErrNotStored, "")
	wantEqual(t, "whether it wrote", preview.Jobs[0].Wrote(), false)
}

func TestTheBackupAndTheIntentPrecedeThePush(t *testing.T) {
	f := newFake(t, "a")
	preview := f.preview(steps(forgetting("a")))
	var status journal.Status
	var backup []byte
	f.fail = func(call string) error {
		if call == "push" {
			entry := f.lastEntry()
			status = entry.Fixes[0].Steps[0].Status
			backup, _ = os.ReadFile(f.journal.Path(entry, entry.Backup))
		}
		return nil
	}
	before := string(f.state.Raw)
	f.run(preview)
	wantEqual(t, "the step's status at the push", status, journal.Started)
	wantEqual(t, "the backup at the push", string(backup), before)
}

func TestTheEnginesBackupIsKeptOnlyByARepairThatReplacesIt(t *testing.T) {
	f := newFake(t, "a", "b")
	f.must(os.WriteFile(filepath.Join(f.dir, "terraform.tfstate.backup"), f.state.Raw, 0o600))
	kept := func(step fix.Step) bool {
		f.run(f.preview(steps(step)))
		return disk.Exists(f.journal.Path(f.lastEntry(), journal.EngineBackup))
	}
	wantEqual(t, "kept by an edit", kept(setting("b", "input", "v")), false)
	wantEqual(t, "kept by a push", kept(forgetting("a")), true)
}

func TestAFailedFixLeavesTheFileThatItSharesWithOthers(t *testing.T) {
	f := newFake(t, "a", "b")
	original := f.config()
	f.fail = failing("push")
	preview := f.preview(steps(setting("a", "input", "doomed"), forgetting("a")), steps(setting("b", "input", "kept")))
	f.run(preview)
	wantOutcomes(t, preview, "failed done")
	if config := f.config(); strings.Contains(config, "doomed") ||
		!strings.Contains(config, "kept") || preview.Jobs[0].Wrote() {
		t.Errorf("the file is\n%s", config)
	}
	f.undo()
	wantEqual(t, "the file after the undo", f.config(), original)
}

func TestAnApplyThatMayHaveTakenEffectKeepsItsEdit(t *testing.T) {
	f := newFake(t, "a")
	f.plans = func(world) actions { return actions{"terraform_data.a": "update"} }
	f.fail = failing("apply")
	preview := f.preview(steps(setting("a", "input", "x"), applying("terraform_data.a", tfplan.Update)))
	f.run(preview)
	wantOutcomes(t, preview, "failed")
	wantEqual(t, "the edit's presence", strings.Contains(f.config(), "input"), true)
	wantEqual(t, "the apply's status", f.lastEntry().Fixes[0].Steps[1].Status, journal.Started)
}

func TestAfterACancellationNoFurtherStepStarts(t *testing.T) {
	f := newFake(t, "a")
	preview := f.preview(steps(forgetting("a"), importing("terraform_data.a", "a")))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	f.fail = func(call string) error {
		if call == "push" {
			cancel()
		}
		return nil
	}
	if err := preview.Run(ctx); !errors.Is(err, context.Canceled) || f.count("apply") > 0 {
		t.Errorf("the run ended with %v after %q", err, f.calls)
	}
	wantError(t, preview.Jobs[0].Err, executor.ErrInterrupted, "")
	wantEqual(t, "the journal's status", f.lastEntry().Status, journal.Interrupted)
	f.undo()
	wantEqual(t, "the state after the undo", f.names(), "a")
}

func TestTheDigestCoversEachRootsState(t *testing.T) {
	f, network := newFake(t, "a"), newFake(t, "b")
	f.other = map[fix.Root]*fakeRoot{"network": network}
	there := forgetting("b")
	there.Root = "network"
	first := f.preview(steps(there)).Digest
	wantEqual(t, "the digest of the same round", f.preview(steps(there)).Digest, first)
	network.state = stateOf(t, 8, "b")
	wantEqual(t, "whether it survives a write", f.preview(steps(there)).Digest == first, false)
}

func TestAJobIsProvedAgainWhenOneThatItRestsOnIsStopped(t *testing.T) {
	f := newFake(t, "parent", "child")
	f.plans = func(w world) actions {
		alone := w.has("terraform_data.new_child") && !w.has("terraform_data.new_parent")
		return map[bool]actions{true: {"terraform_data.new_child": "replace"}}[alone]
	}
	env, jobs := f.env(), jobsOf(steps(moving("parent", "new_parent")), steps(moving("child", "new_child")))
	env.Recheck = func(context.Context, []*executor.Job) map[*executor.Job]error {
		return map[*executor.Job]error{jobs[0]: errInjected}
	}
	preview, err := executor.Prepare(t.Context(), env, jobs)
	f.must(err)
	f.run(preview)
	wantError(t, jobs[1].Err, executor.ErrAddsDestroy, "terraform_data.new_child")
	wantEqual(t, "pushes", f.count("push"), 0)
}

func TestNoEntryIsEditedTwiceInARound(t *testing.T) {
	f := newFake(t, "a", "b")
	preview := f.preview(steps(forgetting("a")), steps(moving("b", "a")))
	wantError(t, preview.Jobs[1].Refusal, executor.ErrOverlaps, "terraform_data.a")
	f.run(preview)
	f.undo()
	wantEqual(t, "the state after the undo", f.names(), "a b")
}

func TestACommandKeepsItsPlaceBeforeAnEdit(t *testing.T) {
	f := newFake(t, "a", "b")
	f.fail = failing("init")
	preview := f.preview(steps(forgetting("a")), steps(fix.Init{}, forgetting("b")))
	f.run(preview)
	wantOutcomes(t, preview, "done failed")
	wantEqual(t, "the state", f.names(), "b")
	wantEqual(t, "pushes", f.count("push"), 1)
}

func TestAJobThatHasFailedStillWarnsOfADestroy(t *testing.T) {
	f := newFake(t, "a", "victim")
	f.plans = func(world) actions { return actions{"terraform_data.a": "update"} }
	f.fail = failing("apply")
	preview := f.preview(steps(setting("a", "input", "x"), applying("terraform_data.a", tfplan.Update)))
	f.must(preview.Run(t.Context()))
	f.plans = func(world) actions { return actions{"terraform_data.victim": "delete"} }
	f.must(preview.Verify(t.Context(), f.plan(terraform.PlanRequest{}, nil)))
	if err := preview.Jobs[0].Err; !errors.Is(err, errInjected) || !errors.Is(err, executor.ErrAddsDestroy) {
		t.Errorf("the job ended with %v", err)
	}
}

func TestMovesWhosePushOutlivedTfrepairAreUndone(t *testing.T) {
	f := newFake(t, "a", "b")
	preview := f.preview(steps(moving("a", "x")), steps(moving("b", "y")))
	preview.Jobs[1].Fix.Kind = preview.Jobs[0].Fix.Kind
	var atTheKill *journal.Entry
	f.fail = func(call string) error {
		if call == "push" && atTheKill == nil {
			atTheKill = f.lastEntry()
		}
		return nil
	}
	f.run(preview)
	f.must(f.journal.Save(atTheKill))
	f.undo()
	wantEqual(t, "the state", f.names(), "a b")
}

// cancelling is an edit that interrupts the round once two jobs have previewed it, so in their proof.
type cancelling struct {
	made   *int
	cancel func()
}

func (c cancelling) String() string { return "cancel" }

func (c cancelling) Apply(source []byte) ([]byte, error) {
	*c.made++
	if *c.made > 2 {
		c.cancel()
	}
	return source, nil
}

func TestAPreviewMakesNoFurtherEditAfterACancellation(t *testing.T) {
	f := newFake(t, "a")
	ctx, cancel := context.WithCancel(t.Context())
	var made int
	edit := steps(fix.Edit{File: "main.tf", Changes: []hcledit.Change{cancelling{&made, cancel}}})
	if _, err := executor.Prepare(ctx, f.env(), jobsOf(edit, edit)); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	wantEqual(t, "edits made", made, 3)
}
