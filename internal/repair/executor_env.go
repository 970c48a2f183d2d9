package repair

import (
	"context"
	"errors"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/disk"
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/scratch"
	"tfrepair/internal/secret"
	"tfrepair/internal/service/kubeapi"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfconfig"
)

// env gives the executor access to this root, and to the other roots that a fix writes to or affects.
func (s *Session) env(pass *detect.Pass) (executor.Env, error) {
	own, err := s.executorRoot(pass)
	return executor.Env{
		Own: own, Other: s.otherRoot, Masker: &s.masker, PlaintextBackup: s.opts.PlaintextBackup, Recheck: s.recheck,
		ServedBy: pass.ServedBy, Neighbour: s.neighbour, Recorded: s.recordedRoot,
	}, err
}

func (s *Session) executorRoot(pass *detect.Pass) (executor.Root, error) {
	record, err := s.journal()
	if err != nil {
		return executor.Root{}, err
	}
	// The journal's path must not be masked, because the commands that reverse an edit name a file in it.
	s.masker.Exempt(func() secret.Public { return secret.Public{Names: []string{record.Dir()}} })
	vault := func(ctx context.Context, provider addrs.ProviderConfig) (*vaultapi.Client, error) {
		// The executor may be the first to log in, as it is in an undo.
		defer s.masker.Learn(pass.Tokens)
		return pass.Vault(ctx, provider)
	}
	kube := func(ctx context.Context, provider addrs.ProviderConfig) (*kubeapi.Cluster, error) {
		defer s.masker.Learn(pass.Tokens)
		return pass.Kube(ctx, provider)
	}
	engine := executor.Local(s.root.Planner(pass.Snapshot))
	return executor.Root{Snapshot: pass.Snapshot, Engine: engine, Journal: record, Vault: vault, Kube: kube}, nil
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

// recordedRoot reads a root that a repair wrote to. An undo is started in one root, so the other root may be
// outside the project.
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
	// If an earlier tfrepair was killed, its write may still be running. That write must end before the state is
	// read.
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

// openOther opens a root of the project by its name, or a directory outside the project by its relative path. Such
// a directory gets no variables from the command line, because they were meant for this root.
func (s *Session) openOther(ctx context.Context, name string) (*Session, error) {
	project := s.member.project
	if i := slices.IndexFunc(project.members, func(m *member) bool { return m != s.member && m.Name == name }); i >= 0 {
		return project.members[i].open(ctx)
	}
	if !tfconfig.IsLocalSource(name) {
		return nil, errors.New("that root is not one of the roots of this run")
	}
	own := s.opts.Terraform
	return openSession(ctx, &member{Root: Root{Name: name}, project: project}, Options{
		Terraform: runner.Options{
			Dir: disk.Resolve(s.root.Dir, name), Workspace: "default", Binary: own.Binary, LockTimeout: own.LockTimeout,
		},
		StateDir: s.opts.StateDir, PlaintextBackup: s.opts.PlaintextBackup,
	})
}

// neighbour plans another root that uses an edited file. That root may be outside the project.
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
