package executor_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfplan"
)

// undos returns a job that creates each object again.
func undos(names ...string) []*executor.Job {
	var jobs []*executor.Job
	for _, name := range names {
		jobs = append(jobs, &executor.Job{Finding: name, Limit: fix.Review, Fix: fix.Fix{
			Kind: fix.KindApply, Risk: fix.Review, Settles: fix.Diff{Address: data(name)},
			Steps: steps(applying(data(name).String(), tfplan.Create)),
		}})
	}
	return jobs
}

// missing makes the objects absent until an apply has run, and those that return absent permanently.
func missing(f *fakeRoot, returns string, names ...string) {
	f.plans = func(world) actions {
		planned := actions{}
		for _, name := range names {
			if f.count("apply") == 0 || name == returns {
				planned[data(name).String()] = "create"
			}
		}
		return planned
	}
}

func TestAppliesShareAPlanAndEachShowsItsOwnChange(t *testing.T) {
	f := newFake(t, "a", "b", "c")
	missing(f, "b", "a", "b", "c")
	preview, err := executor.Prepare(t.Context(), f.env(), undos("a", "b", "c"))
	f.must(err)
	for _, job := range preview.Jobs {
		wantEqual(t, "the changes", fmt.Sprint(len(job.Changes), job.Changes[0].Subject),
			"1terraform_data."+job.Finding)
	}
	f.run(preview)
	wantEqual(t, "the plans and applies", [2]int{f.count("plan"), f.count("apply")}, [2]int{1, 1})
	wantOutcomes(t, preview, "done failed done")
	wantError(t, preview.Jobs[1].Err, executor.ErrDiffReturns, "terraform_data.b")
}

func TestTheSharedPlanIsNotAppliedOnceAJobHasDroppedOut(t *testing.T) {
	f := newFake(t, "a", "b", "c")
	missing(f, "b", "a", "b", "c")
	env := f.env()
	env.Recheck = func(_ context.Context, jobs []*executor.Job) map[*executor.Job]error {
		if len(jobs) == 3 {
			return map[*executor.Job]error{jobs[1]: executor.ErrChanged}
		}
		return nil
	}
	preview, err := executor.Prepare(t.Context(), env, undos("a", "b", "c"))
	f.must(err)
	f.run(preview)
	wantOutcomes(t, preview, "done failed done")
	wantEqual(t, "the plans", f.count("plan"), 2)
}

// updates returns a job that updates each object, and makes the plan want that until an apply has run.
func updates(f *fakeRoot, more func(world) actions, names ...string) []*executor.Job {
	jobs := undos(names...)
	for _, job := range jobs {
		job.Fix.Steps = steps(applying(data(job.Finding).String(), tfplan.Update))
	}
	f.plans = func(w world) actions {
		planned := actions{}
		if f.count("apply") == 0 {
			for _, name := range names {
				planned[data(name).String()] = "update"
			}
			maps.Copy(planned, more(w))
		}
		return planned
	}
	return jobs
}

func noMore(world) actions { return nil }

func TestDestructiveUndosAndThoseWithAnEditShareThePlan(t *testing.T) {
	for _, n := range []int{3, 30} {
		names := make([]string, n)
		for i := range names {
			names[i] = fmt.Sprint("r", i)
		}
		f := newFake(t, names...)
		jobs := updates(f, noMore, names...)
		for i, job := range jobs {
			switch i % 3 {
			case 0:
				job.Fix.Steps = append(keeping(job.Finding), job.Fix.Steps...)
			case 1:
				job.Fix.Risk, job.Limit = fix.Destructive, fix.Destructive
			}
		}
		preview, err := executor.Prepare(t.Context(), f.env(), jobs)
		f.must(err)
		f.run(preview)
		wantOutcomes(t, preview, strings.TrimSpace(strings.Repeat("done ", n)))
		wantEqual(t, "the calls", strings.Join(f.calls, " "), "plan plan probe pull plan apply pull")
		wantEqual(t, "the edits", strings.Count(f.config(), "input = 1"), n/3)
		wantEqual(t, "the commands of an edit and its apply", len(jobs[0].Commands), 2)
	}
}

