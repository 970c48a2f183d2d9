package ui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/fix/executor"
	"tfrepair/internal/progress"
	"tfrepair/internal/repair"
)

func TestRepairAndUndo(t *testing.T) {
	writing := newGate()
	s := &fakeSession{findings: sample(), onRun: func(context.Context, *executor.Job) error {
		writing.hold()
		return nil
	}}
	d := diagnose(t, s)
	d.press("h")
	d.want("No repair has been made")
	d.press("esc", "enter")
	d.strike("y")
	d.reach(writing)
	d.golden("running")
	writing.open()
	d.settle()
	d.golden("repaired")

	d.press("enter")
	wantEqual(t, "finding under the cursor", tokenID, d.root.page.current().ID())
	d.press("h")
	d.golden("history")
	d.press("u")
	d.golden("preview-undo")
	d.press("y")
	d.want("Undone", "2 errors and 3 warnings")
	d.press("enter")
	d.want("Findings")
	wantEqual(t, "summary", `tfrepair made 2 changes in envs/prod:
  ✓ fixed vault-mount-orphaned:vault_jwt_auth_backend.backend
    Write the config and import it
  ✓ undid the fix for vault-mount-orphaned:vault_jwt_auth_backend.backend
2 errors and 3 warnings left.
`, d.summary())
}

func TestFailureShowsItsCauseAndTheAppCarriesOn(t *testing.T) {
	s := &fakeSession{findings: sample(), onRun: func(_ context.Context, job *executor.Job) error {
		if job.Finding == mountID {
			return errors.New("Vault refused the config: error checking jwks URL")
		}
		return nil
	}}
	d := diagnose(t, s)
	d.press("a", "y")
	d.golden("failed")
	d.press("enter")
	d.want("The fix failed: Vault refused")
	s.onRun = nil
	d.press("enter", "y")
	d.want("Repaired", "3 fixed")
}

func TestRefusedUndoSaysWhy(t *testing.T) {
	s := &fakeSession{findings: sample(), undoErr: errors.New("the mount has changed since")}
	d := diagnose(t, s)
	d.press("enter", "y", "u", "y")
	d.want("The mount has changed since")
	wantEqual(t, "undos", 0, s.called("undo"))
}

func TestAWriteCannotBeLeft(t *testing.T) {
	writing := newGate()
	var stopped error
	d := diagnose(t, &fakeSession{findings: sample(), onRun: func(ctx context.Context, _ *executor.Job) error {
		writing.hold()
		stopped = ctx.Err()
		return nil
	}})
	d.press("enter")
	d.strike("y")
	d.reach(writing)
	d.strike("esc", "enter", "?", "q", "esc", "q")
	d.want("Repairing", "stop it with ctrl+c")
	writing.open()
	d.settle()
	if stopped != nil || d.quitting {
		t.Errorf("the write was disturbed: %v, quitting %t", stopped, d.quitting)
	}
}

func TestOutputIsFollowedAndBounded(t *testing.T) {
	writing := newGate()
	d := diagnose(t, &fakeSession{findings: sample(), onRun: func(ctx context.Context, _ *executor.Job) error {
		for i := range 2 * maxOutput {
			progress.Say(ctx, progress.Output, fmt.Sprintf("line %d.", i))
		}
		writing.hold()
		return nil
	}})
	defer writing.open()
	d.press("enter")
	d.strike("y")
	d.reach(writing)
	d.want("line 999.")
	d.strike("g")
	d.want("501 earlier lines", "line 500.")
	d.strike("G")
	d.want("line 999.")
}

func TestSummaryStaysShort(t *testing.T) {
	d := diagnose(t, &fakeSession{findings: many(200)})
	wantEqual(t, "summary", "tfrepair changed nothing.\n200 warnings left.\n", d.summary())
	d.press("a", "y")
	summary := d.summary()
	if strings.Count(summary, "\n") > 5 || !strings.Contains(summary, "fixed 200 findings of drift") ||
		strings.Count(summary, "To reverse it: tfrepair undo r1") != 1 {
		t.Errorf("the summary is\n%s", summary)
	}
}

func TestAFixThatHasFailedIsMarkedAndLeftOutOfAllSafe(t *testing.T) {
	findings := sample()
	for i := range findings {
		for j := range findings[i].Offers {
			findings[i].Offers[j].Failed = true
		}
	}
	d := diagnose(t, &fakeSession{findings: findings})
	d.want("failed")
	if slices.ContainsFunc(findings, func(f repair.Finding) bool { return recommendsSafe(&f) }) {
		t.Error("a failed fix counts as safe")
	}
}
