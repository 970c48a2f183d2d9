package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

type importing struct{ fix.Import }

func (s importing) effect() effect { return onState(journal.Forget, s.Addresses()...) }

func (s importing) preview(_ context.Context, k *task) error {
	vacated, afterRemote := map[addrs.Address]bool{}, false
	for _, earlier := range k.earlier() {
		afterRemote = afterRemote || earlier.effect().remote
		if is[forget](earlier) && earlier.target == k.target {
			maps.Copy(vacated, lists.Set(earlier.effect().objects))
		}
	}
	for _, addr := range s.Addresses() {
		// Terraform skips an import block for an address that is already in the state, and gives no warning.
		if k.target.state.Object(addr) != nil && !vacated[addr] {
			return fmt.Errorf("%s %w", addr, tfstate.ErrTaken)
		}
		k.job.does(addr, "import")
	}
	if afterRemote {
		k.job.note("The import can be planned only after the write to Vault. " +
			"tfrepair skips the import if the next plan would then destroy anything.")
		return nil
	}
	k.claimImports()
	return nil
}

func (k *task) claimImports() {
	k.imports = k.operation.(importing).Import
	k.protects = k.imports.Addresses()
}

// importAll makes the jobs' imports, with one apply for all the imports that have the same root and environment
// variables.
func (r *round) importAll(ctx context.Context, jobs []*Job) {
	type together struct {
		*target
		env string
	}
	key := func(k *task) together { return together{k.target, fmt.Sprintf("%q", k.operation.(importing).Env)} }
	for _, tasks := range lists.GroupBy(lists.Where(tasksOf(jobs), is[importing]), key) {
		t := tasks[0].target
		t.confirmImports(ctx, tasks)
		tasks = liveTasks(tasks)
		t.perform(ctx, tasks, func() error { return importing{importsOf(tasks)}.run(ctx, tasks[0]) })
	}
}

// confirmImports tries the imports again, now that the steps before them have run, unless the proof's plan is
// still valid and has all these imports.
func (t *target) confirmImports(ctx context.Context, tasks []*task) {
	if !slices.ContainsFunc(tasks, func(k *task) bool { return k.saved != tasks[0].saved || !t.canApply(k.saved) }) {
		return
	}
	previewed := map[*task][]Change{}
	for _, k := range tasks {
		if k.saved != nil {
			previewed[k] = k.job.NextPlanChanges
		}
		k.claimImports()
	}
	t.pulled = false
	for settled := false; !settled && len(liveTasks(tasks)) > 0; {
		tr := &trial{target: t, tasks: liveTasks(tasks)}
		tr.run(ctx)
		tr.judge(ctx)
		if err := ctx.Err(); err != nil {
			stopAll(jobsOf(tasks), err)
		}
		settled = len(liveTasks(tasks)) == len(tr.tasks)
		if settled {
			showNextPlans(jobsOf(tr.tasks), []*trial{tr})
			tr.accept()
		}
	}
	for k, changes := range previewed {
		k.stopIfChanged(changes)
	}
}

// wasImported reports whether the task's imports succeeded, after a batch of imports has failed.
func (k *task) wasImported() bool {
	missing := func(addr addrs.Address) bool { return !k.target.imported[addr] }
	return is[importing](k) && !slices.ContainsFunc(k.effect().objects, missing)
}

// run prefers one plan and one apply. If no plan can import the objects without making other changes, run copies
// their entries from the proof's plan. Its last resort is one import command for each object.
func (s importing) run(ctx context.Context, k *task) error {
	t := k.target
	if !t.Snapshot.Engine.HasImportBlocks() {
		return s.importEach(ctx, k, s.Objects)
	}
	proof := k.saved.plan
	if t.canApply(k.saved) && onlyImports(proof, s.Addresses()) {
		return s.apply(ctx, t, proof)
	}
	plan, err := s.planAlone(ctx, t, proof)
	switch {
	case err != nil && !errors.Is(err, terraform.ErrOverlayHidden):
		return err
	case err == nil && onlyImports(plan, s.Addresses()):
		return s.apply(ctx, t, plan)
	}
	if source, ok := s.entriesIn(t, proof); ok {
		return s.copyEntries(ctx, t, source)
	}
	rest := s.Objects
	if err == nil {
		if rest, err = s.applyMost(ctx, t, plan, proof); err != nil {
			return err
		}
	}
	return s.importEach(ctx, k, rest)
}

