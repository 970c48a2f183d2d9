package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"tfrepair/internal/fix/journal"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// Import takes objects into the state and changes nothing else: an update that
// they need stays pending. It is refused, whole, if one cannot be imported or
// the next plan would replace one. It must be the last step of its fix.
type Import struct {
	Objects []terraform.Import
	// Env is what the provider needs in its environment to import them.
	Env terraform.Env
}

// Commands implements Step.
func (s Import) Commands(engine terraform.Engine) []string {
	var commands []string
	for _, object := range s.Objects {
		line := command(engine, "import", object.Address.String(), object.ID)[0]
		if object.ID == "" {
			line = byHand("import %s with an import block and the identity %s", object.Address, object.Identity)
		} else if len(s.Env) > 0 {
			line = Shell(append([]string{"env"}, s.Env...)...) + " " + line
		}
		commands = append(commands, line)
	}
	return commands
}

func (s Import) addresses() []addrs.Address {
	addresses := make([]addrs.Address, len(s.Objects))
	for i, object := range s.Objects {
		addresses[i] = object.Address
	}
	return addresses
}

func (s Import) effect() effect { return onState(journal.Forget, s.addresses()...) }

func (s Import) preview(_ context.Context, x *Executor, job *Job) error {
	for _, addr := range s.addresses() {
		// Terraform skips an import block for an address that is taken, and says nothing.
		if x.Snapshot.State.Object(addr) != nil && !slices.Contains(job.whatIf.forgets, addr) {
			return fmt.Errorf("%s is already in the state", addr)
		}
		job.does(addr, "import")
	}
	if job.whatIf.blind {
		job.Notes = append(job.Notes, "The import can be planned only after the write to Vault. It is not made if the next plan would then destroy anything.")
		return nil
	}
	job.whatIf.add(s)
	return nil
}

func (s Import) merge(other Step) (Step, bool) {
	next, ok := other.(Import)
	return Import{slices.Concat(s.Objects, next.Objects), s.Env}, ok && slices.Equal(s.Env, next.Env)
}

// run prefers one plan and one apply, and falls back on one command an object
// for those that no plan imports without doing more.
func (s Import) run(ctx context.Context, x *Executor, job *Job) error {
	plan, rest, err := s.purePlan(ctx, x, job.forecast)
	if err != nil {
		return err
	}
	if plan != nil {
		if err := x.writer.Apply(ctx, plan, s.Env); err != nil {
			return err
		}
		for _, change := range plan.Changes {
			x.imported[change.Address] = change.Importing
		}
	}
	var failures error
	for _, object := range rest {
		if change := job.forecast.plan.Change(object.Address); object.ID == "" && change != nil {
			object.ID = change.Before().Get("id").Text() // the command takes no identity
		}
		err := x.writer.Import(ctx, object.Address, object.ID, s.Env)
		if x.imported[object.Address], failures = err == nil, errors.Join(failures, err); ctx.Err() != nil {
			break
		}
	}
	return failures
}

// purePlan looks for a plan that imports the objects, or most of them, and does
// nothing else. It returns nil if there is none, and the objects that are left.
func (s Import) purePlan(ctx context.Context, x *Executor, next *savedPlan) (*tfplan.Plan, []terraform.Import, error) {
	if !x.Snapshot.Engine.HasImportBlocks() {
		return nil, s.Objects, nil
	}
	if x.isCurrent(*next) && onlyImports(next.plan, s.addresses()) {
		return next.plan, nil, nil
	}
	plan, err := s.planAlone(ctx, x, next.plan)
	if err != nil || onlyImports(plan, s.addresses()) {
		return plan, nil, err
	}
	// A provider may reject an object once its changes are ignored.
	most, awkward := Import{Env: s.Env}, []terraform.Import(nil)
	for _, object := range s.Objects {
		if change := plan.Change(object.Address); change != nil && change.Importing && change.Action.Idle() {
			most.Objects = append(most.Objects, object)
		} else {
			awkward = append(awkward, object)
		}
	}
	if len(awkward) > 0 && len(most.Objects) > 1 {
		if plan, err = most.planAlone(ctx, x, next.plan); err != nil || onlyImports(plan, most.addresses()) {
			return plan, awkward, err
		}
	}
	return nil, s.Objects, nil
}

// planAlone plans the imports with every update held back. An import block
// brings along the updates of its resource and of all that it depends on.
func (s Import) planAlone(ctx context.Context, x *Executor, forecast *tfplan.Plan) (*tfplan.Plan, error) {
	request := terraform.PlanRequest{Targets: s.addresses(), NoRefresh: true, Env: s.Env}
	held := map[addrs.Address]bool{}
	for _, change := range forecast.Changes {
		if block := change.Address.Block(); !block.Data && !held[block] {
			held[block] = true
			request.Overlay.SetLifecycle(x.Snapshot.Config, block, "ignore_changes = all")
		}
	}
	return x.Planner.SpeculateImports(ctx, request, s.Objects)
}
