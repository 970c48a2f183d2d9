// Package repair is the loop that every mode shares: scan, choose, preview, run, and scan again. A Project is the
// set of roots to work on, a Session is the work on one root, and a Policy says which fixes may run. The front
// ends only show the results.
package repair

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"tfrepair/internal/config"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/progress"
	"tfrepair/internal/secret"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfhistory"
)

// Options say which root to work on, and how.
type Options struct {
	Terraform runner.Options
	// If Detect.Project is nil, it is loaded from the root's directory or from a parent directory.
	Detect detect.Options
	// OpenNeighbour says how to plan one of the Described roots of Detect.ReadNeighbours.
	OpenNeighbour func(own terraform.Root, name string) (runner.Options, error)
	// OpenRecorded says how to run another root that a repair wrote to, for its undo.
	OpenRecorded func(context.Context, journal.OtherRoot) (Options, error)
	// Init runs init before the root is first read.
	Init bool
	// PlanFile is a saved plan to check instead of making one. Nothing can be
	// repaired from it, since a repair would make it stale.
	PlanFile string
	// Run is a remote run to diagnose, by its ID or as "latest". As with PlanFile, nothing can be repaired.
	Run string
	// Only and Ignore are patterns over a finding's ID, rule and address.
	Only, Ignore []string

	StateDir        string
	PlaintextBackup bool
	// ReadOnly, if set, is why nothing may be repaired.
	ReadOnly error
}

// A Session works on one root. Its methods must not be called concurrently. They report to the context's progress
// listener, and mask the secrets in their results.
type Session struct {
	member *member
	opts   Options
	root   *runner.Root
	masker secret.Masker

	pass      *detect.Pass   // of the last scan
	found     [][]originated // of the last scan, by rule
	findings  []Finding      // of the last scan, selected or not
	outcomes  map[string]*outcome
	previewed map[*executor.Job]choice // the jobs of the last preview
	released  map[string]bool          // the IDs of the locks that this session has released
	// initErrors are the errors of the init that the options ask for, if that init failed.
	initErrors tfdiags.Diagnostics
	// exactPatterns are the patterns that have named an object with a star in its key.
	exactPatterns []string
	// written has the sessions of the other roots in which a preview has had steps.
	written map[fix.Root]*Session
	// neighbours has the roots that were opened only to try an edit in a speculative plan.
	neighbours map[fix.Root]*runner.Root
	// timeline is the result of the last call of Versions.
	timeline *tfhistory.Timeline
	peers    sync.Map // the members whose plans this session's rules have asked for
	// lineage is the lineage of the last state that was read. History may read it during a scan.
	lineage atomic.Value
}

// openSession finds the engine and reads the settings.
func openSession(ctx context.Context, m *member, opts Options) (*Session, error) {
	s := &Session{
		member: m, opts: opts,
		outcomes: map[string]*outcome{}, released: map[string]bool{}, written: map[fix.Root]*Session{},
		neighbours: map[fix.Root]*runner.Root{},
	}
	var err error
	opts.Terraform.MayLackConfig = opts.PlanFile != ""
	s.root, err = runner.Open(ctx, opts.Terraform)
	if err != nil {
		return nil, s.masker.MaskError(err)
	}
	s.masker.Learn(s.root.Secrets)
	if opts.PlanFile != "" && opts.ReadOnly == nil {
		s.opts.ReadOnly = errors.New("a repair would make the saved plan stale; run tfrepair without --plan")
	}
	if opts.Run != "" && opts.ReadOnly == nil {
		s.opts.ReadOnly = errors.New("a repair needs a new run, and --run starts none; run tfrepair without --run")
	}
	if opts.Detect.Project == nil {
		s.opts.Detect.Project, err = config.Load(s.root.Dir, RuleIDs())
		if err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	return s, nil
}

// Close removes the session's temporary files.
func (s *Session) Close() error {
	err := s.root.Close()
	for _, other := range s.written {
		err = errors.Join(err, other.Close())
	}
	for _, neighbour := range s.neighbours {
		err = errors.Join(err, neighbour.Close())
	}
	return err
}

// Describe returns a Diagnosis that identifies the root and has no findings. It runs no command.
func (s *Session) Describe() *Diagnosis {
	return &Diagnosis{
		Dir: s.root.Dir, Workspace: secret.Clean(s.root.Workspace),
		Backend: s.root.Backend().Type, Engine: s.root.Engine,
	}
}

// Assign gives a variable a value for later scans, as --var does.
func (s *Session) Assign(name, value string) error { return s.root.Assign(name, value) }

func (s *Session) look(ctx context.Context, opts runner.ScanOptions) (*terraform.Snapshot, error) {
	if err := s.Initialise(ctx); err != nil {
		return nil, err
	}
	return s.read(ctx, opts)
}

func (s *Session) read(ctx context.Context, opts runner.ScanOptions) (*terraform.Snapshot, error) {
	snapshot, err := s.member.scanned(func() (*terraform.Snapshot, error) { return s.root.Scan(ctx, opts) })
	if err == nil {
		s.learn(snapshot)
		s.member.remember(snapshot)
		s.lineage.Store(snapshot.State.Lineage)
	}
	return snapshot, err
}

// learn tells the masker which values of a snapshot are secret, and which are public.
func (s *Session) learn(snapshot *terraform.Snapshot) {
	s.masker.Learn(snapshot.Secrets)
	s.masker.Exempt(snapshot.Public)
}

// masked returns a context whose events are masked on their way to the listener.
func (s *Session) masked(ctx context.Context) context.Context {
	return progress.With(ctx, func(event progress.Event) {
		if event.Kind == progress.Phase || event.Kind == progress.Refresh {
			// These events contain only addresses, and masking them would slow down a healthy run.
			event.Text = secret.Clean(event.Text)
		} else {
			event.Text = s.masker.Mask(event.Text)
		}
		progress.Report(ctx, event)
	})
}

func (s *Session) journal() (*journal.Journal, error) {
	backend := s.root.Backend()
	return journal.Open(s.opts.StateDir, journal.Place{
		Root: s.root.Dir, Backend: backend.Type, BackendID: backend.ID, FromEnv: backend.FromEnv,
		Workspace: s.root.Workspace, FormerID: backend.FormerID,
	})
}

// Editable returns an error if an edit to a file that a finding names would be overwritten later.
func (s *Session) Editable(file string) error {
	if s.pass == nil {
		return nil
	}
	return s.masker.MaskError(s.pass.Editable(file))
}
