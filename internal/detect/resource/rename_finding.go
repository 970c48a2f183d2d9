package resource

import (
	"context"
	"fmt"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfplan"
)

func renameFindings(ctx context.Context, pass *detect.Pass, renames []rename) []detect.Finding {
	var findings []detect.Finding
	sure := lists.Where(renames, rename.isOneToOne)
	moved := lists.Set(lists.Map(sure, func(r rename) addrs.Address { return r.to[0].address }))
	statements, sizes := statementsFor(pass, lists.Map(sure, func(r rename) match { return r.match }))
	objections := objectionsTo(ctx, pass, sure, statements)
	for i, r := range sure {
		finding := r.newFinding(pass)
		r.describe(pass, &finding, moved)
		finding.Group = statements[i].group(r.match, sizes[statements[i]])
		finding.Fixes = r.fixes(pass, statements[i], sizes[statements[i]])
		preferMove(&finding, objections[statements[i]])
		findings = append(findings, weighData(pass, r.deletion(), finding))
	}
	joinRefactoring(findings)
	for _, r := range lists.Where(renames, func(r rename) bool { return !r.isOneToOne() }) {
		finding := r.newFinding(pass)
		r.describeCandidates(ctx, pass, &finding)
		findings = append(findings, weighData(pass, r.deletion(), finding))
	}
	return findings
}

// unrelatedMoves is the most blocks that may move in one plan and still be treated as separate changes.
const unrelatedMoves = 2

// joinRefactoring gives the renames one group if so many blocks move that they are one refactoring.
func joinRefactoring(renames []detect.Finding) {
	if len(lists.GroupBy(renames, func(f detect.Finding) string { return f.Group })) > unrelatedMoves {
		for i := range renames {
			renames[i].Group = "the moves of one refactoring"
		}
	}
}

func (r rename) newFinding(pass *detect.Pass) detect.Finding {
	finding := detect.Finding{
		Address: r.from.address, Location: pass.Config.Location(r.to[0].address), Severity: detect.Warning,
	}
	pass.AddCause(&finding)
	return finding
}

// weighData makes a finding an error if the object that a change deletes or forgets holds data.
func weighData(pass *detect.Pass, change *tfplan.Change, finding detect.Finding) detect.Finding {
	if pass.HoldsData(change) {
		finding.Severity = detect.Error
		finding.Evidence = append(finding.Evidence,
			"objects of this type hold data, which the new object would not have")
	}
	return finding
}

func (r rename) describeCandidates(ctx context.Context, pass *detect.Pass, finding *detect.Finding) {
	from := r.from.address
	finding.Title, finding.Covers = "Possibly renamed", []addrs.Address{from}
	finding.Group = "the possible move of " + from.String() // each is a choice of its own
	finding.Summary = fmt.Sprintf(
		"the plan destroys %s and creates a matching resource at another address, but the match is ambiguous", from)
	finding.Evidence = detect.Listed(r.to, func(to *candidate) string { return "it may now be " + to.address.String() })
	switch {
	case r.rival != "":
		finding.Evidence = append(finding.Evidence, "it may also be "+r.rival)
	case r.deletes > 1:
		finding.Evidence = append(finding.Evidence, fmt.Sprintf("%d destroyed objects match equally well", r.deletes))
	case len(r.to) == 1:
		finding.Evidence = append(finding.Evidence,
			"they look alike, but nothing else shows that they are the same object")
	}
	finding.Advice = "If it was renamed, choose its new address in the app, or give the address with a flag such as " +
		pairFlag(from, r.to[0].address) + "."
	for _, to := range r.to[:min(len(r.to), detect.MaxListed)] {
		one := rename{settled(r.from, to, byLikeness), r.plan, r.texts}
		block := statement{Moved: one.block()}
		choice := detect.Finding{Fixes: one.fixes(pass, block, 1)}
		preferMove(&choice, objectionsTo(ctx, pass, []rename{one}, []statement{block})[block])
		if fixes := choice.Fixes; len(fixes) > 0 {
			fixes[0].Title, fixes[0].Guess = "Treat it as renamed to "+to.address.String(), true
			finding.Fixes = append(finding.Fixes, fixes[0])
		}
	}
}

