package resource

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfplan"
)

var renamedRule = detect.Rule{
	ID: "resource-renamed", Title: "Renamed", Severity: detect.Warning,
	Kinds: []fix.Kind{fix.KindEdit, fix.KindMove}, ProviderConfirms: true,
	Doc: "The plan destroys an object at one address and creates the same one at another.\n\n" +
		"That happens when a resource is renamed, moves into or out of a module, or goes from `count` to " +
		"`for_each`. A delete and a create are paired if they have one provider configuration and agree in every " +
		"known attribute, or have the name that is the object's ID. It is an error for a type that holds data.\n\n" +
		"`edit` adds a `moved` block, which serves every workspace; `move` moves it in this workspace's state. " +
		"Only a one-to-one match has a fix. An ambiguous one lists its candidates.",
	// A rename looks, to a service's rules, like a loss and an orphan.
	Precedes: detect.FamilyVault,
	Run:      renamed,
}

// maxChain bounds the plans that are made to follow renames from parent to child.
const maxChain = 8

// A rename is a match with the plan in which it showed.
type rename struct {
	match
	plan *tfplan.Plan
}

func renamed(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
	renames, unfollowed := findRenames(ctx, pass)
	var findings []detect.Finding
	moved := map[addrs.Address]bool{}
	for _, r := range renames {
		if r.isOneToOne() {
			moved[r.to[0].address] = true
		}
	}
	for _, r := range renames {
		findings = append(findings, r.finding(pass, moved))
	}
	if unfollowed != nil {
		findings = append(findings,
			detect.NotChecked("renames", "for renames of what depends on the renamed resources", unfollowed))
	}
	return findings, nil
}

// findRenames matches what it can, plans as if those moves were made, and goes
// on with the creates whose attributes that plan has made known.
func findRenames(ctx context.Context, pass *detect.Pass) (renames []rename, unfollowed error) {
	var overlay terraform.Overlay
	borneOut := keyChanges{}
	for plan, depth := pass.Plan, 1; ; depth++ {
		matches, waiting := matchPlan(pass, plan)
		var unsure []rename
		settled := len(renames)
		for _, m := range borneOut.withoutStrangers(pass, plan, matches) {
			if !m.isOneToOne() {
				unsure = append(unsure, rename{m, plan})
				continue
			}
			renames = append(renames, rename{m, plan})
			unfollowed = errors.Join(unfollowed, overlay.Declare(m.block()))
		}
		switch {
		case !waiting || len(renames) == settled || unfollowed != nil:
		case pass.Plan.Saved:
			unfollowed = errors.New("that takes a new plan: run tfrepair without --plan")
		case !pass.Engine.HasMovedBlocks() || depth == maxChain:
			unfollowed = errors.New("they will show once these moves are made")
		default:
			plan, unfollowed = pass.Speculate(ctx, terraform.PlanRequest{Overlay: overlay})
			if unfollowed == nil && plan.Missing {
				unfollowed = fmt.Errorf("a plan with these moves fails: %s", plan.Diagnostics.Errors())
			}
			if unfollowed == nil {
				continue
			}
		}
		return append(renames, unsure...), unfollowed
	}
}

// matchPlan also reports whether an unmatched delete could yet be paired with
// a create whose attributes are unknown.
func matchPlan(pass *detect.Pass, plan *tfplan.Plan) (matches []match, waiting bool) {
	deletes := deletesOf(pass, plan)
	ready, unknown := createsOf(pass, plan, deletes)
	taken := map[addrs.Address]bool{}
	untaken := func(candidates []*candidate) []*candidate {
		return slices.DeleteFunc(slices.Clone(candidates), func(e *candidate) bool { return taken[e.address] })
	}
	pair := func(creates []*candidate) {
		for _, m := range new(matcher).pair(untaken(deletes), untaken(creates)) {
			matches, taken[m.from.address] = append(matches, m), true
			if m.isOneToOne() {
				taken[m.to[0].address] = true
			}
		}
	}
	pair(ready)
	pair(byName(slices.Concat(ready, unknown), deletes))
	kinds := map[string]bool{}
	for _, from := range untaken(deletes) {
		kinds[from.kind] = true
	}
	return matches, slices.ContainsFunc(untaken(unknown), func(to *candidate) bool { return kinds[to.kind] })
}

