package repair

import (
	"cmp"
	"context"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// A storedState is one root's state, and the place where that state is stored.
type storedState struct {
	state *tfstate.State // nil if the state could not be read
	place string
	files *terraform.Snapshot // the root's configuration and state, with no plan
}

// sameAs reports whether two roots use the same state. It must compare both the place and the lineage. A state
// that was split by copying has the same lineage in a new place. A backend that takes its address from the
// environment shows the same place for different states.
func (s storedState) sameAs(other storedState) bool {
	return s.place == other.place && (s.state == nil || s.state.Lineage == other.state.Lineage)
}

// gather reads every root's state once, after init if the options ask for it. It ignores errors: a root that fails
// here fails again when it is scanned, and its error is reported then.
func (p *Project) gather(ctx context.Context) {
	if len(p.members) == 1 {
		return
	}
	p.gathered.Do(func() {
		phase, jobs := "Reading states", p.opts.Jobs
		if p.opts.Init {
			// Terraform's plugin cache, and a directory's lock file, allow one init at a time.
			phase, jobs = "Initialising", 1
		}
		p.each(ctx, phase, jobs, func(ctx context.Context, s *Session) (*Diagnosis, error) {
			_, err := s.look(s.masked(ctx), runner.ScanOptions{NoPlan: true})
			return nil, err
		})
	})
}

// remember makes a snapshot's state visible to the other roots. After a failed read, the last good state is kept,
// because other roots must still not import the objects in that state.
func (m *member) remember(snapshot *terraform.Snapshot) {
	if snapshot.StateErr == nil && len(m.project.members) > 1 {
		m.stored.Store(&storedState{snapshot.State, snapshot.Place(), snapshot.WithPlan(&tfplan.Plan{Missing: true})})
	}
}

// others returns the states of the other roots, and the names of the roots whose states could not be read.
func (m *member) others(
	snapshot *terraform.Snapshot, peer func(context.Context, *member) (*detect.Pass, error),
) (read []detect.OtherRoot, unread []string) {
	own := storedState{place: snapshot.Place()}
	if stored := m.stored.Load(); stored != nil {
		own.state = stored.state
	}
	byName := func(a, b *member) int { return cmp.Compare(a.Name, b.Name) }
	for _, other := range slices.SortedFunc(slices.Values(m.project.members), byName) {
		switch stored := other.stored.Load(); {
		case other == m:
		case stored == nil:
			unread = append(unread, other.Name)
		case !own.sameAs(*stored):
			read = append(read, detect.OtherRoot{
				Name: other.Name, State: stored.state, Files: stored.files,
				Plan: func(ctx context.Context) (*detect.Pass, error) { return peer(ctx, other) },
			})
		}
	}
	return read, unread
}

// shareStates reads the states that a repair wrote, so that the other roots see the changes. A root that cannot be
// read now keeps its last state.
func shareStates(ctx context.Context, sessions ...*Session) {
	for _, s := range sessions {
		if len(s.member.project.members) > 1 {
			_, _ = s.look(ctx, runner.ScanOptions{NoPlan: true})
			s.member.outdated.Store(true)
		}
	}
}
