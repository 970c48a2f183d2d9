package repair

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
)

// recheck runs the jobs' rules again, against the live services. It returns an error for each job whose rule no
// longer offers the same fix.
func (s *Session) recheck(ctx context.Context, jobs []*executor.Job) map[*executor.Job]error {
	objections := map[*executor.Job]error{}
	pass := s.pass.Again()
	for _, job := range jobs {
		chosen := s.previewed[job]
		if chosen.finding.origin.ProviderConfirms && job.Risk < fix.Destructive {
			continue
		}
		again := detect.Memo(pass, chosen.finding.origin, func() rerun {
			return runAgain(ctx, pass, chosen.finding.origin)
		})
		if err := again.objection(ctx, job.Finding, chosen); err != nil {
			objections[job] = fmt.Errorf("the fix was stopped before it wrote anything: %w", err)
		}
	}
	return objections
}

// A rerun is the result of running one rule a second time.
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
		again.findings[f.ID()] = f.Finding
		if f.IsUnchecked() {
			again.unchecked = append(again.unchecked, f.Summary+": "+strings.Join(f.Evidence, "; "))
		}
	}
	return again
}

func (r rerun) objection(ctx context.Context, id string, made choice) error {
	now, found := r.findings[id]
	chosen := made.offer.fix
	if made.kinds != nil && now.ByAttribute != nil {
		composed, _ := now.ByAttribute(ctx, made.kinds) // after an error, the fix does not match below
		now.Fixes = []fix.Fix{composed}
	}
	switch {
	case r.err != nil:
		return r.err
	case !found && len(r.unchecked) > 0:
		return errors.New(r.unchecked[0])
	case !found:
		return errors.New("something has changed since the preview, and the problem is no longer found")
	case !slices.ContainsFunc(now.Fixes, func(f fix.Fix) bool { return f.Same(chosen) && f.Risk <= chosen.Risk }):
		return fmt.Errorf("something has changed since the preview: %s", strings.Join(now.Evidence, "; "))
	}
	return nil
}
