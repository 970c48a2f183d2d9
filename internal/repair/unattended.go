package repair

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"tfrepair/internal/fix/executor"
	"tfrepair/internal/scratch"
)

// maxRounds bounds --fix. A round can uncover more work, as when one token's
// provider issues the next, but no finding is attempted twice.
const maxRounds = 10

// fix diagnoses, repairs what the policy allows, and diagnoses again, until
// nothing more can be done. The Diagnosis is nil only if the first scan failed.
func (s *Session) fix(ctx context.Context, policy Policy) (*Diagnosis, error) {
	ctx = s.masked(ctx)
	err := scratch.AwaitOrphans(ctx, s.root.Dir)
	if err == nil {
		err = s.scan(ctx, nil, nil)
	}
	if err != nil {
		return nil, s.masker.MaskError(err)
	}
	preview, err := s.runRounds(ctx, policy)
	d := s.diagnosis()
	if policy.DryRun {
		d.Preview = preview
	}
	return d, s.masker.MaskError(err)
}

// runRounds returns the last round's preview.
func (s *Session) runRounds(ctx context.Context, policy Policy) (preview *executor.Preview, err error) {
	// In a later round, the name that the user gave may have come to mean another finding.
	only := s.opts.Only
	for range maxRounds {
		choices, named := s.choose(policy, only)
		preview, err = s.preview(ctx, choices)
		if err != nil {
			return nil, err
		}
		s.explainRefusals(preview)
		if err := policy.checkApproval(preview.Digest); err != nil || policy.DryRun || len(preview.Runnable()) == 0 {
			return preview, err
		}
		if err := s.run(ctx, preview, named); err != nil || policy.Expect != "" || !mayGoOn(preview) {
			return preview, err
		}
		only = nil
	}
	return preview, nil
}

// mayGoOn reports whether a round wrote anything that might unblock another.
// Nothing more is tried after a clash with another writer or resource, or after a repair that
// added a delete: that one must stay the last, for undo.
func mayGoOn(preview *executor.Preview) bool {
	worked := func(j *executor.Job) bool { return j.Ran && j.Err == nil }
	endsAll := func(j *executor.Job) bool {
		didHarm := errors.Is(j.Err, executor.ErrAddsDestroy) || errors.Is(j.Err, executor.ErrReachesOthers)
		fights := errors.Is(j.Err, executor.ErrDiffReturns) // the next fix would take this one back
		return errors.Is(j.Err, executor.ErrStateChanged) || fights || didHarm && j.Wrote()
	}
	return slices.ContainsFunc(preview.Jobs, worked) && !slices.ContainsFunc(preview.Jobs, endsAll)
}

// choose asks the policy about each finding that has not been attempted, and tells
// those that are left why. It also returns the subjects that the patterns name.
func (s *Session) choose(policy Policy, only []string) (choices []Choice, named []string) {
	for i := range s.findings {
		f, own := &s.findings[i], policy.unnamed()
		if s.outcomes[f.ID()] != nil {
			continue
		}
		if own.Allow != policy.Allow && singledOut(f, only, s.findings) {
			own, named = policy, append(named, f.Subject)
		}
		choice, ok, why := own.Choose(f)
		if ok {
			choices = append(choices, choice)
		}
		f.Reason = cmp.Or(why, f.Reason)
	}
	return choices, named
}

func (s *Session) explainRefusals(preview *executor.Preview) {
	for _, job := range preview.Jobs {
		chosen := s.previewed[job]
		if tooRisky, ok := errors.AsType[executor.RiskError](job.Refusal); ok {
			chosen.finding.Reason = notAllowed(chosen.finding, tooRisky.Risk, job.Notes...)
			chosen.offer.Risk = tooRisky.Risk
		} else if job.Refusal != nil {
			chosen.finding.Reason = "its fix was refused: " + job.Refusal.Error()
		}
	}
}
