package fix

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"tfrepair/internal/journal"
	"tfrepair/internal/terraform"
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
			line = fmt.Sprintf("import %s with an import block and the identity %s", object.Address, object.Identity)
		} else if len(s.Env) > 0 {
			line = Shell(append([]string{"env"}, s.Env...)...) + " " + line
		}
		commands = append(commands, line)
	}
	return commands
}

func (s Import) addresses() []terraform.Address {
	addrs := make([]terraform.Address, len(s.Objects))
	for i, object := range s.Objects {
		addrs[i] = object.Address
	}
	return addrs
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
// where no plan can be found that does nothing but import.
func (s Import) run(ctx context.Context, x *Executor, job *Job) error {
	forecast := job.forecast
	if x.Snapshot.Engine.HasImportBlocks() {
		plan := forecast.plan
		if !x.canApply(forecast) || !onlyImports(plan, s.addresses()) {
			var err error
			if plan, err = s.planAlone(ctx, x, forecast.plan); err != nil {
				return err
			}
		}
		if onlyImports(plan, s.addresses()) {
			return x.writer.Apply(ctx, plan, s.Env)
		}
	}
	var failures error
	for _, object := range s.Objects {
		id := cmp.Or(object.ID, forecast.plan.Change(object.Address).Before().Get("id").Text())
		failures = errors.Join(failures, x.writer.Import(ctx, object.Address, id, s.Env))
		if ctx.Err() != nil {
			break
		}
	}
	return failures
}

// planAlone plans the imports with every update held back. An import block
// brings along the updates of its resource and of all that it depends on.
func (s Import) planAlone(ctx context.Context, x *Executor, forecast *terraform.Plan) (*terraform.Plan, error) {
	request := terraform.PlanRequest{Targets: s.addresses(), NoRefresh: true, Env: s.Env}
	held := map[terraform.Address]bool{}
	for _, change := range forecast.Changes {
		if block := change.Address.Block(); !block.Data && !held[block] {
			held[block] = true
			request.Shadow.SetLifecycle(x.Snapshot.Config, block, "ignore_changes = all")
		}
	}
	return x.Snapshot.SpeculateImports(ctx, request, s.Objects)
}
