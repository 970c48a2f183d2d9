package drift

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runlog"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

var driftRule = detect.Rule{
	ID: "drift", Title: "Drift", Severity: detect.Warning,
	Kinds: []fix.Kind{fix.KindApply, fix.KindEdit, fix.KindIgnore},
	Doc: "An object was changed or deleted outside Terraform, and the next apply would undo that.\n\n" +
		"These are not drift: null instead of empty, reordered JSON, computed attributes, attributes in " +
		"`ignore_changes`, and your edits to the configuration. The finding is an error if a deleted object held " +
		"data, or if undoing the change replaces an object that holds data. Drift that may widen access is listed " +
		"first, and drift in tags and labels last.\n\n" +
		"`apply` undoes the change with a targeted apply. `edit` keeps the change by writing the live value to the " +
		"file that sets it. If that would change anything else, `edit` ignores exactly that attribute instead. " +
		"`ignore` adds the narrowest path to `ignore_changes`. `--attribute` limits `edit` and `ignore` to some " +
		"attributes, and the app has a choice for each attribute. A sensitive value is never shown or written.",
	IgnoredByAttribute: true, NeedsOnlyPlan: true,
	Run: drift,
}

func drift(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
	var findings []detect.Finding
	for _, outside := range pass.Plan.Drift {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		planned := pass.Plan.Change(outside.Address)
		switch {
		case planned == nil || outside.Address.Data || outside.Deposed != "":
		case outside.Action == tfplan.Delete:
			// A time_rotating reports itself as deleted when its time is up.
			if planned.Action == tfplan.Create && !planned.Importing && outside.Address.Type != "time_rotating" {
				findings = append(findings, deleted(pass, outside, planned))
			}
		case planned.Action == tfplan.Update && isDeletedPolicy(outside):
			findings = append(findings, deleted(pass, outside, planned))
		case planned.Action == tfplan.Update || planned.Action == tfplan.Replace:
			if object := driftOf(pass, outside, planned); len(object.attributes) > 0 {
				findings = append(findings, object.finding(ctx))
			}
		}
	}
	return findings, nil
}

// driftOf returns an object's drift, without the attributes that diff-perpetual explains. Nobody changed those.
func driftOf(pass *detect.Pass, outside, planned *tfplan.Change) driftedObject {
	object := driftedObject{pass: pass, planned: planned, conflicts: conflictsOf(pass)[outside.Address]}
	rewritten := respellings(pass, planned)
	all := driftedAttributes(pass.IgnoredChanges(outside.Address), outside, planned)
	object.attributes = lists.Where(all, func(d driftedAttribute) bool {
		return !slices.ContainsFunc(object.conflicts, func(f conflict) bool {
			return f.explainsAll && f.path.Contains(d.path)
		}) &&
			!slices.ContainsFunc(rewritten, func(r respelling) bool { return r.path.Contains(d.path) })
	})
	concealSuspected(object.attributes, outside, planned)
	return object
}

// groupOf assumes that the same change to several instances of a block has one cause.
func groupOf(rule string, addr addrs.Address, paths []attr.Path) string {
	if addr == addr.Block() {
		return ""
	}
	return strings.Join(append([]string{rule + ":" + addr.Block().String()}, words.Of(paths)...), " ")
}

// isDeletedPolicy recognises a deleted Vault policy, which the provider reads as an empty
// policy. Vault does not allow empty policies, so there is no value to keep.
func isDeletedPolicy(outside *tfplan.Change) bool {
	return outside.Address.Type == "vault_policy" && outside.After().Get("policy").IsEmpty()
}

