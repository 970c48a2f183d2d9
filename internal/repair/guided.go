package repair

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/refusal"
)

// A choice is a Choice with the finding and the offer that it refers to.
type choice struct {
	finding *Finding
	offer   *Offer
	kinds   []fix.Kind // set only for a choice by attribute
}

var errNotScanned = errors.New("the root must be scanned before it can be repaired")

// Preview determines what the chosen fixes would do. It changes nothing.
func (s *Session) Preview(ctx context.Context, choices []Choice) (*executor.Preview, error) {
	preview, err := s.preview(s.masked(ctx), choices)
	return preview, s.masker.MaskError(err)
}

// Run runs the last Preview, and then diagnoses the root again. The user may have spent a long time reading that
// preview. typed has the names that the user typed for NamesToConfirm. Run returns a Diagnosis even with an error,
// so that the caller can always report what was done.
func (s *Session) Run(ctx context.Context, preview *executor.Preview, typed []string) (*Diagnosis, error) {
	preview.Expire()
	err := s.run(s.masked(ctx), preview, typed)
	return s.diagnosis(), s.masker.MaskError(err)
}

func (s *Session) preview(ctx context.Context, choices []Choice) (*executor.Preview, error) {
	if s.pass == nil {
		return nil, errNotScanned
	}
	env, err := s.env(s.pass)
	if err != nil {
		return nil, err
	}
	byID := make(map[string]*Finding, len(s.findings))
	for i := range s.findings {
		byID[s.findings[i].ID()] = &s.findings[i]
	}
	var jobs []*executor.Job
	s.previewed = map[*executor.Job]choice{}
	blocker := s.blocker()
	for _, chosen := range choices {
		f := byID[chosen.Finding]
		var offer *Offer
		var composeErr error
		switch {
		case f != nil && chosen.Attributes != nil:
			offer, composeErr = s.composedOffer(ctx, f, chosen.Attributes)
		case f == nil || chosen.Offer < 0 || chosen.Offer >= len(f.Offers):
			return nil, fmt.Errorf("%s no longer has that fix", chosen.Finding)
		default:
			offer = &f.Offers[chosen.Offer]
		}
		job := &executor.Job{Finding: chosen.Finding, Fix: offer.fix, Limit: chosen.Limit}
		job.Fix.Risk, job.Fix.Title = offer.Risk, offer.Title
		for addr, id := range chosen.ImportIDs {
			job.Fix = job.Fix.WithImportID(addr, id)
		}
		job.Refusal = cmp.Or(s.opts.ReadOnly, composeErr)
		if blocker != nil && blocker != f {
			job.Refusal = blockedBy(blocker)
		}
		jobs = append(jobs, job)
		s.previewed[job] = choice{f, offer, chosen.Attributes}
	}
	return executor.Prepare(ctx, env, jobs)
}

// ErrBlocked is the refusal of a fix that cannot run until another finding is resolved.
const ErrBlocked refusal.Reason = "another finding must be resolved first"

func blockedBy(blocker *Finding) error {
	return ErrBlocked.About(blocker.ID(), "%s must be resolved first", blocker.ID())
}

// markBlocked names the blocking finding in the Reason of each finding whose fix cannot run yet.
func (s *Session) markBlocked(findings []Finding) {
	blocker := s.blocker()
	for i, f := range findings {
		if blocker != nil && f.Status == StatusOpen && len(f.Offers) > 0 && f.ID() != blocker.ID() {
			findings[i].Reason = blockedBy(blocker).Error()
		}
	}
}

// blocker returns the finding that must be resolved before any other, or nil.
func (s *Session) blocker() *Finding {
	for _, rule := range s.member.project.rules {
		if !rule.BlocksRepairs {
			continue
		}
		for i, f := range s.findings {
			if f.Rule == rule.ID && f.blocksRepairs() {
				return &s.findings[i]
			}
		}
	}
	return nil
}

// run runs a round, diagnoses the root again, and uses that diagnosis to decide which fixes worked.
func (s *Session) run(ctx context.Context, preview *executor.Preview, named []string) error {
	if err := checkNamed(preview, named); err != nil {
		return err
	}
	record, err := s.journal()
	if err != nil {
		return err
	}
	circumstances := circumstancesOf(s.pass.Snapshot)
	err = errors.Join(preview.Run(ctx), s.followBackend(preview, record))
	before := s.findings
	if len(s.record(preview)) == 0 || ctx.Err() != nil {
		return err
	}
	s.outdatePeers()
	shareStates(ctx, slices.Collect(maps.Values(s.written))...)
	if failed := s.scan(ctx, nil, preview.EarlierRefresh()); failed != nil {
		return errors.Join(err, fmt.Errorf("diagnosing again after the repair: %w", failed))
	}
	err = errors.Join(err, preview.Verify(ctx, s.pass.Plan))
	s.confirm(s.record(preview), before)
	return errors.Join(err, s.rememberFailures(preview, circumstances))
}
