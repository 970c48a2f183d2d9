package executor_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/lists"
	"tfrepair/internal/secret"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// A fakeRoot is a root module with no Terraform: files in a directory, a state in
// memory, and a function that says what a plan of them does.
type fakeRoot struct {
	t         testing.TB
	dir       string
	workspace string
	journal   *journal.Journal
	state     *tfstate.State
	// plans gives the actions of the next plan, by address, each with its reason after
	// a space if it has one. Every other object in the state is a no-op.
	plans func(world) actions
	// fail gives the error of a call such as "push", or nil to let it go ahead.
	fail func(call string) error
	// forgetful is set for a backend that accepts a push and keeps what it had.
	forgetful bool
	// hidesState is set for a root that can plan only with its stored state.
	hidesState bool
	// hashes are returned for every provider's package.
	hashes []string

	calls []string
	other map[fix.Root]*fakeRoot
}

type actions map[string]string

// A world is what a plan is made from.
type world struct {
	config string
	state  *tfstate.State
}

func (w world) has(address string) bool { return w.state.Object(at(address)) != nil }

// newFake makes a root with a terraform_data of each name, declared and in state.
func newFake(t testing.TB, names ...string) *fakeRoot {
	t.Helper()
	f := &fakeRoot{t: t, dir: t.TempDir(), plans: func(world) actions { return nil }, fail: func(string) error {
		return nil
	}}
	var config []byte
	for _, name := range names {
		config = fmt.Appendf(config, "resource \"terraform_data\" %q {\n}\n", name)
	}
	f.must(os.WriteFile(filepath.Join(f.dir, "main.tf"), config, 0o600))
	f.state = stateOf(t, 7, names...)
	var err error
	f.journal, err = journal.Open(t.TempDir(), journal.Place{Root: f.dir, Workspace: "default"})
	f.must(err)
	return f
}

func stateOf(t testing.TB, serial uint64, names ...string) *tfstate.State {
	t.Helper()
	resources := lists.Map(names, func(name string) string {
		return fmt.Sprintf(
			`{"mode": "managed", "type": "terraform_data", "name": %q, "instances": [{"attributes": {"id": %[1]q}}]}`,
			name)
	})
	state, err := tfstate.Parse(fmt.Appendf(nil,
		`{"version": 4, "lineage": "l", "serial": %d, "resources": [%s]}`, serial, strings.Join(resources, ",")))
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func (f *fakeRoot) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fakeRoot) call(name string) error {
	f.calls = append(f.calls, name)
	return f.fail(name)
}

func (f *fakeRoot) count(call string) int {
	return len(lists.Where(f.calls, func(c string) bool { return c == call }))
}

func (f *fakeRoot) config() string {
	content, err := os.ReadFile(filepath.Join(f.dir, "main.tf"))
	f.must(err)
	return string(content)
}

// names lists what the state holds.
func (f *fakeRoot) names() string {
	names := lists.Map(f.state.Objects, func(o *tfstate.Object) string { return o.Address.Name })
	return strings.Join(slices.Sorted(slices.Values(names)), " ")
}

func (f *fakeRoot) plan(request terraform.PlanRequest, imports []terraform.Import) *tfplan.Plan {
	edited := cmp.Or(string(request.Overlay.Files["main.tf"]),
		string(request.Overlay.Files[filepath.Join(f.dir, "main.tf")]))
	w := world{cmp.Or(edited, f.config()), cmp.Or(request.Overlay.State, f.state)}
	planned := actions{}
	for _, object := range w.state.Objects {
		planned[object.Address.String()] = "no-op"
	}
	imported := map[string]bool{}
	for _, object := range imports {
		planned[object.Address.String()], imported[object.Address.String()] = "no-op", true
	}
	maps.Copy(planned, f.plans(w))
	var changes []string
	for _, address := range slices.Sorted(maps.Keys(planned)) {
		addr, importing := at(address), map[bool]string{true: "{}", false: "null"}[imported[address]]
		action, reason, _ := strings.Cut(planned[address], " ")
		verbs := strings.ReplaceAll(action, "replace", `delete", "create`)
		if planned[address] != "error" && (len(request.Targets) == 0 || slices.Contains(request.Targets, addr)) {
			changes = append(changes, fmt.Sprintf(
				`{"mode": "managed", "type": %q, "name": %q, "index": %s, "action_reason": %q,
					"change": {"actions": ["%s"], "importing": %s}}`,
				addr.Type, addr.Name, addr.Key.Value().Reveal(), reason, verbs, importing))
		}
	}
	plan, err := tfplan.Parse(fmt.Appendf(nil,
		`{"format_version": "1.2", "planned_values": {}, "errored": %t, "resource_changes": [%s]}`,
		slices.Contains(slices.Collect(maps.Values(planned)), "error"), strings.Join(changes, ",")))
	f.must(err)
	return plan
}

