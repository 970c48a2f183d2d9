package executor

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfplan"
)

// stateOnlyTypes have no remote object, so that replacing one loses no data.
var stateOnlyTypes = []string{"terraform_data", "null_resource"}

// withTriggered plans the step, widened by the replacements that its changes trigger.
//
// replace_triggered_by fires only in the plan that has the triggering change, so an apply that leaves out the
// triggered resource cancels its replacement permanently. The configuration shows which resources may be
// triggered, and a plan that also targets them shows which ones are.
func (s apply) withTriggered(ctx context.Context, t *target, overlay terraform.Overlay) (apply, *tfplan.Plan, error) {
	speculate := func(step apply, more ...addrs.Address) (*tfplan.Plan, error) {
		request := step.Request()
		request.Overlay, request.Targets = overlay, append(request.Targets, more...)
		return t.speculate(ctx, request)
	}
	for {
		plan, err := speculate(s)
		if err != nil || requireSuccess(plan) != nil {
			return s, plan, err
		}
		suspects := t.mayBeTriggered(plan)
		if len(suspects) == 0 {
			return s, plan, nil
		}
		wider, err := speculate(s, suspects...)
		if err != nil {
			return s, nil, err
		}
		if requireSuccess(wider) != nil {
			return s, nil, s.triggerRefusal(t, suspects[0],
				"cannot be planned with the fix: "+wider.Diagnostics.Errors().String())
		}
		triggered := lists.Where(wider.Changes, func(change *tfplan.Change) bool {
			suspected := slices.ContainsFunc(suspects, func(a addrs.Address) bool { return names(a, change.Address) })
			return suspected && change.Reason == "replace_by_triggers" && plan.Change(change.Address) == nil &&
				!s.intends(change.Address)
		})
		if len(triggered) == 0 {
			return s, plan, nil
		}
		for _, change := range triggered {
			if !slices.Contains(stateOnlyTypes, change.Address.Type) {
				return s, nil, s.triggerRefusal(t, change.Address, "may hold data, so tfrepair does not replace it")
			}
			if s.ReplacesNothing {
				return s, nil, s.triggerRefusal(t, change.Address, "this fix must not replace")
			}
		}
		s.Intents = slices.Concat(s.Intents, lists.Map(triggered, func(change *tfplan.Change) fix.Intent {
			return fix.Intent{Address: change.Address, Actions: []tfplan.Action{tfplan.Replace}, Force: true}
		}))
	}
}

func (s apply) intends(addr addrs.Address) bool { return slices.Contains(s.Request().Targets, addr) }

func (s apply) triggerRefusal(t *target, addr addrs.Address, why string) error {
	engine := t.Snapshot.Engine
	return ErrCancelsReplace.About(addr.String(),
		"a targeted apply would cancel the replace_triggered_by of %s, which %s; to make both changes yourself, "+
			"run `%s` and then `%s`",
		addr, why, s.Commands(engine)[0], fix.Shell(engine.Command(), "apply", "-replace="+addr.String()))
}

// mayBeTriggered lists the resources outside the plan whose replace_triggered_by one of its changes may fire.
// An address without a key means all the instances of the resource.
func (t *target) mayBeTriggered(plan *tfplan.Plan) []addrs.Address {
	var suspects []addrs.Address
	for _, change := range plan.Changes {
		module := t.Snapshot.Config.Module(change.Address.Module)
		// Terraform fires no trigger for a create or a delete.
		if module == nil || change.Action != tfplan.Update && change.Action != tfplan.Replace {
			continue
		}
		for _, trigger := range t.triggersIn(module) {
			addr := trigger.replaces
			addr.Module = change.Address.Module
			if trigger.OwnKey {
				addr.Key = change.Address.Key
			}
			if mayFire(trigger.ReplaceTrigger, change) && plan.Change(addr) == nil && t.mayExist(addr) {
				suspects = append(suspects, addr)
			}
		}
	}
	slices.SortFunc(suspects, addrs.Address.Compare)
	return slices.Compact(suspects)
}

// A trigger is one item of a replace_triggered_by, with the block that has it.
type trigger struct {
	tfconfig.ReplaceTrigger
	replaces addrs.Address
}

// triggersIn reads a module's blocks once, however many changes are asked about.
func (t *target) triggersIn(module *tfconfig.Module) []trigger {
	triggers, known := t.triggers[module]
	if !known {
		for block, resource := range module.Resources {
			for _, item := range resource.ReplaceTriggers() {
				triggers = append(triggers, trigger{item, addrs.Address{Type: block.Type, Name: block.Name}})
			}
		}
		t.triggers[module] = triggers
	}
	return triggers
}

// names reports whether an address is that of the instance, or of its whole resource.
func names(addr, instance addrs.Address) bool { return addr == instance || addr == instance.Resource() }

func mayFire(trigger tfconfig.ReplaceTrigger, change *tfplan.Change) bool {
	named := trigger.Resource
	named.Module = change.Address.Module
	if !names(named, change.Address) {
		return false
	}
	if trigger.Attribute == "" {
		return true
	}
	before, after := change.Before().Get(trigger.Attribute), change.After().Get(trigger.Attribute)
	return after.HasUnknown() || !bytes.Equal(before.Reveal(), after.Reveal())
}

// mayExist reports whether a resource has an object to replace. If a move is pending, the state may have the
// object at another address.
func (t *target) mayExist(resource addrs.Address) bool {
	for _, module := range t.Snapshot.Config.Modules {
		if len(module.Moved) > 0 {
			return true
		}
	}
	for _, object := range t.state.Objects {
		if names(resource, object.Address) {
			return true
		}
	}
	return false
}

// reasonsForTriggered says why each replacement that withTriggered added needs review.
func reasonsForTriggered(triggered []fix.Intent) []string {
	return lists.Map(triggered, func(intent fix.Intent) string {
		return fmt.Sprintf("The apply would also replace %s, because of its replace_triggered_by.", intent.Address)
	})
}
