package resource

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runlog"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

var driftRule = detect.Rule{
	ID: "drift", Title: "Drift", Severity: detect.Warning, Kinds: []fix.Kind{fix.KindApply, fix.KindEdit},
	Doc: "An object was changed or deleted outside Terraform, and the next apply would undo that.\n\n" +
		"Null against empty, reordered JSON, computed attributes, `ignore_changes` and your own edits are not " +
		"drift. It is an error if undoing the change replaces an object that holds data.\n\n" +
		"`apply` undoes the change with a targeted apply. `edit` keeps it: it writes the live value where the " +
		"attribute is a literal that no other instance or environment shares, and adds `ignore_changes` " +
		"elsewhere. A sensitive value is never shown or written.",
	IgnoredByAttribute: true, NeedsOnlyPlan: true,
	Run: drift,
}

// A driftedAttribute is one attribute that was changed outside Terraform, and that the
// plan changes again.
type driftedAttribute struct {
	path                     attr.Path
	stored, live, configured attr.Value
}

func drift(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
	var findings []detect.Finding
	for _, outside := range pass.Plan.Drift {
		planned := pass.Plan.Change(outside.Address)
		switch {
		case planned == nil || outside.Address.Data || outside.Deposed != "":
		case outside.Action == tfplan.Delete:
			// A time_rotating reports itself as deleted when its time is up.
			if planned.Action == tfplan.Create && !planned.Importing && outside.Address.Type != "time_rotating" {
				findings = append(findings, deleted(pass, planned))
			}
		case planned.Action == tfplan.Update && isDeletedPolicy(outside):
			findings = append(findings, deleted(pass, planned))
		case planned.Action == tfplan.Update || planned.Action == tfplan.Replace:
			if found := driftedAttributes(pass.IgnoredChanges(outside.Address), outside, planned); len(found) > 0 {
				findings = append(findings, changed(ctx, pass, planned, found))
			}
		}
	}
	return findings, nil
}

// mirrors maps the attributes that providers compute from others to those others.
var mirrors = map[string]string{"tags_all": "tags", "effective_labels": "labels", "terraform_labels": "labels"}

func driftedAttributes(ignored detect.IgnoredChanges, outside, planned *tfplan.Change) []driftedAttribute {
	var found []driftedAttribute
	for _, difference := range outside.Diff() {
		d := driftedAttribute{
			difference.Path, difference.Before, difference.After, planned.After().Get(difference.Path...),
		}
		switch {
		case len(d.path) == 0, detect.Satisfies(d.live, d.stored), detect.Satisfies(d.live, d.configured):
		// A replacement is planned from the configuration, ignored attributes too.
		case ignored.Covers(d.path):
		// The first refresh fills in defaults, and the user is now setting one.
		case len(d.path) == 1 && d.stored.IsNull() && !d.configured.IsZero():
		case isMirrored(outside, d.path), isUnwrittenTune(outside, d.path):
		default:
			found = append(found, d.masked())
		}
	}
	return found
}

func isMirrored(outside *tfplan.Change, path attr.Path) bool {
	source, ok := mirrors[path[0]]
	if !ok {
		return false
	}
	path = append(attr.Path{source}, path[1:]...)
	return !detect.Satisfies(outside.After().Get(path...), outside.Before().Get(path...))
}

var vaultMount = regexp.MustCompile(`^vault_(\w+_)?(mount|auth_backend|secret_backend)$`)

// isUnwrittenTune recognises the tune of a Vault mount whose create failed before it
// got that far. The entry then holds what was planned, and was never read back:
// that read would have stored the accessor.
func isUnwrittenTune(outside *tfplan.Change, path attr.Path) bool {
	return path[0] == "tune" && vaultMount.MatchString(outside.Address.Type) &&
		outside.Before().Get("accessor").IsEmpty() && !outside.After().Get("accessor").IsEmpty()
}

// masked hides all three values if any is sensitive: a live value that replaced
// a secret is very likely a secret too.
func (d driftedAttribute) masked() driftedAttribute {
	if d.stored.IsSensitive() || d.live.IsSensitive() || d.configured.IsSensitive() {
		d.stored, d.live, d.configured = d.stored.AsSensitive(), d.live.AsSensitive(), d.configured.AsSensitive()
	}
	return d
}

// isDeletedPolicy sees through the Vault provider, which reads a deleted policy
// as an empty one. Vault has no empty policies, so there is nothing to keep.
func isDeletedPolicy(outside *tfplan.Change) bool {
	return outside.Address.Type == "vault_policy" && outside.After().Get("policy").IsEmpty()
}

