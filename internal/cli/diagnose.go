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

// diagnose runs check, or --fix.
func (p *program) diagnose(ctx context.Context) error {
	if terragrunt.Nested() {
		return nil
	}
	targets, err := p.selectTargets()
	if err != nil {
		return err
	}
	project := p.project(targets)
	var results []repair.Result
	var refusal error
	if p.fix {
		results, refusal = project.Fix(ctx, p.policy)
	} else {
		results = project.Check(ctx)
	}
	for i, result := range results {
		if result.Err != nil && ctx.Err() != nil {
			results[i].Err = interruption(result.Err)
		}
	}
	if err := errors.Join(refusal, p.publish(p.report(targets, results, project.Digest(results)))); err != nil {
		return err
	}
	saysSomething := func(o repair.Result) bool { return o.Err != nil || len(o.Diagnosis.Findings) > 0 }
	if len(p.only) > 0 && !slices.ContainsFunc(results, saysSomething) {
		p.progress.note("no finding matches --only " + strings.Join(p.only, ", "))
	}
	return p.exitError(targets, results, true)
}

// exitError returns the error that decides the run's exit code. In an unattended run, a failed repair fails the
// run. In the app it does not, because the user has already seen the failure.
func (p *program) exitError(targets []*target, results []repair.Result, unattended bool) error {
	var broken, failed []string
	var cause error
	open := false
	for i, o := range results {
		if o.Err != nil {
			broken, cause = append(broken, targets[i].Label()), o.Err
			continue
		}
		open = open || p.failOn > 0 && o.Diagnosis.Unresolved(p.failOn)
		for _, f := range o.Diagnosis.Findings {
			if f.Status == repair.StatusFailed && unattended {
				failed = append(failed, f.ID())
			}
		}
	}
	switch {
	case cause != nil && len(results) == 1:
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
