package runner

import (
	"slices"
	"strings"

	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// unchangedPlan builds a plan that has no drift, and no changes except moves, from the state in the plan's file.
// This avoids running `show`, which loads every provider again and can take half as long as the plan. It returns
// nil whenever `show` might give a different result.
func (r *Root) unchangedPlan(c command, events *planOutline, file string) *tfplan.Plan {
	// Since 1.8, both engines record in the state which attributes the schema marks as sensitive.
	if !events.isUnchanged() || slices.ContainsFunc(c.args, limitsPlan) || !r.Engine.AtLeast("1.8") {
		return nil
	}
	state, err := stateInPlanFile(file)
	if err != nil {
		return nil // the file may be encrypted
	}
	// A deposed object that no longer exists is not reported as drift, but `show` lists it.
	if events.refreshes > len(state.Managed()) {
		return nil
	}
	// OpenTofu does not record the sensitive attributes of a data source.
	isData := func(o *tfstate.Object) bool { return o.Address.Data }
	if r.Engine.IsOpenTofu() && slices.ContainsFunc(state.Objects, isData) {
		return nil
	}
	return tfplan.Unchanged(state, events.movedFrom, events.sensitiveOutputs)
}

// limitsPlan reports whether a flag makes a plan leave out some of the resources in its state.
func limitsPlan(arg string) bool {
	return slices.ContainsFunc([]string{"-target", "-exclude", "-refresh-only", "-destroy"},
		func(flag string) bool { return strings.HasPrefix(arg, flag) })
}

// A planOutline is what the events of `plan -json` say about the plan as a whole.
type planOutline struct {
	finished         bool // the summary has arrived
	mayChange        bool // an event showed a change, drift or an error, or was of an unknown type
	refreshes        int
	sensitiveOutputs map[string]bool                 // has every output of the root module
	movedFrom        map[addrs.Address]addrs.Address // by the new address
}

func (o *planOutline) isUnchanged() bool { return o.finished && !o.mayChange }

func (o *planOutline) add(event *eventJSON) {
	switch event.Type {
	case "version", "log", "refresh_complete":
	case "apply_start", "apply_progress", "apply_complete": // a data source is read
	case "ephemeral_op_start", "ephemeral_op_progress", "ephemeral_op_complete":
	case "refresh_start":
		o.refreshes++
	case "planned_change":
		o.mayChange = !o.addMove(event) || o.mayChange
	case "change_summary":
		o.finished = true
	case "diagnostic":
		// A wrapper script may have added -target.
		o.mayChange = o.mayChange || event.Diagnostic.Severity != "warning" ||
			targetingWarning.MatchString(event.Message)
	case "outputs":
		o.sensitiveOutputs = map[string]bool{}
		for name, output := range event.Outputs {
			o.sensitiveOutputs[name] = output.Sensitive
			o.mayChange = o.mayChange || output.Action != "noop"
		}
	default:
		o.mayChange = true
	}
}

// addMove records a planned change that only gives an object another address, and reports whether it is one.
func (o *planOutline) addMove(event *eventJSON) bool {
	if event.Change.Action != "move" || event.Change.Importing != nil {
		return false
	}
	from, fromErr := addrs.ParseAddress(event.Change.Previous.Addr)
	to, toErr := addrs.ParseAddress(event.Change.Resource.Addr)
	if o.movedFrom == nil {
		o.movedFrom = map[addrs.Address]addrs.Address{}
	}
	o.movedFrom[to] = from
	return fromErr == nil && toErr == nil
}
