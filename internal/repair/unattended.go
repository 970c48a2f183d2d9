package repair

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/fix"
	"tfrepair/internal/scratch"
)

// maxRounds bounds --fix. A round can uncover more work, as when one token's
// provider mints the next, but no finding is attempted twice.
const maxRounds = 10

// A Policy makes the choices of an unattended repair.
type Policy struct {
	// Allow is the highest risk to take. A destructive fix also needs an Only
	// pattern that names its finding and no other.
	Allow fix.Risk
	// Use is the kind of fix to take in place of the recommended one.
	Use fix.Kind
	// DryRun stops at the first preview, which the Diagnosis then holds.
	DryRun bool
	// Expect is the digest of a dry run. Those steps are run, or none.
	Expect string
}

// Fix diagnoses, repairs what the policy allows, and diagnoses again, until
// nothing more can be done. The Diagnosis is nil only if the first scan failed.
func (s *Session) Fix(ctx context.Context, policy Policy) (*Diagnosis, error) {
	ctx = s.masked(ctx)
	err := scratch.AwaitOrphans(ctx, s.root.Dir)
	if err == nil {
		err = s.scan(ctx, nil)
	}
	if err != nil {
		return nil, s.masker.MaskError(err)
	}
	var preview *fix.Preview
	for round := range maxRounds {
		if preview, err = s.previewAllowed(ctx, policy, round == 0); err != nil {
			break
		}
		if policy.Expect != "" && policy.Expect != preview.Digest {
			err = fmt.Errorf("the repair is not the one that was approved, so nothing was changed: its digest is now %s, not %s; review a new --dry-run",
				preview.Digest, policy.Expect)
			break
		}
		if policy.DryRun || len(preview.Runnable()) == 0 {
			break
		}
		if err = s.run(ctx, preview); err != nil || policy.Expect != "" || !s.advanced(preview) {
			break
		}
	}
	d := s.diagnosis()
	if policy.DryRun {
		d.Preview = preview
	}
	return d, s.masker.MaskError(err)
}

// advanced reports whether a round wrote anything that might unblock another.
// After a clash with another writer, nothing more is tried.
func (s *Session) advanced(preview *fix.Preview) bool {
	return slices.ContainsFunc(preview.Jobs, func(j *fix.Job) bool { return j.Ran && j.Err == nil }) &&
		!slices.ContainsFunc(preview.Jobs, func(j *fix.Job) bool { return errors.Is(j.Err, fix.ErrStateChanged) })
}

// previewAllowed chooses by the policy, and tells each finding that is left why.
func (s *Session) previewAllowed(ctx context.Context, policy Policy, first bool) (*fix.Preview, error) {
	var choices []Choice
	for i := range s.findings {
		f := &s.findings[i]
		if !f.selected || len(f.Offers) == 0 || s.outcomes[f.ID()] != nil {
			continue
		}
		chosen := Choice{Finding: f.ID(), Limit: policy.Allow}
		// In a later round, the name that the user gave may have come to mean another finding.
		if policy.Allow == fix.Destructive && (!first || !s.singledOut(f)) {
			chosen.Limit = fix.Review
		}
		if policy.Use != "" {
			chosen.Offer = slices.IndexFunc(f.Offers, func(o Offer) bool { return o.Kind == policy.Use })
		}
		switch {
		case chosen.Offer < 0:
			f.Reason = fmt.Sprintf("it has no fix of the kind %s", policy.Use)
		case f.Offers[chosen.Offer].Risk > chosen.Limit:
			f.Reason = notAllowed(f, f.Offers[chosen.Offer].Risk)
		default:
			choices = append(choices, chosen)
		}
	}
	preview, err := s.preview(ctx, choices)
	if err != nil {
		return nil, err
	}
	for _, job := range preview.Jobs {
		f := s.previewed[job].finding
		if tooRisky, ok := errors.AsType[fix.RiskError](job.Refusal); ok {
			f.Reason, s.previewed[job].offer.Risk = notAllowed(f, tooRisky.Risk, job.Notes...), tooRisky.Risk
		} else if job.Refusal != nil {
			f.Reason = "its fix was refused: " + job.Refusal.Error()
		}
	}
	return preview, nil
}

func notAllowed(f *Finding, risk fix.Risk, why ...string) string {
	reason := "its fix needs --allow " + risk.String()
	if risk == fix.Destructive {
		reason += " and " + fix.Shell("--only", f.ID())
	}
	if len(why) > 0 {
		reason += ". " + strings.TrimSuffix(strings.Join(why, " "), ".")
	}
	return reason
}
