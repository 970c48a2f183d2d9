// Package destroy reports the deletes and replacements that no more specific rule explains:
// which data each one loses, what causes it, and how to avoid it.
package destroy

import (
	"context"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
)

// Rules returns the family.
func Rules() []detect.Rule { return detect.FamilyDestroy.Of(atRiskRule, replacedRule) }

const atRiskID = "resource-at-risk"

const fixesDoc = "`edit` restores the old value in the `.tf` or tfvars file that sets it. `ignore` adds the " +
	"attribute to `ignore_changes`. `apply` first applies the pending change that a data source waits for. " +
	"`untaint` keeps a tainted object whose replacement would also replace other objects. These fixes revert or " +
	"apply a change that you made, so `--fix` runs one only if `--use` names its kind."

var atRiskRule = detect.Rule{
	ID: atRiskID, Title: "Data at risk", Severity: detect.Error,
	Kinds: []fix.Kind{fix.KindEdit, fix.KindIgnore, fix.KindApply, fix.KindUntaint},
	Doc: "The plan deletes or replaces an object that holds data, a secret or a key, " +
		"or `prevent_destroy` stops the plan.\n\n" +
		"The finding names the attribute that forces the replacement, and traces its value back to where it changed. " +
		"All the objects that one change destroys are in one finding. The finding is a warning if you asked to " +
		"destroy exactly that object: you removed its block or its key, or you used `-replace`, `--destroy`, " +
		"`keepers` or a trigger.\n\n" +
		fixesDoc + " To go ahead, paste the `ignore` block that the finding prints into `.tfrepair.hcl`.",
	Stage: detect.Late, NeedsOnlyPlan: true, IgnoredByAttribute: true, OnRequest: true, ProviderConfirms: true,
	Run: reporting(true),
}

var replacedRule = detect.Rule{
	ID: "resource-replaced", Title: "Replaced", Severity: detect.Info,
	Kinds: []fix.Kind{fix.KindEdit, fix.KindIgnore, fix.KindApply, fix.KindUntaint},
	Doc: "The plan deletes or replaces objects that are not known to hold data.\n\n" +
		"There is one finding for each cause, which lists the objects that the cause destroys. If one of these types " +
		"does hold data, declare that with a `stateful` block in `.tfrepair.hcl`.\n\n" + fixesDoc,
	Stage: detect.Late, NeedsOnlyPlan: true, IgnoredByAttribute: true, OnRequest: true, ProviderConfirms: true,
	Run: reporting(false),
}

// reporting returns the RunFunc that reports the groups that lose data if atRisk is set, and
// otherwise the other groups.
func reporting(atRisk bool) detect.RunFunc {
	return func(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
		type key struct{}
		var findings []detect.Finding
		for _, g := range detect.Memo(pass, key{}, func() []group { return groupsOf(ctx, pass) }) {
			if (g.severity() > detect.Info) == atRisk {
				findings = append(findings, g.finding(ctx))
			}
		}
		return findings, nil
	}
}
