package fix_test

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/lab"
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
	r.root, err = runner.Open(t.Context(), runner.Options{Dir: r.Dir, Env: r.Environ(), Binary: filepath.Join(r.Bin, "terraform")})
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

func (r *rig) setting(opts runner.ScanOptions) fix.Setting {
	r.t.Helper()
	snapshot, err := r.root.Scan(r.t.Context(), opts)
	r.must(err)
	return fix.Setting{
		Snapshot: snapshot, Planner: r.root.Planner(snapshot), Journal: r.journal, Masker: &secret.Masker{}, Vault: detecttest.Pass(snapshot, detect.Options{}).Vault,
		Recheck: func(context.Context, []*fix.Job) map[*fix.Job]error { return nil },
	}
}

// preview makes a job of each list of steps.
func (r *rig) preview(fixes ...[]fix.Step) *fix.Preview {
	r.t.Helper()
	var jobs []*fix.Job
	for _, steps := range fixes {
		jobs = append(jobs, &fix.Job{Finding: "test", Limit: fix.Review, Fix: fix.Fix{Kind: fix.KindEdit, Steps: steps}})
	}
	preview, err := fix.Prepare(r.t.Context(), r.setting(runner.ScanOptions{}), jobs)
	r.must(err)
	return preview
}

// run runs a preview, all of whose jobs must work.
func (r *rig) run(preview *fix.Preview) {
	r.t.Helper()
	r.must(preview.Run(r.t.Context()))
	for _, job := range preview.Jobs {
		r.must(job.Refusal)
		r.must(job.Err)
	}
}

func (r *rig) previewUndo() (*fix.Preview, error) {
	return fix.PrepareUndo(r.t.Context(), r.setting(runner.ScanOptions{NoPlan: true}), "")
}

func (r *rig) undo() {
	r.t.Helper()
	preview, err := r.previewUndo()
	r.must(err)
	r.run(preview)
}

func (r *rig) wantError(err error, text string) {
	r.t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		r.t.Fatalf("got error %v, want one with %q", err, text)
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
	return fix.Apply{Intents: []fix.Intent{{Address: at(address), Actions: []tfplan.Action{action}, Force: action == tfplan.Replace}}}
}