func (f *fakeRoot) SpeculateImports(
	_ context.Context, request terraform.PlanRequest, imports []terraform.Import,
) (*tfplan.Plan, error) {
	if f.hidesState && request.Overlay.State != nil {
		return nil, terraform.ErrStateHidden
	}
	return f.plan(request, imports), f.call("plan")
}

func (f *fakeRoot) PriorState(plan *tfplan.Plan) (*tfstate.State, error) {
	return stateOf(f.t, 0, lists.Map(plan.Changes, func(c *tfplan.Change) string { return c.Address.Name })...), nil
}

func (f *fakeRoot) PullState(context.Context) (*tfstate.State, error) { return f.state, f.call("pull") }
func (f *fakeRoot) ProbeLock(context.Context) error                   { return f.call("probe") }
func (f *fakeRoot) Unlock(context.Context, string) error              { return f.call("unlock") }
func (f *fakeRoot) KeepRunsOut(context.Context) (func(), error) {
	return func() { _ = f.call("release") }, f.call("keep runs out")
}

func (f *fakeRoot) Init(context.Context) error { return f.call("init") }

func (f *fakeRoot) LockProviders(context.Context, terraform.LockRequest) ([]string, error) {
	return f.hashes, f.call("lock")
}

func (f *fakeRoot) Push(_ context.Context, state *tfstate.State) error {
	if err := f.call("push"); err != nil || f.forgetful {
		return err
	}
	if state.Serial <= f.state.Serial {
		return errors.New("cannot import state over newer state")
	}
	f.state = state
	return nil
}

func (f *fakeRoot) Apply(_ context.Context, plan *tfplan.Plan, _ terraform.Env) error {
	if err := f.call("apply"); err != nil {
		return err
	}
	editor, err := f.state.Edit()
	f.must(err)
	for _, change := range lists.Where(plan.Changes, func(c *tfplan.Change) bool { return c.Importing }) {
		f.must(editor.Copy(stateOf(f.t, 0, change.Address.Name), change.Address))
	}
	f.state, err = editor.State()
	return err
}

func (f *fakeRoot) Import(context.Context, addrs.Address, string, terraform.Env) error {
	return errors.New("the fake imports only through a plan")
}

func (f *fakeRoot) root() executor.Root {
	engine := terraform.Engine{Name: terraform.Terraform, Version: "1.15.5"}
	snapshot, err := runner.Replay(runner.Options{Dir: f.dir, Workspace: f.workspace, Env: terraform.Env{}},
		engine, runner.Recording{State: f.state.Raw})
	f.must(err)
	return executor.Root{
		Snapshot: snapshot.WithPlan(f.plan(terraform.PlanRequest{}, nil)), Engine: f, Journal: f.journal,
	}
}

func (f *fakeRoot) env() executor.Env {
	env := executor.Env{
		Own: f.root(), Masker: &secret.Masker{},
		Recheck: func(context.Context, []*executor.Job) map[*executor.Job]error { return nil },
	}
	if f.other != nil {
		env.Other = func(_ context.Context, name fix.Root) (executor.Root, error) { return f.other[name].root(), nil }
	}
	return env
}

func (f *fakeRoot) preview(fixes ...[]fix.Step) *executor.Preview {
	f.t.Helper()
	preview, err := executor.Prepare(f.t.Context(), f.env(), jobsOf(fixes...))
	f.must(err)
	return preview
}

// run takes a round to its end, as a session does.
func (f *fakeRoot) run(preview *executor.Preview) {
	f.t.Helper()
	f.must(preview.Run(f.t.Context()))
	f.must(preview.Verify(f.t.Context(), f.plan(terraform.PlanRequest{}, nil)))
}

func (f *fakeRoot) undo() {
	f.t.Helper()
	preview, err := executor.PrepareUndo(f.t.Context(), f.env(), "")
	f.must(err)
	f.must(preview.Run(f.t.Context()))
	wantOutcomes(f.t, preview, strings.TrimSpace(strings.Repeat("done ", len(preview.Jobs))))
}

func (f *fakeRoot) lastEntry() *journal.Entry {
	f.t.Helper()
	entries, err := f.journal.Entries()
	f.must(err)
	return entries[0]
}

// wantOutcomes compares the outcome of each job: "done", "refused" or "failed".
func wantOutcomes(t testing.TB, preview *executor.Preview, want string) {
	t.Helper()
	var got []string
	var causes error
	for _, job := range preview.Jobs {
		causes = errors.Join(causes, job.Refusal, job.Err)
		switch {
		case job.Refusal != nil:
			got = append(got, "refused")
		case job.Err != nil:
			got = append(got, "failed")
		case job.Wrote():
			got = append(got, "done")
		}
	}
	if strings.Join(got, " ") != want {
		t.Fatalf("the jobs ended as %q, want %q: %v", got, want, causes)
	}
}

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func data(name string) addrs.Address { return addrs.Address{Type: "terraform_data", Name: name} }

func forgetting(name string) fix.Forget { return fix.Forget{Addresses: []addrs.Address{data(name)}} }

func moving(from, to string) fix.Move { return fix.Move{From: data(from), To: data(to)} }
