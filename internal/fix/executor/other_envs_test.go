package executor_test

import (
	"context"
	"strings"
	"testing"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/terraform/tfplan"
)

// withOtherEnv makes prod use the root's main.tf too, and returns the plans of prod.
func withOtherEnv(f *fakeRoot, plans func(world) actions) executor.Env {
	prod := newFake(f.t, "a", "b")
	prod.dir, prod.workspace, prod.plans = f.dir, "prod", plans
	env := f.env()
	env.ServedBy = func(context.Context, string) []fix.Environment {
		return []fix.Environment{{Name: "the root prod", Root: "prod"}, {Name: "workspace dev"}}
	}
	env.Neighbour = func(context.Context, fix.Root) (executor.Root, error) { return prod.root(), nil }
	return env
}

func TestOnlyTheEditThatGivesAnotherEnvironmentWorkIsRefused(t *testing.T) {
	for _, action := range []string{"replace", "delete", "error"} {
		f := newFake(t, "a", "b")
		env := withOtherEnv(f, func(w world) actions {
			if strings.Contains(w.config, "harmful") {
				return actions{"terraform_data.b": action}
			}
			return nil
		})
		preview, err := executor.Prepare(t.Context(), env,
			jobsOf(steps(setting("a", "input", "harmless")), steps(setting("b", "input", "harmful"))))
		f.must(err)
		f.run(preview)
		wantOutcomes(t, preview, "done refused")
		for _, name := range []string{"the root prod", "workspace dev"} {
			wantEqual(t, name+" is named", strings.Contains(strings.Join(preview.Jobs[0].Notes, " "), name), true)
		}
	}
}

func TestWorkThatAnotherEnvironmentGainsAfterTheWriteFailsTheRepair(t *testing.T) {
	f := newFake(t, "a", "b")
	env := withOtherEnv(f, func(world) actions {
		if strings.Contains(f.config(), "written") {
			return actions{"terraform_data.b": "replace"}
		}
		return nil
	})
	preview, err := executor.Prepare(t.Context(), env, jobsOf(steps(setting("a", "input", "written"))))
	f.must(err)
	f.run(preview)
	wantError(t, preview.Jobs[0].Err, executor.ErrReachesOthers, "terraform_data.b")
}

func TestAReplacementThatAFixCancelsIsShown(t *testing.T) {
	f := newFake(t, "a", "b")
	f.plans = func(w world) actions {
		if w.has("terraform_data.a") {
			return actions{"terraform_data.b": "replace"}
		}
		return nil
	}
	notes := strings.Join(f.preview(steps(forgetting("a"))).Jobs[0].Notes, " ")
	wantEqual(t, "the cancelled replacement is named", strings.Contains(notes, "terraform_data.b"), true)
}

func TestAnApplyThatCancelsATriggeredReplacementUnshownFails(t *testing.T) {
	f := newFake(t, "a", "b")
	f.plans = func(world) actions {
		if f.count("apply") > 0 {
			return nil
		}
		return actions{"terraform_data.a": "update", "terraform_data.b": "replace"}
	}
	env := f.env()
	env.Own.Snapshot.Plan.Change(data("b")).Reason = "replace_by_triggers"
	preview, err := executor.Prepare(t.Context(), env, jobsOf(steps(applying("terraform_data.a", tfplan.Update))))
	f.must(err)
	f.run(preview)
	wantError(t, preview.Jobs[0].Err, executor.ErrCancelsReplace, "terraform_data.b")
}