func deleted(pass *detect.Pass, planned *tfplan.Change) detect.Finding {
	addr := planned.Address
	finding := detect.Finding{
		Address: addr, Severity: detect.Warning, Title: "Deleted outside Terraform",
		Summary:  fmt.Sprintf("%s is gone, and the next apply would create it again", addr),
		Evidence: []string{"it is in the state, and its provider no longer finds it"},
		Sides:    detect.Sides{Config: "declared", State: "present", Live: "not found"},
		Advice: "If it was meant to go, remove it from the configuration. " +
			"If everything looks deleted, check which server or account the provider uses.",
		Fixes: []fix.Fix{applyFix("Create it again", fix.Review, addr, planned.Action)},
	}
	clashed := func(d runlog.Diagnostic) bool { return d.Concerns(addr.String()) && d.Mentions("already exists") }
	if slices.ContainsFunc(pass.Log.Errors(), clashed) {
		finding.Evidence = append(finding.Evidence,
			"the log shows a create that failed because the object already exists")
		finding.Advice, finding.Fixes = "Someone has probably made it again under a new ID. "+
			"Remove the old entry with `"+
			fix.Shell(pass.Engine.Command(), "state", "rm", addr.String())+"`, and run tfrepair with the same log "+
			"to adopt the new object.", nil
	}
	return finding
}

func changed(ctx context.Context, pass *detect.Pass, planned *tfplan.Change, found []driftedAttribute) detect.Finding {
	addr := planned.Address
	finding := detect.Finding{Address: addr, Severity: detect.Warning}
	var paths []attr.Path
	for _, d := range found {
		paths = append(paths, d.path)
		finding.Attributes = append(finding.Attributes, detect.Attribute{
			Name: d.path.String(), State: d.stored.String(), Live: d.live.String(), Config: d.configured.String(),
		})
		finding.Evidence = append(finding.Evidence,
			fmt.Sprintf("%s: %s in state, %s live, %s configured", d.path, d.stored, d.live, d.configured))
	}
	finding.Summary = fmt.Sprintf("%s was changed outside Terraform (%s), and the next apply would undo that",
		addr, nameOrCount(paths))

	keep, err := keepFix(ctx, pass, addr, found)
	if err != nil {
		finding.Advice = "To keep the change, put it in the configuration by hand: " + err.Error() + "."
	}
	undo, own := "Undo the change", ownEdits(planned, paths)
	if len(own) > 0 {
		undo += ", and apply your own to " + nameOrCount(own)
		finding.Evidence = append(finding.Evidence,
			"the configuration also changes "+nameOrCount(own)+", which an apply cannot leave out")
	}
	hasDrifted := func(path attr.Path) bool { return slices.ContainsFunc(paths, path.Overlaps) }
	switch {
	case planned.Action == tfplan.Update:
		finding.Fixes = append([]fix.Fix{applyFix(undo, fix.Review, addr, tfplan.Update)}, keep...)
	case slices.ContainsFunc(planned.ReplacePaths, hasDrifted):
		finding.Summary += " by replacing the object"
		finding.Covers = []addrs.Address{addr}
		if holds := pass.LossOf(addr, planned.Before()).Holds; holds != "" {
			finding.Severity, finding.Summary = detect.Error, finding.Summary+", which loses its "+holds
		}
		finding.Fixes = slices.Concat(keep, []fix.Fix{
			applyFix(undo+", replacing the object", riskOfDestroying(pass, planned), addr, tfplan.Replace),
		})
	default:
		finding.Evidence = append(finding.Evidence, "the plan replaces the object for another reason")
		finding.Fixes = keep
	}
	return finding
}

// ownEdits lists what the plan changes that did not drift.
func ownEdits(planned *tfplan.Change, drifted []attr.Path) []attr.Path {
	var own []attr.Path
	for _, d := range planned.Diff() {
		if len(d.Path) == 0 || mirrors[d.Path[0]] != "" {
			continue
		}
		if !detect.Satisfies(d.Before, d.After) && !slices.ContainsFunc(drifted, d.Path.Overlaps) {
			own = append(own, d.Path)
		}
	}
	return own
}

func applyFix(title string, risk fix.Risk, addr addrs.Address, action tfplan.Action) fix.Fix {
	step := fix.Apply{Intents: []fix.Intent{{Address: addr, Actions: []tfplan.Action{action}}}}
	return fix.Fix{Kind: fix.KindApply, Risk: risk, Title: title, Steps: []fix.Step{step}}
}

// nameOrCount names up to three attributes, and counts more.
func nameOrCount(paths []attr.Path) string {
	if len(paths) > 3 {
		return words.Count(len(paths), "attribute")
	}
	return strings.Join(words.Of(paths), ", ")
}
