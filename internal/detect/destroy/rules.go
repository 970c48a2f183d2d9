// Package destroy accounts for the deletes and replacements that no more specific rule
// has: what each loses, where it begins, and how to avoid it.
package destroy

import (
	"context"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
)

// Rules returns the family.
func Rules() []detect.Rule { return detect.FamilyDestroy.Of(atRiskRule, replacedRule) }

const atRiskID = "resource-at-risk"

const waysOut = "`edit` puts the old value back where it is written, in a `.tf` or tfvars file. `ignore` adds the " +
	"attribute to `ignore_changes`. `apply` first applies the pending change that a data source waits for. " +
	"`untaint` keeps a tainted object that others follow. These fixes take back or run your own change, so " +
	"`--fix` takes one only if `--use` names its kind."

var atRiskRule = detect.Rule{
	ID: atRiskID, Title: "Data at risk", Severity: detect.Error,
	Kinds: []fix.Kind{fix.KindEdit, fix.KindIgnore, fix.KindApply, fix.KindUntaint},
	Doc: "The plan deletes or replaces an object that holds data, a secret or a key, " +
		"or `prevent_destroy` stops it.\n\n" +
		"The finding names the attribute that forces the replacement, and follows its value back to where it " +
		"changed. All that follows from one change is one finding. It is a warning if you asked for that very " +
		"object to go: you removed its block or its key, or used `-replace`, `--destroy`, `keepers` or a trigger.\n\n" +
		waysOut + " To go ahead, paste the `ignore` block that the finding prints into `.tfrepair.hcl`.",
	Stage: detect.Late, NeedsOnlyPlan: true, IgnoredByAttribute: true, OnRequest: true, ProviderConfirms: true,
	Run: reporting(true),
}

var replacedRule = detect.Rule{
	ID: "resource-replaced", Title: "Replaced", Severity: detect.Info,
	Kinds: []fix.Kind{fix.KindEdit, fix.KindIgnore, fix.KindApply, fix.KindUntaint},
	Doc: "The plan deletes or replaces objects that are not known to hold data.\n\n" +
		"There is one finding for each cause, which lists what follows from it. If one of these types does hold " +
		"data, say so with a `stateful` block in `.tfrepair.hcl`.\n\n" + waysOut,
	Stage: detect.Late, NeedsOnlyPlan: true, IgnoredByAttribute: true, OnRequest: true, ProviderConfirms: true,
	Run: reporting(false),
}

// reporting returns the function of the rule for the groups that do, or do not, lose something.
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
