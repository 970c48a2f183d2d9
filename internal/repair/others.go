package repair

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/disk"
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/scratch"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// A storedState is one root's state, and where it is kept.
type storedState struct {
	state *tfstate.State // nil if it could not be read
	place string
	files *terraform.Snapshot // with no plan
}

// sameAs needs both tests. A state that was split by copying keeps its lineage in
// a new place, and a backend that takes its address from the environment shows
// the same place for different states.
func (s storedState) sameAs(other storedState) bool {
	return s.place == other.place && (s.state == nil || s.state.Lineage == other.state.Lineage)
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
		m.stored.Store(&storedState{snapshot.State, snapshot.Place(), snapshot.WithPlan(&tfplan.Plan{Missing: true})})
	}
}

// others returns the states of the other roots, and names those that could not be read.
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

// otherRoot scans a root that a step names, for the executor.
func (s *Session) otherRoot(ctx context.Context, name fix.Root) (executor.Root, error) {
	if s.written[name] == nil {
		other, err := s.openOther(ctx, string(name))
		if err != nil {
			return executor.Root{}, err
		}
		s.written[name] = other
	}
	return s.forWriting(ctx, s.written[name], runner.ScanOptions{})
}

// recordedRoot reads a root that a repair wrote to. An undo is run in one root, so it need not be of the project.
func (s *Session) recordedRoot(ctx context.Context, was journal.OtherRoot) (executor.Root, error) {
	name := fix.Root(was.Name)
	if len(s.member.project.members) > 1 || s.opts.OpenRecorded == nil {
		return s.otherRoot(ctx, name)
	}
	if s.written[name] == nil {
		opts, err := s.opts.OpenRecorded(ctx, was)
		if err != nil {
			return executor.Root{}, err
		}
		other, err := openSession(ctx, &member{Root: Root{Name: was.Name}, project: s.member.project}, opts)
		if err != nil {
			return executor.Root{}, err
		}
		s.written[name] = other
	}
	return s.forWriting(ctx, s.written[name], runner.ScanOptions{NoPlan: true})
}

func (s *Session) forWriting(ctx context.Context, other *Session, opts runner.ScanOptions) (executor.Root, error) {
	if other.opts.ReadOnly != nil {
		return executor.Root{}, other.opts.ReadOnly
	}
	s.masker.Learn(other.root.Secrets)
	// A write that outlived a killed run must have ended before the state is read.
	if err := scratch.AwaitOrphans(ctx, other.root.Dir); err != nil {
		return executor.Root{}, err
	}
	snapshot, err := other.look(ctx, opts)
	if err != nil {
		return executor.Root{}, other.masker.MaskError(err)
	}
	s.learn(snapshot)
	return other.executorRoot(other.newPass(snapshot))
}

// openOther opens a root of the project or, by its path from this root, a directory outside
// the project. That one gets none of the command line's variables, which were meant for this root.
func (s *Session) openOther(ctx context.Context, name string) (*Session, error) {
	project := s.member.project
	if i := slices.IndexFunc(project.members, func(m *member) bool { return m != s.member && m.Name == name }); i >= 0 {
		return project.members[i].open(ctx)
	}
	if !tfconfig.IsLocalSource(name) {
		return nil, errors.New("it is not among the roots of this run")
	}
	own := s.opts.Terraform
	return openSession(ctx, &member{Root: Root{Name: name}, project: project}, Options{
		Terraform: runner.Options{
			Dir: disk.Resolve(s.root.Dir, name), Workspace: "default", Binary: own.Binary, LockTimeout: own.LockTimeout,
		},
		StateDir: s.opts.StateDir, PlaintextBackup: s.opts.PlaintextBackup,
	})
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
			s.member.outdated.Store(true)
		}
	}
}
