package credential

import (
	"context"
	"fmt"
	"time"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

const defaultWindow = 7 * day

func findExpiring(ctx context.Context, pass *detect.Pass, c *credential) []detect.Finding {
	s := loadCredentials(ctx, pass)
	// A resource that is more than a credential renews its credential itself, and cannot be rotated.
	if c.status != alive || c.kind.NeverReplace != "" || s.Destroying || c.renewedByPlan() {
		return nil
	}
	if c.lifeErr != nil {
		f := detect.NotChecked("expiry:"+c.address.String(), "when "+c.address.String()+" expires", c.lifeErr)
		f.Address, f.Advice = c.address, "Give its type a token block with the right time_format in .tfrepair.hcl."
		return []detect.Finding{f}
	}
	window, left := s.window(c), c.life.End.Sub(s.Now)
	if c.life.End.IsZero() || left > window || left <= 0 && c.change == nil {
		return nil
	}
	f := detect.Finding{
		Severity: detect.Warning, Address: c.address, Title: "Token expires in " + words.About(left),
		Summary:  fmt.Sprintf("%s expires at %s", c.address, words.Time(c.life.End)),
		Evidence: append([]string{"the plan does not renew the token"}, s.inputEvidence(c)...),
		Chain:    s.chain(c), Sides: c.sides(),
	}
	if len(c.inputs) > 0 {
		f.Summary += ", after which " + c.consumerNames() + " cannot log in and no plan can run"
	}
	if _, fixed := s.fixedDate(c); !fixed && c.life.Length > 0 && c.life.Length <= window {
		f.Advice = fmt.Sprintf("The token lasts for %s, so a new token would be inside the expiry window too. Give "+
			"the token a longer lifetime, or pass a shorter --expiry-window.", words.About(c.life.Length))
	} else {
		s.offerRenewal(&f, c, fix.Review, s.Now.Add(window))
	}
	return []detect.Finding{f}
}

// window limits the default, so that a short-lived credential is not reported as soon
// as it is created. A window that the user gave is used unchanged.
func (s *credentialIndex) window(c *credential) time.Duration {
	switch {
	case s.ExpiryWindow > 0:
		return s.ExpiryWindow
	case c.life.Length > 0:
		return min(defaultWindow, c.life.Length/4)
	}
	return defaultWindow
}

func (c *credential) renewedByPlan() bool {
	if c.change == nil || c.change.Action != tfplan.Update {
		return c.unknown()
	}
	planned, _ := c.kind.Life(c.change.After()) // an unknown date has no end
	return !planned.End.Equal(c.life.End)
}
