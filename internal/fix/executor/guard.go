package executor

import (
	"fmt"
	"slices"

	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// The guard decides whether a saved plan may be applied. Its functions read only the plan, and refuse
// everything that they do not recognise. For a plan that passes, they return the reasons why a person must
// still review it.

// guardApply passes a plan that makes every intended change and no other change. If upstream is set, the plan
// may also create and update other objects.
func guardApply(plan *tfplan.Plan, intents []fix.Intent, upstream bool) (reviewReasons []string, err error) {
	if err := requireSuccess(plan); err != nil {
		return nil, err
	}
	made := make([]bool, len(intents))
	type object struct {
		address addrs.Address
		deposed string
	}
	numbers := map[object]int{} // from 1
	for i, intent := range slices.Backward(intents) {
		numbers[object{intent.Address, intent.Deposed}] = i + 1
	}
	for _, change := range plan.Changes {
		i := numbers[object{change.Address, change.Deposed}] - 1
		switch {
		case change.Importing:
			return nil, undeclared("import", change)
		case i >= 0 && slices.Contains(intents[i].Actions, change.Action):
			made[i] = true
		case change.Action.Idle():
		case i < 0 && upstream && (change.Action == tfplan.Create || change.Action == tfplan.Update):
			reviewReasons = append(reviewReasons,
				fmt.Sprintf("The apply would also %s %s, which the fix depends on.", change.Action, change.Address))
		default:
			return nil, undeclared(string(change.Action), change)
		}
	}
	if i := slices.Index(made, false); i >= 0 {
		return nil, ErrIneffective.About(intents[i].Address.String(),
			"the targeted plan would not %s %s", intents[i].Actions[0], intents[i].Address)
	}
	return append(reviewReasons, pendingMoves(plan)...), nil
}

// guardRefresh passes a plan that only records drift, and removes no object from the state.
func guardRefresh(plan *tfplan.Plan, step fix.Refresh) (reviewReasons []string, err error) {
	if _, err := guardApply(plan, nil, false); err != nil {
		return nil, err
	}
	targets := lists.Set(step.Targets)
	moves := func(c *tfplan.Change) bool {
		declared := step.Moves && targets[c.MovedFrom] && targets[c.Address]
		return !c.MovedFrom.IsZero() && !declared
	}
	if slices.ContainsFunc(slices.Concat(plan.Changes, plan.Drift), moves) {
		// Undo restores entries by address, and the backup has the old addresses.
		return nil, ErrUndeclared.Errorf(
			"the refresh would also carry out pending moved blocks; apply those blocks first")
	}
	for _, drift := range plan.Drift {
		if drift.Action == tfplan.Delete {
			return nil, ErrUndeclared.About(drift.Address.String(),
				"the refresh would remove %s from the state, since the object was not found", drift.Address)
		}
		for _, difference := range drift.Diff() {
			if !targets[drift.Address] || len(difference.Path) == 0 ||
				!slices.Contains(step.Computed, difference.Path[0]) {
				reviewReasons = append(reviewReasons, fmt.Sprintf(
					"The refresh would record an outside change to %s of %s.", difference.Path, drift.Address))
			}
		}
	}
	return reviewReasons, nil
}

// onlyImports reports whether applying the plan would import exactly these
// addresses, and leave every other entry of the state as it is.
func onlyImports(plan *tfplan.Plan, addresses []addrs.Address) bool {
	drifted := func(c *tfplan.Change) bool { return len(c.Diff()) > 0 }
	if requireSuccess(plan) != nil || slices.ContainsFunc(plan.Drift, drifted) {
		return false
	}
	wanted := lists.Set(addresses)
	for _, change := range plan.Changes {
		if !change.Action.Idle() || !change.MovedFrom.IsZero() || change.Importing && !wanted[change.Address] {
			return false
		}
		if change.Importing {
			delete(wanted, change.Address)
		}
	}
	return len(wanted) == 0
}

func requireSuccess(plan *tfplan.Plan) error {
	if plan.Failed() || plan.Missing {
		return ErrBreaksPlan.Errorf("the fix's plan fails: %s", plan.Diagnostics.Errors())
	}
	return nil
}

func undeclared(action string, change *tfplan.Change) error {
	return ErrUndeclared.About(change.Address.String(),
		"the targeted plan would also %s %s, which is not part of this fix; apply or revert that change first",
		action, nameOf(change))
}

// pendingMoves lists the moved blocks that the plan would carry out. Terraform refuses a targeted plan that
// leaves out a pending move.
func pendingMoves(plan *tfplan.Plan) []string {
	var moves []string
	for _, change := range plan.Changes {
		if !change.MovedFrom.IsZero() {
			moves = append(moves, fmt.Sprintf("The apply would also carry out the pending move of %s to %s.",
				change.MovedFrom, change.Address))
		}
	}
	return moves
}
