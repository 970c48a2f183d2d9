package resource

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfplan"
)

const reimportAsNewType = "Replace the state entry with an import under the new type"

// formerTypes maps a type to the type that replaced it, where the names do not show the relation.
var formerTypes = map[string]string{
	"null_resource": "terraform_data", "aws_s3_bucket_object": "aws_s3_object",
	"aws_alb": "aws_lb", "aws_alb_listener": "aws_lb_listener", "aws_alb_listener_rule": "aws_lb_listener_rule",
	"aws_alb_target_group": "aws_lb_target_group", "kubernetes_daemonset": "kubernetes_daemon_set",
}

// familyOf is equal for the types that manage the same kind of object. Types of different families
// are never compared: a role and a user with the same name are two objects.
func familyOf(resourceType string) string {
	return cmp.Or(formerTypes[resourceType], detect.Unversioned(resourceType))
}

// findRetypes pairs the remaining deletes with creates of a different type.
func findRetypes(search *renameSearch, covered map[addrs.Address]bool) []match {
	pass := search.pass
	deletes := lists.Where(deletesOf(pass, pass.Plan), func(c *candidate) bool { return !covered[c.address] })
	if len(deletes) == 0 {
		return nil
	}
	var creates []*candidate
	for _, change := range pass.Plan.Changes {
		if isNew(pass, change) && !covered[change.Address] {
			to, _ := createOf(pass, change.Address, change.After())
			creates = append(creates, to)
		}
	}
	matches := lists.Where(search.dictated.settle(deletes, creates), func(m match) bool { return !m.keepsType() })
	dictated := lists.Set(slices.Collect(maps.Values(search.dictated.moves)))
	byIdentity := map[string][]*candidate{}
	for _, to := range creates {
		if identity := identityAcrossTypes(pass, to, pass.ProviderOf(to.address)); !dictated[to.address] {
			byIdentity[identity] = append(byIdentity[identity], to)
		}
	}
	var found []match
	for _, from := range deletes {
		provider := pass.State.Object(storedAt(pass.Plan.Change(from.address))).Provider
		identity := identityAcrossTypes(pass, from, provider)
		if identity == "" || search.dictated.names(from.address) {
			continue
		}
		for _, to := range byIdentity[identity] {
			if to.address.Type != from.address.Type && detect.InSameScope(from.values[0], to.values[0]) {
				found = append(found, settled(from, to, byValues))
			}
		}
	}
	return append(matches, undisputed(found)...)
}

// identityAcrossTypes returns the object's name on its server, or its address if it has no
// server, or else "". The other attributes often differ between two types.
func identityAcrossTypes(pass *detect.Pass, c *candidate, provider addrs.ProviderConfig) string {
	object, family := c.values[0], familyOf(c.address.Type)
	if detect.IsLogical(family) {
		return family + " " + fullName(c.address)
	}
	metadata := object.Get("metadata", "0")
	parts := []attr.Value{metadata.Get("name"), metadata.Get("namespace")}
	if parts[0].Text() == "" {
		parts = []attr.Value{object.Get("name")}
	}
	if names := pass.UniqueNames(family, object); parts[0].Text() == "" && len(names) > 0 {
		parts = []attr.Value{attr.String(names[0])}
	}
	if parts[0].Text() == "" || attr.List(parts...).HasUnknown() {
		return ""
	}
	return fmt.Sprintf("%s %s %q", family, provider, lists.Map(parts, attr.Value.Text))
}

func (m match) keepsType() bool { return m.from.address.Type == m.to[0].address.Type }

func retypeFindings(ctx context.Context, pass *detect.Pass, matches []match) []detect.Finding {
	var findings []detect.Finding
	blocks := newHandOver(pass, matches, func(match) *detect.Pass { return pass })
	texts := newPlanTexts(pass, pass.Plan)
	types := func(m match) [2]string { return [2]string{m.from.address.Type, m.to[0].address.Type} }
	for _, alike := range lists.GroupBy(matches, types) {
		statements, sizes := statementsFor(pass, alike)
		refusal := refusesMove(ctx, pass, lists.Map(statements, func(s statement) hcledit.Block { return s.Moved }))
		renames := lists.Map(alike, func(m match) rename { return rename{m, pass.Plan, texts} })
		objections := objectionsTo(ctx, pass, renames, statements)
		for i, r := range renames {
			m, refusal := r.match, refusal
			if objection := objections[statements[i]]; objection != "" {
				refusal = servesAll + objection
			}
			f := r.newFinding(pass)
			r.describe(pass, &f, nil)
			f.Title, f.Group = "New type", statements[i].group(m, sizes[statements[i]])
			if m.basis != byUser {
				f.Evidence[0] = "both types manage the same kind of object, and both resources have the same name"
			}
			if refusal == "" {
				f.Fixes = []fix.Fix{m.movedBlockFix(pass, statements[i], sizes[statements[i]])}
			} else {
				f.Evidence = append(f.Evidence, refusal)
				f.Fixes = m.importFixes(pass, blocks, &f)
			}
			findings = append(findings, weighData(pass, r.deletion(), f))
		}
	}
	return findings
}

// refusesMove says why moved blocks cannot change the type, or returns "". Only the provider
// knows this, so it makes a plan.
func refusesMove(ctx context.Context, pass *detect.Pass, blocks []hcledit.Block) string {
	switch {
	case !pass.Engine.MovesAcrossTypes():
		return "a moved block cannot change the type with " + pass.Engine.String()
	case pass.Plan.Saved:
		return "a new plan is needed to check whether a moved block can change the type"
	}
	var overlay terraform.Overlay
	err := overlay.Declare(lists.Distinct(blocks)...)
	plan := &tfplan.Plan{}
	if err == nil {
		plan, err = pass.Speculate(ctx, terraform.PlanRequest{Overlay: overlay, NoRefresh: true})
	}
	if err != nil {
		return "a moved block could not be tried: " + err.Error()
	}
	for _, d := range plan.Diagnostics.Errors() {
		if len(pass.Plan.Diagnostics.Mentioning(d.Summary)) == 0 {
			return "a moved block cannot change the type: " + d.Summary
		}
	}
	return ""
}

func (m match) importFixes(pass *detect.Pass, blocks *handOver, f *detect.Finding) []fix.Fix {
	var fixes []fix.Fix
	if id := importIDOf(pass, m); id != "" && pass.Engine.HasImportBlocks() {
		live, secrets := m.from.values[0], map[string]attr.Value{}
		for _, name := range live.Keys() {
			if live.Get(name).IsSensitive() {
				secrets[name] = live.Get(name)
			}
		}
		object := fix.Reimported{
			From: storedAt(pass.Plan.Change(m.from.address)), Secrets: attr.Object(secrets),
			Import: terraform.Import{Address: m.to[0].address, ID: id},
		}
		fixes = append(fixes, fix.Fix{
			Kind: fix.KindReimport, Risk: fix.Review, Title: reimportAsNewType,
			Steps: []fix.Step{fix.Reimport{Objects: []fix.Reimported{object}}},
		})
	}
	if offered, ok := blocks.edit(m, pass, fix.OwnRoot, f); ok {
		offered.Afterwards = strings.TrimSpace(offered.Afterwards)
		fixes = append(fixes, offered)
	}
	return fixes
}
