package failedrun

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/words"
)

var (
	finalPlan        = regexp.MustCompile(`When expanding the plan for (.+?) to include new values learned so far`)
	invalidAttribute = regexp.MustCompile(`produced an invalid new value for \.(\w+)`)
)

// A changedPlan is an instance for which the provider's plan during the apply differed from its first plan.
type changedPlan struct {
	addr addrs.Address
	// attributes are the attributes that differed. The list is empty if the action differed.
	attributes []string
	errs       tfdiags.Diagnostics
}

// changedPlans skips the instances that have been applied since. It takes no value from the errors,
// because a value may be a secret that is in no state and so cannot be masked.
func changedPlans(pass *detect.Pass, errs tfdiags.Diagnostics) []changedPlan {
	addressIn := func(d tfdiags.Diagnostic) (addr addrs.Address) {
		if match := finalPlan.FindStringSubmatch(d.Text()); match != nil {
			addr, _ = addrs.ParseAddress(match[1]) // a CI system may have masked it
		}
		return addr
	}
	var changed []changedPlan
	for _, group := range lists.GroupBy(errs.Mentioning("inconsistent final plan"), addressIn) {
		c := changedPlan{addr: addressIn(group[0]), errs: group}
		for _, d := range group {
			if match := invalidAttribute.FindStringSubmatch(d.Text()); match != nil {
				c.attributes = append(c.attributes, match[1])
			}
		}
		c.attributes = slices.Compact(slices.Sorted(slices.Values(c.attributes)))
		if isPending(pass, c.addr) {
			changed = append(changed, c)
		}
	}
	return changed
}

// expressions returns the expressions of the attributes that differed.
func (c changedPlan) expressions(pass *detect.Pass) []eval.Expression {
	return lists.Where(pass.ExpressionsOf(c.addr), func(x eval.Expression) bool {
		return slices.Contains(c.attributes, x.Argument[0])
	})
}

func findChangedPlans(_ context.Context, pass *detect.Pass, errs tfdiags.Diagnostics) []detect.Finding {
	return lists.Map(changedPlans(pass, errs), func(c changedPlan) detect.Finding {
		what := "its action"
		if len(c.attributes) > 0 {
			what = words.And(c.attributes)
		}
		f := detect.Finding{
			Subject: "final-plan:" + c.addr.String(), Address: c.addr, FromLog: true, Severity: detect.Warning,
			Title: "Plan changed during the apply", Explains: detect.Explaining(c.errs...),
			Summary:  fmt.Sprintf("the provider changed its plan for %s during the apply", c.addr),
			Evidence: []string{"during the failed run, the provider changed its plan for " + what},
		}
		awaited := append(pass.Awaited(pass.ExpressionsOf(c.addr)), pass.AwaitedByProvider(pass.ProviderOf(c.addr))...)
		f.Evidence = append(f.Evidence, detect.Listed(awaited, func(need eval.Need) string {
			return "still not known until apply: " + need.String()
		})...)
		switch {
		case len(awaited) > 0:
			f.Severity, f.Summary = detect.Error,
				f.Summary+", and will probably do so again, because the resource's inputs are still not known"
			f.Advice = adviseOnUnknowns(pass, awaited)
		case pass.Plan.Change(c.addr) == nil:
			f.Advice = "The plan fails before it reaches this resource, " +
				"so it does not show whether the next apply will have this error."
		default:
			f.Summary += "; its inputs are known now, so the next apply should pass"
			f.Advice = "Make a new plan and apply it. If the error happens again, the provider gives another value " +
				"each time that it plans: upgrade the provider, or report the bug."
		}
		return f
	})
}

func adviseOnUnknowns(pass *detect.Pass, awaited []eval.Need) string {
	command := []string{pass.Engine.Command(), "apply"}
	for _, need := range awaited {
		if need.From.IsZero() {
			return fmt.Sprintf("The value of %s is unknown in every plan. Use a value that is kept in the state, "+
				"such as an attribute of time_static or random_uuid, or pass the value in a variable.", need.Name)
		}
		if target := "-target=" + need.From.String(); !slices.Contains(command, target) {
			command = append(command, target)
		}
	}
	return fmt.Sprintf("The provider plans wrongly while a value is not known. Run `%s` first and read its plan, "+
		"then apply the rest. A later version of the provider may fix this.", fix.Shell(command...))
}
