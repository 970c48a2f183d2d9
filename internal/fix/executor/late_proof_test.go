package executor_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/terraform"
)

func TestAStateThatNoPlanCanBeShownIsProvedAfterItsWrite(t *testing.T) {
	f := newFake(t, "a", "b")
	f.hidesState = true
	preview := f.preview(steps(forgetting("a")))
	wantEqual(t, "the risk", preview.Jobs[0].Risk, fix.Review)
	wantEqual(t, "pushes in the preview", f.count("push"), 0)
	f.run(preview)
	wantOutcomes(t, preview, "done")
	guarded := slices.DeleteFunc(f.calls, func(call string) bool { return call == "pull" || call == "probe" })
	wantEqual(t, "the calls", strings.Join(guarded, ", "), "push, keep runs out, plan, release")
}

func TestALateProofThatFailsTakesBackTheWholeRound(t *testing.T) {
	for _, failing := range []string{"the plan's content", "plan", "keep runs out"} {
		t.Run(failing, func(t *testing.T) {
			f := newFake(t, "a", "b", "c")
			f.hidesState = true
			f.plans = func(w world) actions {
				if w.has("terraform_data.a") || failing != "the plan's content" {
					return nil
				}
				return actions{"terraform_data.b": "replace"}
			}
			config := f.config()
			preview := f.preview(steps(forgetting("a")), steps(setting("c", "input", "v")))
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			f.fail = func(call string) error {
				if call == failing {
					interrupt()
					return ctx.Err()
				}
				return nil
			}
			_ = preview.Run(ctx) // the jobs tell
			for _, job := range preview.Jobs {
				stopped := errors.Is(job.Err, executor.ErrAddsDestroy) || errors.Is(job.Err, executor.ErrInterrupted)
				if job.Wrote() || !stopped {
					t.Errorf("%s ended with %v", job.Finding, job.Err)
				}
			}
			wantEqual(t, "the state", f.names(), "a b c")
			wantEqual(t, "the file", f.config(), config)
		})
	}
}

func TestAStateWriteWarnsOfTheRepositorysFiles(t *testing.T) {
	f := newFake(t, "a", "b")
	for _, vcs := range []string{"", "https://tfe.test/runs"} {
		env := f.env()
		env.Own.Snapshot.Remote = &terraform.Remote{RunsEndpoint: vcs}
		jobs := jobsOf(steps(forgetting("a")), steps(setting("b", "input", "v")))
		preview, err := executor.Prepare(t.Context(), env, jobs)
		f.must(err)
		wantEqual(t, "a warning after the write", preview.Jobs[0].Fix.Afterwards != "", vcs != "")
		wantEqual(t, "the warning after the edit", preview.Jobs[1].Fix.Afterwards, "")
	}
}
