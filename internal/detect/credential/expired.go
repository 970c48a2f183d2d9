package credential

import (
	"context"
	"fmt"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
)

func findExpired(ctx context.Context, pass *detect.Pass, c *credential) []detect.Finding {
	s := surveyOf(ctx, pass)
	if !c.dead() || c.kind.NeverReplace != "" && len(c.feeds) == 0 {
		return nil
	}
	f := s.finding(c, detect.Error)
	what := "has expired"
	switch {
	case c.fate == gone && c.proved:
		f.Title, what = "Token gone", "has expired, or was revoked or deleted"
		f.Sides.Live = "gone"
	case c.fate == gone:
		f.Title, what = "Token not found", "is not found on its server"
		f.Sides.Live = "not found"
	case c.fate == rejected:
		f.Title, what = "Token refused", "is refused, and has probably been revoked"
		f.Sides.Live = "refused"
		f.Advice = "A service also refuses a good token that is meant for another, so check the address of " + c.fed() + " first."
	case s.overdue(c):
		f.Title, what = "Token expired "+about(s.Now.Sub(c.life.End))+" ago", "expired at "+stamp(c.life.End)
		fallthrough
	default:
		f.Sides.Live = "expired"
	}
	if s.dropped(c.object) && !c.proved {
		f.Advice = fmt.Sprintf("On the wrong server a live token looks deleted too, so check the address of provider %s first.", c.minter.address)
	}

	var consequence string
	switch {
	case len(c.feeds) == 0:
		f.Severity, consequence = detect.Warning, "whatever uses it outside Terraform is locked out"
	case s.blocks(c):
		consequence = c.fed() + " cannot log in and no plan can run"
	case slices.ContainsFunc(c.feeds, func(f feed) bool { return s.fallsBack(c, f.to) }):
		consequence = c.fed() + " plans under other credentials"
	default:
		consequence = c.fed() + " cannot log in"
	}
	f.Summary = fmt.Sprintf("%s %s, so %s", c.address, what, consequence)

	risk := fix.Safe
	if !c.proved || len(c.feeds) == 0 {
		risk = fix.Review
	}
	s.offerRotation(&f, c, risk, s.Now)
	if c.fate == gone && s.diesWithParent(c) {
		f.Evidence = append(f.Evidence, "it has a parent, and so dies with the provider's own token, whatever its ttl")
		f.Advice = sentences(f.Advice, "Set no_parent = true on it, or the next one will last only as long as the provider's max_lease_ttl_seconds (20 minutes by default).")
	}
	return []detect.Finding{f}
}

// finding holds what is common to the findings about a credential that cannot be used.
func (s *survey) finding(c *credential, severity detect.Severity) detect.Finding {
	f := detect.Finding{
		Severity: severity, Address: c.address,
		Evidence: slices.Concat(c.grounds, s.trail(c)), Chain: s.chain(c), Sides: c.sides(),
		Covers: c.downstream(),
	}
	if len(c.feeds) > 0 || s.Plan.Failed() {
		f.Explains = s.explains(c)
	}
	return f
}

func (c *credential) sides() detect.Sides {
	sides := detect.Sides{Config: "feeds no provider", State: "holds its secret", Live: "alive"}
	if len(c.feeds) > 0 {
		sides.Config = "feeds " + c.fed()
	}
	switch {
	case c.stored == nil:
		sides.State, sides.Live = "not there", "not made yet"
	case !c.life.End.IsZero():
		sides.State = "valid until " + stamp(c.life.End)
	}
	return sides
}