func (s importing) apply(ctx context.Context, t *target, plan *tfplan.Plan) error {
	if err := t.Engine.Apply(ctx, plan, s.Env); err != nil {
		return err
	}
	for _, change := range plan.Changes {
		t.imported[change.Address] = change.Importing
	}
	return nil
}

// importEach runs one import command for each object.
func (s importing) importEach(ctx context.Context, k *task, objects []terraform.Import) error {
	t := k.target
	var failures error
	for _, object := range objects {
		if change := k.saved.plan.Change(object.Address); object.ID == "" && change != nil {
			object.ID = change.Before().Get("id").Text() // the command takes no identity
		}
		err := t.Engine.Import(ctx, object.Address, object.ID, s.Env)
		t.imported[object.Address] = err == nil
		failures = errors.Join(failures, err)
		if ctx.Err() != nil {
			return cmp.Or(failures, s.unfinished(ctx, t))
		}
	}
	return failures
}

// entriesIn returns the state inside a plan, if the plan has imported all the objects and is not encrypted.
func (s importing) entriesIn(t *target, plan *tfplan.Plan) (*tfstate.State, bool) {
	state, err := t.Engine.PriorState(plan)
	return state, err == nil && !slices.ContainsFunc(s.Addresses(), func(addr addrs.Address) bool {
		change := plan.Change(addr)
		return change == nil || !change.Importing || state.Object(addr) == nil
	})
}

// copyEntries adds the entries with one push, which Terraform refuses if anyone has written the state since the round
// read it. The import command would fail if a count or a for_each depends on a resource that is not in the state yet.
func (s importing) copyEntries(ctx context.Context, t *target, source *tfstate.State) error {
	editor, err := t.state.Edit()
	if err != nil {
		return err
	}
	if err := editor.Copy(source, s.Addresses()...); err != nil {
		return err
	}
	edited, err := editor.State()
	if err != nil {
		return err
	}
	return t.store(ctx, edited, nil)
}

// unfinished returns the context's error if an object has not been imported.
func (s importing) unfinished(ctx context.Context, t *target) error {
	if slices.ContainsFunc(s.Addresses(), func(addr addrs.Address) bool { return !t.imported[addr] }) {
		return ctx.Err()
	}
	return nil
}

// applyMost imports the objects that a plan can import without doing anything else, and returns the other objects.
// The given plan has tried all of them. A provider may reject an object once its changes are ignored. And a plan of
// an object includes what it depends on, such as a create that is left to the next apply.
func (s importing) applyMost(ctx context.Context, t *target, plan, proof *tfplan.Plan) ([]terraform.Import, error) {
	most := importing{fix.Import{Env: s.Env}}
	active := lists.Map(plan.Active(), func(change *tfplan.Change) addrs.Address { return change.Address })
	bringsMore := t.Snapshot.DependsOn(active)
	var separate []terraform.Import
	for _, object := range s.Objects {
		change := plan.Change(object.Address)
		if change != nil && change.Importing && change.Action.Idle() && !bringsMore(object.Address) {
			most.Objects = append(most.Objects, object)
		} else {
			separate = append(separate, object)
		}
	}
	if len(separate) == 0 || len(most.Objects) < 2 {
		return s.Objects, nil
	}
	plan, err := most.planAlone(ctx, t, proof)
	if err != nil || !onlyImports(plan, most.Addresses()) {
		return s.Objects, err
	}
	return separate, s.apply(ctx, t, plan)
}

// planAlone plans the imports with ignore_changes on every resource. Otherwise the plan would also update the
// imported resources and their dependencies.
func (s importing) planAlone(ctx context.Context, t *target, proof *tfplan.Plan) (*tfplan.Plan, error) {
	request := terraform.PlanRequest{Targets: s.Addresses(), NoRefresh: true, Env: s.Env}
	ignored := map[addrs.Address]bool{}
	for _, change := range proof.Changes {
		if block := change.Address.Block(); !block.Data && !ignored[block] {
			ignored[block] = true
			request.Overlay.SetLifecycle(t.Snapshot.Config, block, "ignore_changes = all")
		}
	}
	return t.Engine.SpeculateImports(ctx, request, s.Objects)
}
