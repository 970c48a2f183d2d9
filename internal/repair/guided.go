package repair

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
)

// A Choice picks one offer of one finding of the last diagnosis.
type Choice struct {
	Finding string // its ID
	Offer   int    // an index into its Offers
	// Limit is the highest risk that the preview may arrive at.
	Limit fix.Risk
	// ImportIDs corrects the IDs of objects that the offer imports.
	ImportIDs map[addrs.Address]string
}

// A choice is a Choice that has been looked up.
type choice struct {
	finding *Finding
	offer   *Offer
}

// Preview works out what the chosen fixes would do, and changes nothing.
func (s *Session) Preview(ctx context.Context, choices []Choice) (*fix.Preview, error) {
	preview, err := s.preview(s.masked(ctx), choices)
	return preview, s.masker.MaskError(err)
}

// Run carries out the last Preview, which a person has had time to read, and
// diagnoses again. It returns a Diagnosis even with an error, so that what was
// done can always be told.
func (s *Session) Run(ctx context.Context, preview *fix.Preview) (*Diagnosis, error) {
	preview.Expire()
	err := s.run(s.masked(ctx), preview)
	return s.diagnosis(), s.masker.MaskError(err)
}

func (s *Session) preview(ctx context.Context, choices []Choice) (*fix.Preview, error) {
	if s.pass == nil {
		return nil, errors.New("there is no diagnosis to repair from")
	}
	setting, err := s.setting(s.pass)
	if err != nil {
		return nil, err
	}
	byID := make(map[string]*Finding, len(s.findings))
	for i := range s.findings {
		byID[s.findings[i].ID()] = &s.findings[i]
	}
	var jobs []*fix.Job
	s.previewed = map[*fix.Job]choice{}
	blocker := s.blocker()
	for _, chosen := range choices {
		f := byID[chosen.Finding]
		if f == nil || chosen.Offer < 0 || chosen.Offer >= len(f.Offers) {
			return nil, fmt.Errorf("%s has no such fix any more", chosen.Finding)
		}
		offer := f.Offers[chosen.Offer]
		job := &fix.Job{Finding: chosen.Finding, Fix: offer.fix, Limit: chosen.Limit}
		job.Fix.Risk, job.Fix.Title = offer.Risk, offer.Title
		for addr, id := range chosen.ImportIDs {
			job.Fix = job.Fix.WithImportID(addr, id)
		}
		if job.Refusal = s.opts.ReadOnly; blocker != nil && blocker != f {
			job.Refusal = fmt.Errorf("%s must be dealt with first", blocker.ID())
		}
		jobs, s.previewed[job] = append(jobs, job), choice{f, &f.Offers[chosen.Offer]}
	}
	return fix.Prepare(ctx, setting, jobs)
}

func (s *Session) run(ctx context.Context, preview *fix.Preview) error {
	err := preview.Run(ctx)
	before := s.findings
	if ran := s.record(preview); len(ran) > 0 && ctx.Err() == nil {
		if failed := s.scan(ctx, nil); failed != nil {
			return errors.Join(err, fmt.Errorf("diagnosing again after the repair: %w", failed))
		}
		s.confirm(ran, before)
	}
	return err
}

// recheck runs the jobs' rules again, against the live services, and objects to
// each job that its rule would no longer offer as it is.
func (s *Session) recheck(ctx context.Context, jobs []*fix.Job) map[*fix.Job]error {
	objections := map[*fix.Job]error{}
	pass := s.pass.Again()
	for _, job := range jobs {
		chosen := s.previewed[job]
		if chosen.finding.origin.ProviderConfirms && job.Risk < fix.Destructive {
			continue
		}
		again := detect.Memo(pass, chosen.finding.origin, func() rerun { return runAgain(ctx, pass, chosen.finding.origin) })
		if err := again.objection(job.Finding, chosen.offer.fix); err != nil {
			objections[job] = fmt.Errorf("the fix was stopped before it wrote anything: %w", err)
		}
	}
	return objections
}

// A rerun is what one rule finds at the second time of asking.
type rerun struct {
	findings  map[string]detect.Finding
	unchecked []string
	err       error
}

func runAgain(ctx context.Context, pass *detect.Pass, rule *detect.Rule) rerun {
	found, err := runRule(ctx, pass, rule)
	again := rerun{findings: map[string]detect.Finding{}, err: err}
	ids := map[string]int{}
	for _, f := range found {
		f = unique(f, ids)
		if again.findings[f.ID()] = f.Finding; f.IsUnchecked() {
			again.unchecked = append(again.unchecked, f.Summary+": "+strings.Join(f.Evidence, "; "))
		}
	}
	return again
}

func (r rerun) objection(id string, chosen fix.Fix) error {
	now, found := r.findings[id]
	switch {
	case r.err != nil:
		return r.err
	case !found && len(r.unchecked) > 0:
		return errors.New(r.unchecked[0])
	case !found:
		return errors.New("things have changed since the preview, and the finding no longer holds")
	case !slices.ContainsFunc(now.Fixes, func(f fix.Fix) bool { return f.Same(chosen) && f.Risk <= chosen.Risk }):
		return fmt.Errorf("things have changed since the preview: %s", strings.Join(now.Evidence, "; "))
	}
	return nil
}

// blocker returns the finding that must be dealt with before any other, or nil.
func (s *Session) blocker() *Finding {
	for _, rule := range lists.Where(Rules(), func(rule detect.Rule) bool { return rule.BlocksRepairs }) {
		for i, f := range s.findings {
			if f.Rule == rule.ID && f.Severity == detect.Error && f.Status != StatusIgnored {
				return &s.findings[i]
			}
		}
	}
	return nil
}
