package reference

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

func destroyCommand(pass *detect.Pass) string {
	return pass.Engine.Command() + " destroy -refresh=false"
}

// blocksDestroy plans the destroy without a refresh, because the failed plan does
// not show which objects it would delete.
func blocksDestroy(ctx context.Context, pass *detect.Pass, f *detect.Finding) {
	f.Summary = strings.TrimSuffix(f.Summary, "the plan fails") + "the destroy cannot be planned"
	type key struct{}
	plan := detect.Memo(pass, key{}, func() *tfplan.Plan {
		// if this fails, the advice is given unconfirmed
		plan, _ := pass.Speculate(ctx, terraform.PlanRequest{NoRefresh: true})
		return cmp.Or(plan, &tfplan.Plan{Missing: true})
	})
	if plan.Failed() {
		f.Evidence = append(f.Evidence, "without a refresh the destroy fails too: "+plan.Diagnostics.Errors().String())
		f.Advice += "\nFor the destroy, you can also replace the missing value with a fixed value."
		return
	}
	f.Advice = "Check that the provider points at the right server or account. Then run `" + destroyCommand(pass) +
		"`. That command uses the stored state, and does not see changes made since the last apply."
	if plan.Missing {
		return
	}
	doomed := lists.Where(plan.Changes, func(c *tfplan.Change) bool { return c.Action.Destroys() && !c.Address.Data })
	f.Evidence = append(f.Evidence,
		"without a refresh the destroy can be planned, and deletes "+words.Count(len(doomed), "object"))
	f.Evidence = append(f.Evidence, detect.Listed(lists.Where(doomed, pass.HoldsData), func(c *tfplan.Change) string {
		return fmt.Sprintf("%s would lose its %s", c.Address, pass.LossOf(c.Address, c.Before()).Holds)
	})...)
}
