package credential

import (
	"context"
	"fmt"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/words"
)

func findExpired(ctx context.Context, pass *detect.Pass, c *credential) []detect.Finding {
	s := loadCredentials(ctx, pass)
	if !c.dead() || c.kind.NeverReplace != "" && len(c.inputs) == 0 {
		return nil
	}
	f := s.finding(c, detect.Error)
	what := "has expired"
	switch {
	case c.status == gone && c.proved:
		f.Title, what = "Token gone", "has expired, or was revoked or deleted"
		f.Sides.Live = "gone"
	case c.status == gone:
		f.Title, what = "Token not found", "is not found on its server"
		f.Sides.Live = "not found"
	case c.status == rejected:
		f.Title, what = "Token refused", "is refused, and has probably been revoked"
		f.Sides.Live = "refused"
		f.Advice = "A service also refuses a valid token that is meant for another service, so check the address of " +
			c.consumerNames() + " first."
	case s.overdue(c):
		f.Title, what = "Token expired "+words.About(s.Now.Sub(c.life.End))+" ago", "expired at "+words.Time(c.life.End)
		fallthrough
	default:
		f.Sides.Live = "expired"
	}
	if s.dropped(c.object) && !c.proved {
		f.Advice = fmt.Sprintf(
			"On the wrong server a valid token also looks deleted, so check the address of provider %s first.",
			c.issuer.address)
	}

	var consequence string
	switch {
	case len(c.inputs) == 0:
		f.Severity, consequence = detect.Warning, "anything that uses it outside Terraform can no longer log in"
	case s.blocks(c):
		consequence = c.consumerNames() + " cannot log in and no plan can run"
	case slices.ContainsFunc(c.inputs, func(f providerInput) bool { return s.fallsBack(c, f.to) }):
		consequence = c.consumerNames() + " uses other credentials for the plan"
	default:
		consequence = c.consumerNames() + " cannot log in"
	}
	f.Summary = fmt.Sprintf("%s %s, so %s", c.address, what, consequence)

	risk := fix.Safe
	if !c.proved || len(c.inputs) == 0 {
		risk = fix.Review
	}
	s.offerRenewal(&f, c, risk, s.Now)
	if c.status == gone && s.diesWithParent(c) {
		f.Evidence = append(f.Evidence, "the token has a parent, so it is revoked with the provider's token, "+
			"whatever its ttl")
		f.Advice = sentences(f.Advice, "Set no_parent = true on the token, or the next token will last only as long "+
			"as the provider's max_lease_ttl_seconds (20 minutes by default).")
	}
	return []detect.Finding{f}
}

// finding returns the fields that all findings about an unusable credential share.
func (s *credentialIndex) finding(c *credential, severity detect.Severity) detect.Finding {
	f := detect.Finding{
		Severity: severity, Address: c.address,
		Evidence: slices.Concat(c.evidence, s.inputEvidence(c)), Chain: s.chain(c), Sides: c.sides(),
		Covers: c.downstream(),
	}
	if len(c.inputs) > 0 || s.Plan.Failed() {
		f.Explains = s.explains(c)
	}
	return f
}

func (c *credential) sides() detect.Sides {
	sides := detect.Sides{Config: "configures no provider", State: "holds its secret", Live: "valid"}
	if len(c.inputs) > 0 {
		sides.Config = "configures " + c.consumerNames()
	}
	switch {
	case c.stored == nil:
		sides.State, sides.Live = "not there", "not created yet"
	case !c.life.End.IsZero():
		sides.State = "valid until " + words.Time(c.life.End)
	}
	return sides
}
