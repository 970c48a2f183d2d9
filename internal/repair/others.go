package repair

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfstate"
)

// A storedState is one root's state, and where it is kept.
type storedState struct {
	state *tfstate.State // nil if it could not be read
	place string
}

// sameAs needs both tests. A state that was split by copying keeps its lineage in
// a new place, and a backend that takes its address from the environment shows
// the same place for different states.
func (s storedState) sameAs(other storedState) bool {
	return s.place == other.place && (s.state == nil || s.state.Lineage == other.state.Lineage)
}

func placeOf(backend terraform.Backend, workspace string) string {
	return cmp.Or(backend.StateFile, backend.ID+" workspace="+workspace)
}

// gather reads every root's state, once, after the init that was asked for. A
// root that fails here fails again when it is scanned, and is reported then.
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

// remember lets the other roots see a snapshot's state. After a failed read the
// last good one stands, since what the root owned then is still not for others to take.
func (m *member) remember(snapshot *terraform.Snapshot) {
	if snapshot.StateErr == nil && len(m.project.members) > 1 {
		m.stored.Store(&storedState{snapshot.State, placeOf(snapshot.Backend, snapshot.Workspace)})
	}
}

// others returns the states of the other roots, and names those that could not be read.
func (m *member) others(snapshot *terraform.Snapshot) (read []detect.OtherRoot, unread []string) {
	own := storedState{place: placeOf(snapshot.Backend, snapshot.Workspace)}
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
			read = append(read, detect.OtherRoot{Name: other.Name, State: stored.state})
		}
	}
	return read, unread
}

// otherRoot scans a root that a step names, for the executor.
func (s *Session) otherRoot(ctx context.Context, name fix.Root) (executor.Root, error) {
	members := s.member.project.members
	i := slices.IndexFunc(members, func(m *member) bool { return m != s.member && m.Name == string(name) })
	if i < 0 {
		return executor.Root{}, errors.New("it is not among the roots of this run")
	}
	if s.written[name] == nil {
		other, err := members[i].open(ctx)
		if err != nil {
			return executor.Root{}, err
		}
		s.written[name] = other
	}
	other := s.written[name]
	if other.opts.ReadOnly != nil {
		return executor.Root{}, other.opts.ReadOnly
	}
	s.masker.Learn(other.root.Secrets)
	snapshot, err := other.look(ctx, runner.ScanOptions{})
	if err != nil {
		return executor.Root{}, other.masker.MaskError(err)
	}
	s.learn(snapshot)
	return other.executorRoot(other.newPass(snapshot))
}

// neighbour plans a root that an edited file serves, which need not be of the project.
func (s *Session) neighbour(ctx context.Context, name fix.Root) (executor.Root, error) {
	if s.neighbours[name] == nil {
		opts, err := s.opts.OpenNeighbour(s.pass.Root, string(name))
		if err != nil {
			return executor.Root{}, err
		}
		opts.Binary = s.opts.Terraform.Binary
		root, err := runner.Open(ctx, opts)
		if err != nil {
			return executor.Root{}, err
		}
		s.neighbours[name] = root
		s.masker.Learn(root.Secrets)
	}
	root := s.neighbours[name]
	snapshot, err := root.Scan(ctx, runner.ScanOptions{})
	if err != nil {
		return executor.Root{}, err
	}
	s.learn(snapshot)
	return executor.Root{Snapshot: snapshot, Engine: executor.Local(root.Planner(snapshot))}, nil
}

// shareStates reads the states of sessions that have written, for the other roots
// to see. A root that cannot be read now keeps its last state.
func shareStates(ctx context.Context, sessions ...*Session) {
	for _, s := range sessions {
		if len(s.member.project.members) > 1 {
			_, _ = s.look(ctx, runner.ScanOptions{NoPlan: true})
		}
	}
}
