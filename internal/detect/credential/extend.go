package credential

import (
	"strings"
	"time"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/tfplan"
)

// offerRenewal gives the finding the least harmful fix after which the credential is valid beyond a deadline.
func (s *credentialIndex) offerRenewal(f *detect.Finding, c *credential, risk fix.Risk, deadline time.Time) {
	date, fixed := s.fixedDate(c)
	switch {
	case !s.extendable(c):
		s.offerRotation(f, c, risk, deadline)
	case s.dateArgument(c) == nil || fixed && !date.After(deadline):
		s.offerLaterDate(f, c, deadline)
	case c.renewedByPlan():
		s.offerUpdate(f, c, fix.Fix{Kind: fix.KindApply, Risk: fix.Review, Title: "Apply the token's new expiry"})
	default:
		s.offerRotation(f, c, risk, deadline) // the credential is invalid although its date has not passed
	}
}

// extendable reports whether an update of the expiry date would keep the credential valid.
func (s *credentialIndex) extendable(c *credential) bool {
	stays := c.change != nil && !c.unknown()
	return c.kind.ExtendsInPlace && stays && c.status != rejected &&
		!s.IgnoredChanges(c.address).CoversPartOf(strings.Split(c.kind.FixedDate, "."))
}

func (s *credentialIndex) offerLaterDate(f *detect.Finding, c *credential, deadline time.Time) {
	f.Location = s.dateLocation(c)
	block := s.EditBlock(c.address)
	block.Protects = append(block.Protects, c.address)
	edit, obstacle := s.dateEdit(c, block, deadline)
	if obstacle != "" {
		f.Advice = sentences(f.Advice, obstacle)
		return
	}
	edit.Title += " and update the token"
	s.offerUpdate(f, c, edit)
}

func (s *credentialIndex) offerUpdate(f *detect.Finding, c *credential, repair fix.Fix) {
	f.Evidence = append(f.Evidence, c.kind.FixedDate+" can be changed in place, and the secret stays the same")
	intent := fix.Intent{Address: c.address, Actions: []tfplan.Action{tfplan.Update}}
	s.offer(f, c, intent, repair)
}