func TestARefusedJobLeavesItsTriggerToAnotherThatFiresIt(t *testing.T) {
	f := newFake(t, "a", "b", "c")
	f.state = stateOf(t, 7, "a", "b", "c", "hook")
	f.must(os.WriteFile(filepath.Join(f.dir, "more.tf"), []byte(`resource "terraform_data" "hook" {
  lifecycle { replace_triggered_by = [terraform_data.a, terraform_data.b] }
}
`), 0o600))
	jobs := updates(f, func(world) actions {
		return actions{"terraform_data.hook": "replace replace_by_triggers"}
	}, "a", "b", "c")
	// The proof refuses the first job, which has been given the replacement by then.
	edit := keeping("a")[0].(fix.Edit)
	edit.Protects = all("terraform_data.hook")
	jobs[0].Fix.Steps = append(steps(edit), jobs[0].Fix.Steps...)
	preview, err := executor.Prepare(t.Context(), f.env(), jobs)
	f.must(err)
	wantEqual(t, "how many changes the others show", [2]int{len(jobs[1].Changes), len(jobs[2].Changes)}, [2]int{2, 1})
	f.run(preview)
	wantOutcomes(t, preview, "refused done done")
	wantEqual(t, "the applies", f.count("apply"), 1)
}

func TestAnObjectThatChangesAfterThePreviewHoldsBackNoOther(t *testing.T) {
	f := newFake(t, "a", "b", "c")
	since := actions{}
	jobs := updates(f, func(world) actions { return since }, "a", "b", "c")
	jobs[1].Fix.Steps = append(keeping("b"), jobs[1].Fix.Steps...)
	preview, err := executor.Prepare(t.Context(), f.env(), jobs)
	f.must(err)
	since["terraform_data.b"] = "replace"
	f.run(preview)
	wantOutcomes(t, preview, "done failed done")
	wantError(t, jobs[1].Err, executor.ErrUndeclared, "terraform_data.b")
	wantEqual(t, "whether the edit of the failed job is left", strings.Contains(f.config(), "input"), false)
}

func TestAKeptValueThatChangesSomethingElseIsRefused(t *testing.T) {
	f := newFake(t, "a", "b", "free")
	f.plans = func(w world) actions {
		planned := actions{}
		for _, name := range []string{"b", "free"} {
			if strings.Contains(w.config, fmt.Sprintf("%q {\n  input", name)) {
				planned["terraform_data.after_"+name] = "create"
			}
		}
		return planned
	}
	jobs := jobsOf(keeping("a"), keeping("b"), keeping("free"))
	jobs[0].Fix.ChangesNothingElse, jobs[1].Fix.ChangesNothingElse = true, true
	preview, err := executor.Prepare(t.Context(), f.env(), jobs)
	f.must(err)
	f.run(preview)
	wantOutcomes(t, preview, "done refused done")
	wantError(t, jobs[1].Refusal, executor.ErrChangesMore, "terraform_data.after_b")
}

func keeping(name string) []fix.Step {
	set := hcledit.SetAttribute{Type: "terraform_data", Name: name, Path: attr.Path{"input"}, Value: attr.Int(1)}
	return steps(fix.Edit{File: "main.tf", Changes: []hcledit.Change{set}})
}

func TestAnEditWhoseProofHasTheSameDiffIsRefused(t *testing.T) {
	f := newFake(t, "a", "b")
	missing(f, "b", "b")
	jobs := jobsOf(keeping("a"), keeping("b"))
	jobs[0].Fix.Settles.Address, jobs[1].Fix.Settles.Address = data("a"), data("b")
	preview, err := executor.Prepare(t.Context(), f.env(), jobs)
	f.must(err)
	f.run(preview)
	wantOutcomes(t, preview, "done refused")
	wantError(t, jobs[1].Refusal, executor.ErrDiffReturns, "terraform_data.b")
}

// BenchmarkEditsInOneFile should take at most 12 times as long for 3,000 as for 300.
func BenchmarkEditsInOneFile(b *testing.B) {
	inMap := func(name string) []fix.Step {
		set := hcledit.SetValue{Path: attr.Path{"limits", name, "input"}, Value: attr.Int(1)}
		return steps(fix.Edit{File: "prod.tfvars", Changes: []hcledit.Change{set}})
	}
	for file, edit := range map[string]func(string) []fix.Step{"main.tf": keeping, "prod.tfvars": inMap} {
		for _, n := range []int{300, 3000} {
			b.Run(fmt.Sprint(file, "/", n), func(b *testing.B) {
				names, fixes, limits := make([]string, n), make([][]fix.Step, n), []byte("limits = {\n")
				for i := range n {
					names[i] = fmt.Sprint("r", i)
					fixes[i], limits = edit(names[i]), fmt.Appendf(limits, "  %s = { input = 0 }\n", names[i])
				}
				for b.Loop() {
					f := newFake(b, names...)
					f.must(os.WriteFile(filepath.Join(f.dir, "prod.tfvars"), append(limits, "}\n"...), 0o600))
					f.run(f.preview(fixes...))
					content, err := os.ReadFile(filepath.Join(f.dir, file))
					if got := strings.Count(string(content), "input = 1"); got != n {
						b.Fatalf("%d edits were made: %v", got, err)
					}
				}
			})
		}
	}
}
