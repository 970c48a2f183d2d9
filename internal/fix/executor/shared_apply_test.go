package executor_test

import (
	"context"
	"fmt"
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

// missing makes the objects absent until an apply has run, and those that return absent for good.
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

func TestAReplacementThatOnlyARefusedJobShowedIsNotApplied(t *testing.T) {
	f := newFake(t, "a", "b")
	f.state = stateOf(t, 7, "a", "b", "hook")
	f.must(os.WriteFile(filepath.Join(f.dir, "more.tf"), []byte(`resource "terraform_data" "hook" {
  lifecycle { replace_triggered_by = [terraform_data.a, terraform_data.b] }
}
`), 0o600))
	planned := actions{
		"terraform_data.a": "update", "terraform_data.b": "update",
		"terraform_data.hook": "replace replace_by_triggers",
	}
	f.plans = func(world) actions { return planned }
	env, jobs := f.env(), undos("a", "b")
	for _, job := range jobs {
		job.Fix.Steps = steps(applying(data(job.Finding).String(), tfplan.Update))
	}
	preview, err := executor.Prepare(t.Context(), env, jobs)
	f.must(err)
	wantEqual(t, "how many changes each job shows", [2]int{len(jobs[0].Changes), len(jobs[1].Changes)}, [2]int{2, 1})
	jobs[0].Refusal = executor.ErrAddsDestroy // as from a proof in which the replacement does harm
	f.must(preview.Run(t.Context()))
	wantOutcomes(t, preview, "refused failed")
	wantError(t, jobs[1].Err, executor.ErrChanged, "terraform_data.hook")
	wantEqual(t, "the applies", f.count("apply"), 0)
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
	for _, n := range []int{300, 3000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			names, fixes := make([]string, n), make([][]fix.Step, n)
			for i := range n {
				names[i] = fmt.Sprint("r", i)
				fixes[i] = keeping(names[i])
			}
			for b.Loop() {
				f := newFake(b, names...)
				f.run(f.preview(fixes...))
				if got := strings.Count(f.config(), "input = 1"); got != n {
					b.Fatalf("%d edits were made", got)
				}
			}
		})
	}
}
