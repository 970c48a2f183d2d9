package cli

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"tfrepair/internal/parallel"
	"tfrepair/internal/progress"
	"tfrepair/internal/repair"
)

// A fleet is the roots of a --recursive run. They are read side by side, but
// written to one at a time: each must see what the one before has taken into its
// state, and two may share a directory.
type fleet struct {
	targets []*target
	jobs    int
	init    bool

	peers    repair.Peers
	gathered sync.Once
}

func (p *program) newFleet(targets []*target) *fleet {
	return &fleet{targets: targets, jobs: p.jobs, init: p.init}
}

// gather reads every root's state, once, after the init that was asked for. A
// root that fails here fails again when it is scanned, and is reported then.
func (f *fleet) gather(ctx context.Context) {
	f.gathered.Do(func() {
		phase, jobs := "Reading states", f.jobs
		if f.init {
			// Terraform's plugin cache, and a directory's lock file, allow one init at a time.
			phase, jobs = "Initialising", 1
		}
		f.each(ctx, phase, jobs, func(ctx context.Context, t *target) outcome {
			f.peers.Expect(t.Label())
			return t.work(ctx, func(ctx context.Context, s *repair.Session) (*repair.Diagnosis, error) {
				err := f.peers.Read(ctx, t.Label(), s)
				t.initialised = err == nil
				return nil, err
			})
		})
	})
}

func (f *fleet) check(ctx context.Context) []outcome {
	return f.survey(ctx, func(ctx context.Context, s *repair.Session) (*repair.Diagnosis, error) { return s.Scan(ctx, nil) })
}

// fix makes a dry run of every root, and then repairs those that have anything to run.
func (f *fleet) fix(ctx context.Context, policy repair.Policy) ([]outcome, error) {
	rehearsal := repair.Policy{Allow: policy.Allow, Use: policy.Use, DryRun: true}
	outcomes := f.survey(ctx, func(ctx context.Context, s *repair.Session) (*repair.Diagnosis, error) { return s.Fix(ctx, rehearsal) })
	var err error
	if digest := digestOf(f.targets, outcomes); policy.Expect != "" && policy.Expect != digest {
		err = fmt.Errorf("the repair is not the one that was approved, so nothing was changed: its digest is now %q, not %q; review a new --dry-run", digest, policy.Expect)
	}
	if policy.DryRun {
		return outcomes, err
	}
	for _, i := range f.repairOrder() {
		if rehearsed := outcomes[i]; err == nil && rehearsed.wouldWrite() && ctx.Err() == nil {
			own := policy
			if policy.Expect != "" {
				own.Expect = rehearsed.preview().Digest
			}
			outcomes[i] = f.repair(ctx, f.targets[i], own)
		} else if rehearsed.diagnosis != nil {
			rehearsed.diagnosis.Preview = nil
		}
	}
	return outcomes, err
}

// repairOrder puts first the roots whose states could not be read: their repair
// may show that they own what looks like an orphan in another.
func (f *fleet) repairOrder() []int {
	var unread, read []int
	for i, t := range f.targets {
		if f.peers.Known(t.Label()) {
			read = append(read, i)
		} else {
			unread = append(unread, i)
		}
	}
	return append(unread, read...)
}

func (f *fleet) repair(ctx context.Context, t *target, policy repair.Policy) outcome {
	progress.Say(ctx, progress.Waiting, "repairing "+shown(t.Label()))
	return f.compared(ctx, t, func(ctx context.Context, s *repair.Session) (*repair.Diagnosis, error) {
		defer f.reread(ctx, t, s)
		return s.Fix(ctx, policy)
	})
}

func (f *fleet) reread(ctx context.Context, t *target, s *repair.Session) {
	_ = f.peers.Read(ctx, t.Label(), s) // if it fails, so has the scan after the repair
}

func (f *fleet) survey(ctx context.Context, job job) []outcome {
	f.gather(ctx)
	return f.each(ctx, "Scanning", f.jobs, func(ctx context.Context, t *target) outcome { return f.compared(ctx, t, job) })
}

// compared runs a job on a root that knows the others' states.
func (f *fleet) compared(ctx context.Context, t *target, job job) outcome {
	return t.work(ctx, func(ctx context.Context, s *repair.Session) (*repair.Diagnosis, error) {
		f.peers.Introduce(t.Label(), s)
		return job(ctx, s)
	})
}

// each works on every root, some at a time, and reports their progress as one.
func (f *fleet) each(ctx context.Context, phase string, jobs int, work func(context.Context, *target) outcome) []outcome {
	quiet := progress.With(ctx, func(event progress.Event) {
		if event.Kind == progress.Waiting {
			progress.Report(ctx, event)
		}
	})
	var started atomic.Int64
	return parallel.Map(f.targets, jobs, func(t *target) outcome {
		progress.Say(ctx, progress.Phase, fmt.Sprintf("%s: root %d of %d, %s", phase, started.Add(1), len(f.targets), shown(t.Label())))
		return work(quiet, t)
	})
}
