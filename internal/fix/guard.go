package fix

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// The guard decides whether a saved plan may be applied. Its functions read the
// plan and nothing else, and whatever they do not recognise they refuse. They
// return, as extra, the reasons why a plan that passes still needs a person's eye.

// guardApply passes a plan that makes every intended change and no other, or,
// with upstream, no other but creates and updates.
func guardApply(plan *tfplan.Plan, intents []Intent, upstream bool) (extra []string, err error) {
	if err := complete(plan); err != nil {
		return nil, err
	}
	made := make([]bool, len(intents))
	for _, change := range plan.Changes {
		i := slices.IndexFunc(intents, func(i Intent) bool { return i.Address == change.Address && i.Deposed == change.Deposed })
		switch {
		case change.Importing:
			return nil, undeclared("import", change)
		case i >= 0 && slices.Contains(intents[i].Actions, change.Action):
			made[i] = true
		case change.Action.Idle():
		case i < 0 && upstream && (change.Action == tfplan.Create || change.Action == tfplan.Update):
			extra = append(extra, fmt.Sprintf("It would also %s %s, which it depends on.", change.Action, change.Address))
		default:
			return nil, undeclared(string(change.Action), change)
		}
	}
	if i := slices.Index(made, false); i >= 0 {
		return nil, fmt.Errorf("the targeted plan would not %s %s", intents[i].Actions[0], intents[i].Address)
	}
	return append(extra, pendingMoves(plan)...), nil
}

// guardRefresh passes a plan that only records what has changed, and drops nothing.
func guardRefresh(plan *tfplan.Plan, targets []addrs.Address, computed []string) (extra []string, err error) {
	if _, err := guardApply(plan, nil, false); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(slices.Concat(plan.Changes, plan.Drift), func(c *tfplan.Change) bool { return !c.MovedFrom.IsZero() }) {
		// Undo puts entries back by address, and the backup has the old ones.
		return nil, errors.New("the refresh would also carry out pending moved blocks; apply those first")
	}
	for _, drift := range plan.Drift {
		if drift.Action == tfplan.Delete {
			return nil, fmt.Errorf("the refresh would drop %s from the state, since it was not found", drift.Address)
		}
		for _, difference := range drift.Diff() {
			if !slices.Contains(targets, drift.Address) || len(difference.Path) == 0 || !slices.Contains(computed, difference.Path[0]) {
				extra = append(extra, fmt.Sprintf("It would record an outside change to %s of %s.", difference.Path, drift.Address))
			}
		}
	}
	return extra, nil
}

// onlyImports reports whether applying the plan would import exactly these
// addresses, and leave every other entry of the state as it is.
func onlyImports(plan *tfplan.Plan, addresses []addrs.Address) bool {
	if complete(plan) != nil || slices.ContainsFunc(plan.Drift, func(c *tfplan.Change) bool { return len(c.Diff()) > 0 }) {
		return false
	}
	wanted := setOf(addresses)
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

func complete(plan *tfplan.Plan) error {
	if plan.Failed() || plan.Missing {
		return fmt.Errorf("its plan fails: %s", plan.Diagnostics.Errors())
	}
	return nil
}

func undeclared(action string, change *tfplan.Change) error {
	return fmt.Errorf("the targeted plan would also %s %s, which is not part of this fix; apply or revert that change first", action, nameOf(change))
}

// pendingMoves lists the moved blocks that the plan would carry out. Terraform
// refuses a targeted plan that leaves one out.
func pendingMoves(plan *tfplan.Plan) []string {
	var moves []string
	for _, change := range plan.Changes {
		if !change.MovedFrom.IsZero() {
			moves = append(moves, fmt.Sprintf("It would also carry out the pending move of %s to %s.", change.MovedFrom, change.Address))
		}
	}
	return moves
}

// destroys reports whether a plan destroys the object that a change of another
// plan is about, under either of its addresses.
func destroys(plan *tfplan.Plan, change *tfplan.Change) bool {
	earlier := counterpart(plan, change)
	return earlier != nil && earlier.Action.Destroys()
}

func creates(plan *tfplan.Plan, addr addrs.Address) bool {
	change := plan.Change(addr)
	return change != nil && change.Action == tfplan.Create
}

func counterpart(plan *tfplan.Plan, change *tfplan.Change) *tfplan.Change {
	if change.Deposed != "" {
		return change // a deposed object is deleted by every plan
	}
	if earlier := plan.Change(change.MovedFrom); earlier != nil {
		return earlier
	}
	return plan.Change(change.Address)
}

func addsDestroy(change *tfplan.Change) error {
	var forced []string
	for _, path := range change.ReplacePaths {
		forced = append(forced, path.String())
	}
	if len(forced) == 0 {
		return fmt.Errorf("the next plan would then %s %s", change.Action, nameOf(change))
	}
	return fmt.Errorf("the next plan would then %s %s, because of %s", change.Action, nameOf(change), strings.Join(forced, ", "))
}

func nameOf(change *tfplan.Change) string {
	if change.Deposed != "" {
		return fmt.Sprintf("%s (deposed object %s)", change.Address, change.Deposed)
	}
	return change.Address.String()
}

func setOf(addresses []addrs.Address) map[addrs.Address]bool {
	set := make(map[addrs.Address]bool, len(addresses))
	for _, addr := range addresses {
		set[addr] = true
	}
	return set
}