func (r rename) describe(pass *detect.Pass, finding *detect.Finding, moved map[addrs.Address]bool) {
	from, to := r.from.address, r.to[0].address
	finding.Summary = fmt.Sprintf("%s is now %s, so the next apply would destroy it and create it again", from, to)
	finding.Sides = detect.Sides{Config: to.String(), State: from.String()}
	finding.Covers = []addrs.Address{from, to}
	finding.Evidence = r.grounds(pass, r.plan.Change(to).After())
	if r.plan != pass.Plan {
		finding.Evidence = append(finding.Evidence,
			"its attributes are known only after the resources that it depends on are moved")
		finding.Advice = "Move it together with, or after, " + parentsOf(pass, to, moved) + "."
	}
}

// grounds returns the evidence that the delete and the create are the same object. pass is the root with the create.
func (m match) grounds(pass *detect.Pass, planned attr.Value) []string {
	var same, edited []attr.Path
	for _, name := range planned.Keys() {
		if value := planned.Get(name); !detect.Satisfies(m.from.values[0].Get(name), value) {
			edited = append(edited, attr.Path{name})
		} else if !value.IsUnknown() && !value.IsZero() {
			same = append(same, attr.Path{name})
		}
	}
	var evidence []string
	switch {
	case m.basis == byUser:
		evidence = []string{"--pair says that they are the same object"}
	case m.basis == byDependent:
		evidence = []string{
			m.through.String() + " has a value from the old address, and now takes it from the new address",
		}
	case m.basis == byParent:
		evidence = []string{"both use a value from " + m.through.String() + ", which has the new key"}
	case m.basis == byModule:
		evidence = []string{"they have the same relative address in a module that has moved, " +
			"as " + m.through.String() + " shows"}
	case m.basis == byKey:
		evidence = []string{"other objects look alike, but only these two have this key and name"}
	case len(same) > 0:
		evidence = []string{
			"the deleted and the created object match in " + detect.NameOrCount(same) + ", and no other pair matches",
		}
	default:
		evidence = []string{"neither block sets an argument, and the plan has no other similar delete or create"}
	}
	if len(edited) > 0 {
		evidence = append(evidence, "they differ in "+detect.NameOrCount(edited))
	}
	if to := m.to[0].address; len(pass.Config.Resource(to).Blocks["provisioner"]) > 0 {
		evidence = append(evidence, "once it is moved, the provisioners of "+to.String()+" will not run")
	}
	return evidence
}

// fixes returns the fix that adds a moved block, which moves the given number of objects, and
// the fix that moves the object in the state.
func (r rename) fixes(pass *detect.Pass, block statement, objects int) []fix.Fix {
	var fixes []fix.Fix
	if pass.Engine.HasMovedBlocks() {
		fixes = append(fixes, r.movedBlockFix(pass, block, objects))
	}
	// With a pending moved block, the state has the object at another address, and that block would move it again.
	if r.deletion().MovedFrom.IsZero() {
		move := fix.Move{From: r.from.address, To: r.to[0].address, MayReplace: r.basis == byUser}
		fixes = append(fixes, fix.Fix{
			Kind: fix.KindMove, Risk: fix.Review, Title: "Move it in the state", Steps: []fix.Step{move},
		})
	}
	return fixes
}

func (m match) movedBlockFix(pass *detect.Pass, block statement, objects int) fix.Fix {
	edit := fix.Edit{
		File: block.file(pass), Changes: []hcledit.Change{hcledit.Append{Blocks: []hcledit.Block{block.Moved}}},
		Protects: []addrs.Address{m.to[0].address},
	}
	if m.basis == byUser {
		edit.Protects, edit.Replaces = nil, edit.Protects
	}
	title := "Add a moved block"
	if objects > 1 {
		title = fmt.Sprintf("Add one moved block for all %d objects of %s", objects, block.module.Qualify(block.From))
	}
	return fix.Fix{Kind: fix.KindEdit, Risk: fix.Review, Title: title, Steps: []fix.Step{edit}}
}

func parentsOf(pass *detect.Pass, child addrs.Address, moved map[addrs.Address]bool) string {
	for _, flow := range pass.Configured(child).Flows {
		if moved[flow.From] {
			return flow.From.String()
		}
	}
	return "the renamed resources that it depends on"
}
