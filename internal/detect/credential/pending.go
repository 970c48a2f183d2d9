package credential

import (
	"context"
	"fmt"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

func findPending(ctx context.Context, pass *detect.Pass, c *credential) []detect.Finding {
	s := loadCredentials(ctx, pass)
	if !c.unknown() || c.status != alive && c.status != droppedButAlive {
		return nil
	}
	severity, consequence := detect.Error, "has no credentials and no plan can run"
	if !s.blocks(c) {
		// A provider that has no object to read yet, as in a first apply, does not need the credential for the plan.
		if !slices.ContainsFunc(c.inputs, func(f providerInput) bool { return s.fallsBack(c, f.to) }) {
			return nil
		}
		severity, consequence = detect.Warning, "falls back to other credentials"
	}
	f := s.finding(c, severity)
	if severity == detect.Warning {
		// This plan can be applied, so each other object that it destroys needs a separate finding.
		f.Covers = slices.DeleteFunc(f.Covers, func(addr addrs.Address) bool {
			change := pass.Plan.Change(addr)
			return addr != c.address && change != nil && change.Action.Destroys()
		})
	}
	f.Summary = fmt.Sprintf("the plan would %s %s, so its secret is unknown and %s %s",
		c.change.Action, c.address, c.consumerNames(), consequence)
	f.Evidence = slices.Insert(f.Evidence, 0, detect.PlannedFor(c.change))

	if old := s.deleteOfSameName(c); old != nil {
		// resource-renamed offers the moved block, provided that this finding does not cover the address.
		f.Covers = f.Covers[1:]
		f.Advice = fmt.Sprintf("%s, which the plan deletes, has the same name. If this is the same token at a new "+
			"address, add a moved block. If not, give this token a different name.", old.Address)
	} else if obstacle := s.obstacle(c); obstacle != "" {
		f.Advice = obstacle
	} else {
		risk := fix.Safe
		if c.status == droppedButAlive {
			risk = fix.Review
		} else if loss := s.lossByReplacing(c); loss != "" {
			risk, f.Evidence = fix.Review, append(f.Evidence, loss)
		}
		first := fix.Fix{Kind: fix.KindApply, Risk: risk, Title: "Apply the change to the token first"}
		s.offer(&f, c, detect.AsPlanned(c.change), first)
	}
	return []detect.Finding{f}
}

// lossByReplacing says why the replacement of a working credential needs review, or returns "".
func (s *credentialIndex) lossByReplacing(c *credential) string {
	switch {
	case c.stored == nil:
		return ""
	case s.consumers()[c] != nil:
		return "the token still works, and after its replacement the other holders of its secret can no longer log in"
	case !s.blocks(c):
		return "the token still works and blocks no plan, and its replacement revokes it permanently"
	}
	return ""
}

// deleteOfSameName returns the planned delete of a credential that has the same name as a new credential.
func (s *credentialIndex) deleteOfSameName(c *credential) *tfplan.Change {
	name := c.change.After().Get("name")
	if c.stored != nil || name.IsEmpty() {
		return nil
	}
	for _, o := range c.issuer.objects {
		change := s.Plan.Change(o.address)
		deleted := change != nil && change.Action == tfplan.Delete && o.address.Type == c.address.Type
		if deleted && detect.Equivalent(change.Before().Get("name"), name) {
			return change
		}
	}
	return nil
}
