package repair

import (
	"context"

	"tfrepair/internal/detect/statefile"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/terraform/addrs"
)

// PreviewRestore is Preview for state entries that the user has picked from a version that Versions listed.
func (s *Session) PreviewRestore(ctx context.Context, id string, picked []addrs.Address) (*executor.Preview, error) {
	preview, err := s.previewRestore(s.masked(ctx), id, picked)
	return preview, s.masker.MaskError(err)
}

func (s *Session) previewRestore(ctx context.Context, id string, picked []addrs.Address) (*executor.Preview, error) {
	if s.pass == nil {
		return nil, errNotScanned
	}
	at, err := s.findVersion(id)
	if err != nil {
		return nil, err
	}
	from, err := s.timeline.Read(ctx, at)
	if err != nil {
		return nil, err
	}
	found, rule, err := statefile.RestoreOf(ctx, s.pass, id, from, picked)
	if err != nil {
		return nil, err
	}
	env, err := s.env(s.pass)
	if err != nil {
		return nil, err
	}
	f := present(complete(found, rule, s.pass.Snapshot), s.pass.Snapshot, &s.masker)
	job := &executor.Job{Finding: f.ID(), Fix: f.Offers[0].fix, Limit: OneFix.Allow, Refusal: s.opts.ReadOnly}
	if blocker := s.blocker(); blocker != nil && blocker.Rule != f.Rule {
		job.Refusal = blockedBy(blocker)
	}
	s.previewed = map[*executor.Job]choice{job: {finding: &f, offer: &f.Offers[0]}}
	return executor.Prepare(ctx, env, []*executor.Job{job})
}
