package repair

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"tfrepair/internal/fix/executor"
	"tfrepair/internal/scratch"
)

// maxRounds limits the rounds of --fix. A round can reveal more findings, for example when the provider that uses
// one token issues the next token. No finding is attempted twice.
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
	// A name counts only in the first round. In a later round, it may refer to another finding.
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
		if err := s.run(ctx, preview, named); err != nil || policy.Expect != "" || !mayContinue(preview) {
			return preview, err
		}
		only = nil
	}
	return preview, nil
}

// mayContinue reports whether another round should follow: this round must have written something. No round follows a
// conflict with another writer or another resource. No round follows a repair that added a delete either, because
// that repair must stay the last one so that the user can undo it.
func mayContinue(preview *executor.Preview) bool {
	worked := func(j *executor.Job) bool { return j.Ran && j.Err == nil }
	endsAll := func(j *executor.Job) bool {
		didHarm := errors.Is(j.Err, executor.ErrAddsDestroy) || errors.Is(j.Err, executor.ErrReachesOthers)
		conflicts := errors.Is(j.Err, executor.ErrDiffReturns) // the next fix would revert this fix
		return errors.Is(j.Err, executor.ErrStateChanged) || conflicts || didHarm && j.Wrote()
	}
	return slices.ContainsFunc(preview.Jobs, worked) && !slices.ContainsFunc(preview.Jobs, endsAll)
}

// choose asks the policy about each finding that has not been attempted, and sets the Reason of each finding that
// gets no fix. It also returns the subjects of the findings that --only names exactly.
func (s *Session) choose(policy Policy, only []string) (choices []Choice, named []string) {
	for i := range s.findings {
		f, own := &s.findings[i], policy.unnamed()
		if s.outcomes[f.ID()] != nil {
			continue
		}
		if own.Allow != policy.Allow && isNamedExactly(f, only, s.findings) {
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