func (m match) block() hcledit.Moved {
	return hcledit.Moved{From: m.from.address.String(), To: m.to[0].address.String()}
}

func (r rename) finding(pass *detect.Pass, moved map[addrs.Address]bool) detect.Finding {
	from, to := r.from.address, r.to[0].address
	finding := detect.Finding{Address: from, Location: pass.Config.Location(to), Severity: detect.Warning}
	if r.isOneToOne() {
		r.describe(pass, &finding, moved)
	} else {
		r.describeCandidates(&finding)
	}
	if pass.HoldsData(r.plan.Change(from)) {
		finding.Severity = detect.Error
		finding.Evidence = append(finding.Evidence, "objects of this type hold data, which the new one would not have")
	}
	return finding
}

func (r rename) describeCandidates(finding *detect.Finding) {
	finding.Title, finding.Covers = "Possibly renamed", []addrs.Address{r.from.address}
	finding.Summary = fmt.Sprintf(
		"the plan destroys %s and creates a matching resource at another address, but the match is ambiguous",
		r.from.address)
	finding.Evidence = detect.Listed(r.to, func(to *candidate) string { return "it may now be " + to.address.String() })
	if r.deletes > 1 {
		finding.Evidence = append(finding.Evidence, fmt.Sprintf("%d destroyed objects match equally well", r.deletes))
	}
	finding.Advice = fmt.Sprintf("If it was renamed, add a moved block from %s to the address that you mean.",
		r.from.address)
}

func (r rename) describe(pass *detect.Pass, finding *detect.Finding, moved map[addrs.Address]bool) {
	from, to := r.from.address, r.to[0].address
	finding.Summary = fmt.Sprintf("%s is now %s, so the next apply would destroy it and create it again", from, to)
	finding.Sides = detect.Sides{Config: to.String(), State: from.String()}
	finding.Covers = []addrs.Address{from, to}

	live, planned := r.from.values[0], r.plan.Change(to).After()
	var same, edited []attr.Path
	for _, name := range planned.Keys() {
		if value := planned.Get(name); !detect.Satisfies(live.Get(name), value) {
			edited = append(edited, attr.Path{name})
		} else if !value.IsUnknown() && !value.IsZero() {
			same = append(same, attr.Path{name})
		}
	}
	finding.Evidence = []string{"neither sets an argument, and no other delete or create is like them"}
	if len(same) > 0 {
		finding.Evidence = []string{"they agree in " + nameOrCount(same) + ", and no other delete or create does"}
	}
	if len(edited) > 0 {
		finding.Evidence = append(finding.Evidence, "they differ in "+nameOrCount(edited))
	}
	if len(pass.Config.Resource(to).Blocks["provisioner"]) > 0 {
		finding.Evidence = append(finding.Evidence,
			"once it is moved, the provisioners of "+to.String()+" will not run")
	}
	if r.plan != pass.Plan {
		finding.Evidence = append(finding.Evidence, "its attributes are known only once what it depends on is moved")
		finding.Advice = "Move it together with, or after, " + parentsOf(pass, to, moved) + "."
	}

	if pass.Engine.HasMovedBlocks() {
		edit := fix.Edit{
			File: movedFile, Changes: []hcledit.Change{hcledit.Append{Blocks: []hcledit.Block{r.block()}}},
			Protects: []addrs.Address{to},
		}
		finding.Fixes = []fix.Fix{{
			Kind: fix.KindEdit, Risk: fix.Review, Title: "Add a moved block", Steps: []fix.Step{edit},
		}}
	}
	if r.plan.Change(from).MovedFrom.IsZero() { // or the state has it somewhere else, and a block would move it again
		move := fix.Move{From: from, To: to}
		finding.Fixes = append(finding.Fixes, fix.Fix{
			Kind: fix.KindMove, Risk: fix.Review, Title: "Move it in the state", Steps: []fix.Step{move},
		})
	}
}

func parentsOf(pass *detect.Pass, child addrs.Address, moved map[addrs.Address]bool) string {
	for _, flow := range pass.Configured(child).Flows {
		if moved[flow.From] {
			return flow.From.String()
		}
	}
	return "the renamed resources that it depends on"
}

// movedFile is in the root module, since only there can a block name any two addresses.
const movedFile = "moved.tf"
