package unknown

import (
	"fmt"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/words"
)

// A wait is one part of the configuration that cannot be planned yet.
type wait struct {
	name     string // such as "the count of aws_eip.this" or "provider kubernetes"
	location addrs.Location
	needs    []eval.Need // never empty
	errors   tfdiags.Diagnostics
	evidence []string
	// unreliable are the instances for which the plan is not reliable until the wait is resolved.
	unreliable []addrs.Address
	// caution says what not to do in the meantime, and prevention how to avoid the wait in future.
	caution, prevention string
}

// needsKnownValue recognises the engine's error for an expression whose value is not known.
func needsKnownValue(d tfdiags.Diagnostic) bool {
	return !d.Location.IsZero() && d.Mentions("determined until apply", "known only after apply",
		"not be known until apply", "must be known")
}

// expressionWaits finds each expression that the engine must know during the plan
// and does not, such as a count, a for_each or an import ID.
func expressionWaits(pass *detect.Pass) []wait {
	var waits []wait
	errs := pass.Plan.Diagnostics.Errors().Where(needsKnownValue)
	for _, group := range lists.GroupBy(errs, func(d tfdiags.Diagnostic) addrs.Location { return d.Location }) {
		expressions := pass.ExpressionsAt(group[0].Location)
		needs := pass.Awaited(expressions)
		if len(needs) == 0 {
			continue
		}
		// Several module instances may share the line. Name an instance that waits.
		x := expressions[slices.IndexFunc(expressions, func(x eval.Expression) bool {
			return len(pass.Awaited([]eval.Expression{x})) > 0
		})]
		w := wait{
			name: x.String(), location: group[0].Location, needs: needs, errors: group,
			prevention: preventionOf(x, needs),
		}
		w.evidence = detect.Listed(needs, func(need eval.Need) string {
			return fmt.Sprintf("%s (%s) comes from %s", w.name, w.location, need)
		})
		waits = append(waits, w)
	}
	return waits
}

func preventionOf(x eval.Expression, needs []eval.Need) string {
	if prevention := deferralPrevention(needs); prevention != "" {
		return prevention
	}
	switch x.Argument.String() {
	case "for_each":
		return "To prevent this in future, give for_each a map whose keys you write yourself, and put the attributes " +
			"that are known only after apply in the map's values. If the block has instances already, add moved " +
			"blocks for the new keys."
	case "count", "lifecycle.enabled":
		return "To prevent this in future, base the argument on a value that is known before apply, such as a " +
			"variable that is true or false, or the length of a list that you write yourself."
	}
	return "To prevent this in future, give the argument a value that is known before apply."
}

// deferralPrevention returns the advice for a value whose read a depends_on delays, or "".
func deferralPrevention(needs []eval.Need) string {
	var places []string
	for _, need := range needs {
		if place := need.DependsOn.String(); place != "" && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	if len(places) == 0 {
		return ""
	}
	return fmt.Sprintf("The depends_on at %s delays the read of a data source whenever one of its dependencies has a "+
		"pending change. To prevent this in future, remove the depends_on, or pass the value in as a variable.",
		words.And(places))
}

// failedAt says where the errors are, and what the first error says.
func failedAt(errs tfdiags.Diagnostics) string {
	text, at := detect.FirstError(errs)
	if at[0].IsZero() { // an error of the provider configuration is the most informative
		return "the plan fails: " + text
	}
	return "the plan fails at " + words.Few(words.Of(at), 3) + ": " + text
}
