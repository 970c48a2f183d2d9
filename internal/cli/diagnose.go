package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/discover/terragrunt"
	"tfrepair/internal/repair"
	"tfrepair/internal/words"
)

// An outcome is how work on one root ended. It may have both a diagnosis and an error.
type outcome struct {
	diagnosis *repair.Diagnosis
	err       error
}

// diagnose is check and --fix.
func (p *program) diagnose(ctx context.Context) error {
	if terragrunt.Nested() {
		return nil
	}
	targets, err := p.selectTargets()
	if err != nil {
		return err
	}
	outcomes, refusal := p.run(ctx, targets)
	if err := errors.Join(refusal, p.publish(p.report(targets, outcomes))); err != nil {
		return err
	}
	if len(p.only) > 0 && !slices.ContainsFunc(outcomes, func(o outcome) bool { return o.err != nil || len(o.diagnosis.Findings) > 0 }) {
		p.meter.note("no finding matches --only " + strings.Join(p.only, ", "))
	}
	return p.verdict(targets, outcomes, true)
}

// run returns an outcome for each root, and the error that kept all from being repaired.
func (p *program) run(ctx context.Context, targets []*target) ([]outcome, error) {
	switch {
	case len(targets) > 1 && p.fix:
		return p.newFleet(targets).fix(ctx, p.policy)
	case len(targets) > 1:
		return p.newFleet(targets).check(ctx), nil
	}
	return []outcome{targets[0].work(ctx, func(ctx context.Context, s *repair.Session) (*repair.Diagnosis, error) {
		if p.fix {
			return s.Fix(ctx, p.policy)
		}
		return s.Scan(ctx, nil)
	})}, nil
}

// A job is what is done in a root's session.
type job func(context.Context, *repair.Session) (*repair.Diagnosis, error)

// work runs a job in a session, which it closes whatever happens.
func (t *target) work(ctx context.Context, job job) (o outcome) {
	o.err = guarded(func() error {
		if err := ctx.Err(); err != nil {
			return err
		}
		session, err := t.open(ctx)
		if err != nil {
			return err
		}
		defer session.Close() // what it cannot remove, the next run does
		if o.diagnosis, err = job(ctx, session); o.diagnosis == nil {
			o.diagnosis = session.Describe()
		}
		return err
	})
	if o.err != nil && ctx.Err() != nil {
		o.err = interruption(o.err)
	}
	return o
}

// verdict returns the error that stands for the run's exit code. Unattended, a
// repair that failed is a failure of the run; in the app the user has seen it.
func (p *program) verdict(targets []*target, outcomes []outcome, unattended bool) error {
	var broken, failed []string
	var cause error
	open := false
	for i, o := range outcomes {
		if o.err != nil {
			broken, cause = append(broken, targets[i].Label()), o.err
			continue
		}
		open = open || p.failOn > 0 && o.diagnosis.Unresolved(p.failOn)
		for _, f := range o.diagnosis.Findings {
			if f.Status == repair.StatusFailed && unattended {
				failed = append(failed, f.ID())
			}
		}
	}
	switch {
	case cause != nil && len(outcomes) == 1:
		return cause
	case len(broken) == 1:
		return fmt.Errorf("%s: %w", broken[0], cause)
	case len(broken) > 1:
		return fmt.Errorf("could not finish %d roots: %s", len(broken), strings.Join(broken, ", "))
	case len(failed) == 1:
		return errors.New("the repair of " + failed[0] + " failed; the report says why")
	case len(failed) > 1:
		return errors.New(words.Count(len(failed), "repair") + " failed; the report says why")
	case open:
		return errFindings
	default:
		return nil
	}
}
