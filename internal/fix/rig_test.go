package fix_test

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/journal"
	"tfrepair/internal/lab"
	"tfrepair/internal/secret"
	"tfrepair/internal/terraform"
)

// A rig runs hand-made fixes on a real stack, with no rule in between, so that
// the executor can be given fixes that no sound rule would offer.
type rig struct {
	*lab.Stack
	t       *testing.T
	root    *terraform.Root
	journal *journal.Journal
}

func newRig(t *testing.T, options ...lab.Option) *rig {
	t.Helper()
	t.Parallel()
	r := &rig{Stack: lab.NewStack(t, options...), t: t}
	var err error
	r.root, err = terraform.Open(t.Context(), terraform.Options{Dir: r.Dir, Env: r.Environ(), Binary: filepath.Join(r.Bin, "terraform")})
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

func (r *rig) setting(opts terraform.ScanOptions) fix.Setting {
	r.t.Helper()
	snapshot, err := r.root.Scan(r.t.Context(), opts)
	r.must(err)
	return fix.Setting{
		Snapshot: snapshot, Journal: r.journal, Masker: &secret.Masker{}, Vault: detect.NewPass(snapshot, detect.Options{}).Vault,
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
	preview, err := fix.Prepare(r.t.Context(), r.setting(terraform.ScanOptions{}), jobs)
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
	return fix.PrepareUndo(r.t.Context(), r.setting(terraform.ScanOptions{NoPlan: true}), "")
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

func at(text string) terraform.Address {
	addr, err := terraform.ParseAddress(text)
	if err != nil {
		panic(err)
	}
	return addr
}

func all(texts ...string) []terraform.Address {
	addrs := make([]terraform.Address, len(texts))
	for i, text := range texts {
		addrs[i] = at(text)
	}
	return addrs
}

func importing(address, id string) fix.Import {
	return fix.Import{Objects: []terraform.Import{{Address: at(address), ID: id}}}
}

func applying(address string, action terraform.Action) fix.Apply {
	return fix.Apply{Intents: []fix.Intent{{Address: at(address), Actions: []terraform.Action{action}, Force: action == terraform.Replace}}}
}
