package executor

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

// undeclaredDestroys lists the deletes and replacements that a plan has gained, and that none of the steps
// declared. An object that the earlier, failing plan did not reach does not count, since its change may already
// have been pending. The consumers are an exception: they use a value that the steps replace permanently.
func (t *target) undeclaredDestroys(plan *tfplan.Plan, tasks []*task, consumers ...addrs.Address) []*tfplan.Change {
	declared := map[addrs.Address]bool{}
	for _, k := range tasks {
		maps.Copy(declared, lists.Set(k.mayDestroy))
	}
	before := t.Snapshot.Plan
	return lists.Where(plan.Changes, func(change *tfplan.Change) bool {
		if !change.Action.Destroys() || change.Address.Data || declared[change.Address] {
			return false
		}
		wasUnreached := before.Failed() && counterpart(before, change) == nil
		return !destroys(before, change) && (!wasUnreached || slices.Contains(consumers, change.Address))
	})
}

// destroys reports whether a plan destroys the object of a change from another plan. It looks at the object's
// address before and after a move.
func destroys(plan *tfplan.Plan, change *tfplan.Change) bool {
	earlier := counterpart(plan, change)
	return earlier != nil && earlier.Action.Destroys()
}

// cancels reports whether a plan keeps an object that a change of an earlier plan replaces.
func cancels(plan *tfplan.Plan, change *tfplan.Change) bool {
	later := plan.Change(change.Address)
	return change.Action == tfplan.Replace && later != nil && !later.Action.Destroys()
}

func counterpart(plan *tfplan.Plan, change *tfplan.Change) *tfplan.Change {
	if change.Deposed != "" {
		return change // a deposed object is deleted by every plan
	}
	return cmp.Or(plan.Change(change.MovedFrom), plan.Change(change.Address))
}

func addsDestroy(change *tfplan.Change) error {
	return ErrAddsDestroy.About(change.Address.String(), "the next plan would then %s", destruction(change))
}

func destruction(change *tfplan.Change) string {
	text := fmt.Sprintf("%s %s", change.Action, nameOf(change))
	if len(change.ReplacePaths) > 0 {
		text += ", because of " + strings.Join(words.Of(change.ReplacePaths), ", ")
	}
	return text
}
