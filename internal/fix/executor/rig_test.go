package executor_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/lab"
	"tfrepair/internal/refusal"
	"tfrepair/internal/secret"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfplan"
)

// A rig runs hand-made fixes on a real stack, with no rule in between, so that
// the executor can be given fixes that no sound rule would offer.
type rig struct {
	*lab.Stack
	t       *testing.T
	root    *runner.Root
	journal *journal.Journal
}

func newRig(t *testing.T, options ...lab.Option) *rig {
	t.Helper()
	t.Parallel()
	r := &rig{Stack: lab.NewStack(t, options...), t: t}
	var err error
	r.root, err = runner.Open(t.Context(),
		runner.Options{Dir: r.Dir, Env: r.Environ(), Binary: filepath.Join(r.Bin, "terraform")})
	r.must(err)
	t.Cleanup(func() { _ = r.root.Close() })
	r.journal, err = journal.Open(t.TempDir(), journal.Place{Root: r.Dir})
	r.must(err)
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) env(opts runner.ScanOptions) executor.Env {
	r.t.Helper()
	snapshot, err := r.root.Scan(r.t.Context(), opts)
	r.must(err)
	planner := r.root.Planner(snapshot)
	vault := detect.NewPass(snapshot, planner, detect.Options{}).Vault
	return executor.Env{
		Own:     executor.Root{Snapshot: snapshot, Engine: executor.Local(planner), Journal: r.journal, Vault: vault},
		Masker:  &secret.Masker{},
		Recheck: func(context.Context, []*executor.Job) map[*executor.Job]error { return nil },
	}
}

// preview makes a job of each list of steps.
func (r *rig) preview(fixes ...[]fix.Step) *executor.Preview {
	r.t.Helper()
	preview, err := executor.Prepare(r.t.Context(), r.env(runner.ScanOptions{}), jobsOf(fixes...))
	r.must(err)
	return preview
}

// run runs a preview, all of whose jobs must work.
func (r *rig) run(preview *executor.Preview) {
	r.t.Helper()
	r.must(preview.Run(r.t.Context()))
	for _, job := range preview.Jobs {
		r.must(job.Refusal)
		r.must(job.Err)
	}
}

func (r *rig) previewUndo() (*executor.Preview, error) {
	return executor.PrepareUndo(r.t.Context(), r.env(runner.ScanOptions{NoPlan: true}), "")
}

func (r *rig) undo() {
	r.t.Helper()
	preview, err := r.previewUndo()
	r.must(err)
	r.run(preview)
}

// jobsOf gives each job another kind, since the kind must decide only which jobs are undone together.
func jobsOf(fixes ...[]fix.Step) []*executor.Job {
	jobs := make([]*executor.Job, len(fixes))
	for i, steps := range fixes {
		offered := fix.Fix{Kind: fix.Kinds[i%len(fix.Kinds)], Steps: steps}
		jobs[i] = &executor.Job{Finding: fmt.Sprint("test:", i), Limit: fix.Review, Fix: offered}
	}
	return jobs
}

func wantError(t *testing.T, err error, reason refusal.Reason, subject string) {
	t.Helper()
	if got, ok := errors.AsType[*refusal.Error](err); !ok || got.Reason != reason || got.Subject != subject {
		t.Fatalf("got %v, want %q about %q", err, reason, subject)
	}
}

func steps(list ...fix.Step) []fix.Step { return list }

func at(text string) addrs.Address {
	addr, err := addrs.ParseAddress(text)
	if err != nil {
		panic(err)
	}
	return addr
}

func all(texts ...string) []addrs.Address {
	addresses := make([]addrs.Address, len(texts))
	for i, text := range texts {
		addresses[i] = at(text)
	}
	return addresses
}

func importing(address, id string) fix.Import {
	return fix.Import{Objects: []terraform.Import{{Address: at(address), ID: id}}}
}

func applying(address string, action tfplan.Action) fix.Apply {
	return fix.Apply{Intents: []fix.Intent{{
		Address: at(address), Actions: []tfplan.Action{action}, Force: action == tfplan.Replace,
	}}}
}