func deleted(pass *detect.Pass, outside, planned *tfplan.Change) detect.Finding {
	addr := planned.Address
	create := fix.Fix{
		Kind: fix.KindApply, Risk: fix.Review, Title: "Create it again",
		Steps: []fix.Step{applying(addr, planned.Action)}, Settles: fix.Diff{Address: addr},
	}
	finding := detect.Finding{
		Address: addr, Severity: detect.Warning, Title: "Deleted outside Terraform", Group: groupOf("drift", addr, nil),
		Summary:  fmt.Sprintf("%s is gone, and the next apply would create it again", addr),
		Evidence: []string{"it is in the state, and its provider no longer finds it"},
		Sides:    detect.Sides{Config: "declared", State: "present", Live: "not found"},
		Advice: "If it was deleted on purpose, remove it from the configuration. If everything looks deleted, check " +
			"which server or account the provider uses.",
	}
	// If an object holds only a value, the apply restores that value from the configuration.
	if holds := pass.LossOf(addr, outside.Before()).Holds; holds != "" && holds != "value" {
		finding.Severity, finding.Title = detect.Error, "Deleted with its data"
		finding.Summary = fmt.Sprintf("%s is gone with its %s, and the next apply would create an empty one",
			addr, holds)
		finding.Advice = "First restore the object from a backup under the same name, " +
			"and run tfrepair again before you apply. " + finding.Advice
		create.Title, create.OnRequest = "Create an empty one, without its "+holds, true
		create.Afterwards = fmt.Sprintf("%s is empty: its %s must still be restored.", addr, holds)
	}
	if guardTypes.MatchString(addr.Type) {
		finding.Rank, finding.Summary = rankAccess, finding.Summary+"; its absence may widen access"
	}
	finding.Fixes = []fix.Fix{create}
	clashed := func(d runlog.Diagnostic) bool { return d.Concerns(addr.String()) && d.Mentions("already exists") }
	if slices.ContainsFunc(pass.Log.Errors(), clashed) {
		finding.Evidence = append(finding.Evidence,
			"the log shows a create that failed because the object already exists")
		finding.Advice, finding.Fixes = "Someone has probably created it again with a new ID. "+
			"Remove the old entry with `"+fix.Shell(pass.Engine.Command(), "state", "rm", addr.String())+
			"`, and run tfrepair with the same log to adopt the new object.", nil
	}
	return finding
}

func (o driftedObject) finding(ctx context.Context) detect.Finding {
	addr, paths := o.planned.Address, pathsOf(o.attributes)
	finding := detect.Finding{
		Address: addr, Severity: detect.Warning, Rank: o.attributes[0].rank, ByAttribute: o.compose,
		Group:      groupOf("drift", addr, paths),
		Attributes: lists.Map(o.attributes, driftedAttribute.shown),
		Evidence:   lists.Map(o.attributes, driftedAttribute.evidence),
	}
	finding.Evidence = append(finding.Evidence, o.pass.WhoChanged(ctx, o.planned, paths)...)
	how := ""
	if finding.Rank == rankAccess {
		finding.Title, how = "Drift that widens access", " in a way that may widen access"
	}
	finding.Summary = fmt.Sprintf("%s was changed outside Terraform (%s)%s, and the next apply would undo that",
		addr, detect.NameOrCount(paths), how)
	if own := ownEdits(o.planned, paths); len(own) > 0 && len(o.conflicts) == 0 {
		finding.Evidence = append(finding.Evidence,
			"the configuration also changes "+detect.NameOrCount(own)+", and an apply cannot skip that change")
	}
	order := []fix.Kind{fix.KindApply, fix.KindEdit, fix.KindIgnore}
	if o.forcesReplacement(paths) {
		order = []fix.Kind{fix.KindEdit, fix.KindApply, fix.KindIgnore}
		finding.Summary += " by replacing the object"
		finding.Covers = []addrs.Address{addr}
		if holds := o.pass.LossOf(addr, o.planned.Before()).Holds; holds != "" {
			finding.Severity, finding.Summary = detect.Error, finding.Summary+", which loses its "+holds
		}
	}
	o.addFixes(ctx, &finding, order)
	return finding
}

func (o driftedObject) addFixes(ctx context.Context, finding *detect.Finding, order []fix.Kind) {
	for _, kind := range order {
		switch offered, err := o.all(ctx, kind); {
		case err == nil:
			// If the preferred fix is not possible, the next fix does not become the recommended one.
			isPromoted := len(finding.Fixes) == 0 && kind != order[0] &&
				(o.planned.Action == tfplan.Update || kind != fix.KindEdit)
			offered.OnRequest = offered.OnRequest || isPromoted
			finding.Fixes = append(finding.Fixes, offered)
		case kind == fix.KindEdit:
			finding.Advice = "To keep the change, put it in the configuration by hand: " + err.Error() + "."
			if len(o.attributes) > 1 {
				finding.Advice += " To keep or ignore only some attributes, add --attribute to --use."
			}
		case kind == fix.KindApply:
			finding.Evidence = append(finding.Evidence, err.Error())
		}
	}
}
