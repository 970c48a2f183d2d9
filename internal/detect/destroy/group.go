package destroy

import (
	"cmp"
	"context"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// A member is one object that the plan destroys.
type member struct {
	detect.Destruction
	loss detect.Loss
	// refused is set if this object's prevent_destroy makes the plan fail.
	refused bool
	// hidden is set if the user hides every finding at this address.
	hidden bool
}

func (m member) severity() detect.Severity {
	switch {
	case m.refused, m.loss.Holds != "" && !m.Asked:
		return detect.Error
	case m.loss.Holds != "":
		return detect.Warning
	}
	return detect.Info
}

// rank is highest for the member that the finding is named after. A hidden member ranks lower, because
// a finding with its address would also hide the losses of the other members.
func (m member) rank() int {
	if m.severity() > detect.Info && (m.refused || !m.hidden) {
		return int(detect.Error + m.severity())
	}
	return int(m.severity())
}

// A group is all the objects that one cause destroys. The most severe member that is not hidden comes first.
type group struct {
	// pass has the plan that the members are from.
	pass    *detect.Pass
	members []member
}

func (g group) severity() detect.Severity { return g.members[0].severity() }

func groupsOf(ctx context.Context, own *detect.Pass) []group {
	pass := withRefusedChanges(ctx, own)
	var members []member
	for _, change := range pass.Plan.Changes {
		// Except in a destroy plan, resource-tainted reports a deposed object.
		if !change.Action.Destroys() || change.Address.Data || change.Deposed != "" && !pass.Destroying {
			continue
		}
		refused := own.Plan.Failed() && own.PreventsDestroy(change.Address)
		if refused || !own.Covered(change.Address) {
			addr := change.Address
			members = append(members, member{
				Destruction: pass.Destruction(change), loss: own.LossOf(addr, change.Before()), refused: refused,
				hidden: own.Hides(detect.Finding{Rule: atRiskID, Subject: addr.String(), Address: addr}),
			})
		}
	}
	slices.SortStableFunc(members, func(a, b member) int {
		return cmp.Or(cmp.Compare(b.rank(), a.rank()),
			cmp.Compare(len(a.Origins[0].Chain), len(b.Origins[0].Chain)), a.Address.Compare(b.Address))
	})
	return lists.Map(lists.GroupBy(members, member.Group), func(members []member) group { return group{pass, members} })
}

const refusal = "nstance cannot be destroyed" // Terraform capitalises "Instance", and OpenTofu does not

// withRefusedChanges returns a Pass whose plan has the changes that prevent_destroy refused.
// Before 1.6, Terraform leaves them out of the plan that it saves.
func withRefusedChanges(ctx context.Context, pass *detect.Pass) *detect.Pass {
	refusals := pass.Plan.Diagnostics.Errors().Mentioning(refusal)
	destroysOne := func(c *tfplan.Change) bool { return c.Action.Destroys() && pass.PreventsDestroy(c.Address) }
	if len(refusals) == 0 || pass.Plan.Saved || slices.ContainsFunc(pass.Plan.Changes, destroysOne) {
		return pass
	}
	var overlay terraform.Overlay
	blocks := lists.Map(pass.State.Managed(), func(object *tfstate.Object) addrs.Address {
		return object.Address.Block()
	})
	slices.SortFunc(blocks, addrs.Address.Compare)
	for _, block := range lists.Where(slices.Compact(blocks), pass.PreventsDestroy) {
		overlay.SetLifecycle(pass.Config, block, "prevent_destroy = false")
	}
	plan, err := pass.Speculate(ctx, terraform.PlanRequest{Overlay: overlay})
	if err != nil || plan.Missing {
		return pass // the error is then reported in Terraform's own words
	}
	return detect.NewPass(pass.WithPlan(plan), pass.Planner, pass.Options)
}

// explains reports whether an error is the refusal of one of the members.
func (g group) explains(d tfdiags.Diagnostic) bool {
	return slices.ContainsFunc(g.members, func(m member) bool {
		return m.refused && (d.Summary == tfplan.FailedWhenMade ||
			d.Mentions(refusal) && d.Mentions(" "+m.Address.String()+" "))
	})
}
