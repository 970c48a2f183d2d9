package statefile

import (
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// The signs in this file decide whether the history is read. None of them costs a call.

// unexplainedCreates lists the plan's creates, except for objects that the refresh
// found deleted and creates that a rule has paired with a delete.
func unexplainedCreates(pass *detect.Pass) []addrs.Address {
	renamedTypes := map[string]bool{}
	for _, c := range pass.Plan.Changes {
		if c.Action == tfplan.Delete && pass.Covered(c.Address) {
			renamedTypes[c.Address.Type] = true
		}
	}
	var creates []addrs.Address
	for _, c := range pass.Plan.Changes {
		isNew := c.Action == tfplan.Create && pass.State.Object(c.Address) == nil && c.MovedFrom.IsZero()
		if isNew && (!renamedTypes[c.Address.Type] || !pass.Covered(c.Address)) {
			creates = append(creates, c.Address)
		}
	}
	return creates
}

// showsLoss reports whether the state itself suggests that it has lost objects which the plan
// would create: the state is empty, or its entries depend on a block that it lacks.
func showsLoss(pass *detect.Pass, creates []addrs.Address) bool {
	if len(creates) == 0 && !pass.Plan.Failed() {
		return false
	}
	if len(pass.State.Managed()) == 0 {
		return !pass.Plan.Missing || pass.Backend.StateFile != ""
	}
	dangling := danglingBlocks(pass.State)
	return slices.ContainsFunc(creates, func(addr addrs.Address) bool { return dangling[addr.Block().String()] })
}

// danglingBlocks returns the blocks that entries depend on, and that have no entry.
func danglingBlocks(state *tfstate.State) map[string]bool {
	held := lists.Set(lists.Map(state.Objects, func(o *tfstate.Object) string { return o.Address.Block().String() }))
	dangling := map[string]bool{}
	for _, object := range state.Objects {
		for _, block := range object.Dependencies {
			if !held[block] {
				dangling[block] = true
			}
		}
	}
	return dangling
}

// serialFell reports whether a copy on this machine is newer than the state.
func serialFell(pass *detect.Pass) bool {
	if backup, err := pass.OpenBackend().Backup(); err == nil {
		if head := tfstate.HeadOf(backup); head.Serial > 0 && head.Serial >= pass.State.Serial {
			return true
		}
	}
	return pass.Past.KeptSerial != nil && pass.Past.KeptSerial() > pass.State.Serial
}

// showsRollback detects a rollback by its harmful effect on the plan. It serves a
// machine that has no copy of the state.
func showsRollback(plan *tfplan.Plan) bool {
	return slices.ContainsFunc(plan.Changes, func(c *tfplan.Change) bool { return losesSecret(plan, c) })
}

// losesSecret reports whether a change replaces a secret without the user asking for
// that, or overwrites a secret that the server has and the state lacks.
func losesSecret(plan *tfplan.Plan, c *tfplan.Change) bool {
	switch c.Action {
	case tfplan.Replace:
		asked := c.Reason == "replace_because_tainted" || c.Reason == "replace_by_request"
		return !asked && len(c.Before().Secrets()) > 0
	case tfplan.Update:
		drift := plan.Drifted(c.Address)
		return drift != nil && len(secretsOnlyIn(drift.After(), drift.Before())) > 0
	default:
		return false
	}
}
