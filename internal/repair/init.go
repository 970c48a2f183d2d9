package repair

import (
	"context"
	"errors"
	"fmt"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/setup"
	"tfrepair/internal/progress"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfdiags"
)

// Initialise runs init if the options ask for it and it has not run yet. Each method that reads the root calls
// Initialise first.
func (s *Session) Initialise(ctx context.Context) error {
	s.initErrors = nil
	if !s.opts.Init || s.member.initialised.Load() {
		return nil
	}
	progress.Say(ctx, progress.Phase, "Initialising")
	err := s.root.Init(s.masked(ctx))
	s.member.initialised.Store(err == nil)
	if failed, ok := errors.AsType[*tfdiags.CommandError](err); ok {
		s.initErrors = failed.Diagnostics
	}
	if setup.WantsMigration(s.initErrors) {
		err = s.withBackendAdvice(ctx, err)
	}
	return s.masker.MaskError(err)
}

// withBackendAdvice adds to an error of init which flag would keep the right state. The root is not diagnosed
// after this error, because a plan might succeed on the old backend.
func (s *Session) withBackendAdvice(ctx context.Context, failure error) error {
	snapshot, err := s.root.Describe()
	if err != nil {
		return failure
	}
	s.learn(snapshot)
	pass := detect.NewPass(snapshot, s.root.Planner(snapshot), s.opts.Detect)
	return fmt.Errorf("%w\n%s", failure, setup.CompareBackends(ctx, pass))
}

// lookDespiteInit is look for a diagnosis. If init failed only because it rejected a provider's package, the scan
// continues, so that the rules can explain why.
func (s *Session) lookDespiteInit(ctx context.Context, opts runner.ScanOptions) (*terraform.Snapshot, error) {
	snapshot, failure := s.look(ctx, opts)
	if failure == nil || !setup.RefusesPackages(s.initErrors) {
		return snapshot, failure
	}
	snapshot, err := s.read(ctx, opts)
	if err != nil || !snapshot.Plan.Failed() {
		return nil, failure
	}
	return snapshot, nil
}
