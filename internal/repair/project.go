package repair

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/lists"
	"tfrepair/internal/parallel"
	"tfrepair/internal/progress"
	"tfrepair/internal/secret"
	"tfrepair/internal/terraform"
)

// A Root is one root module of a Project, in one workspace.
type Root struct {
	// Name identifies the root in reports, and in the steps of other roots' fixes.
	Name string
	// Options determines how the root is run, which can be slow. A result is cached. An error is not cached, so
	// that the app can try again.
	Options func(context.Context) (Options, error)
}

// ProjectOptions say how a Project's roots are worked on together.
type ProjectOptions struct {
	// Jobs is how many roots are read at a time.
	Jobs int
	// Init is set if the roots' options ask for init. Init runs in one root at a time.
	Init bool
}

// A Project is a set of roots that are diagnosed and repaired together, so that no root imports an object that
// another root manages. Usually there is one root. Roots are read in parallel, but are written to one at a time:
// each root must see the objects that the previous root imported, and two roots may share a directory.
type Project struct {
	opts     ProjectOptions
	members  []*member
	rules    []detect.Rule
	gathered sync.Once
}

// A member is a Root together with the data that the Project has collected about it.
type member struct {
	Root
	project *Project

	opening     sync.Mutex
	options     *Options
	initialised atomic.Bool // the init that the options ask for has run

	stored atomic.Pointer[storedState] // nil until a read succeeds
	// outdated is set when another root's repair affects this root. The next diagnosis clears it.
	outdated atomic.Bool
	// diagnosed is set when the root's first diagnosis begins.
	diagnosed atomic.Bool

	// planning is locked while the root is scanned. asked is locked while another root waits for this root's plan.
	planning, asked sync.Mutex
	planned         atomic.Pointer[terraform.Snapshot]
}

// NewProject starts no process and reads no file.
func NewProject(roots []Root, opts ProjectOptions) *Project {
	p := &Project{opts: opts, rules: Rules()}
	p.members = lists.Map(roots, func(root Root) *member { return &member{Root: root, project: p} })
	return p
}

// Open returns a Session on the root with that index. The caller must Close it.
func (p *Project) Open(ctx context.Context, index int) (*Session, error) {
	p.gather(ctx)
	return p.members[index].open(ctx)
}

func (m *member) open(ctx context.Context) (*Session, error) {
	m.opening.Lock()
	defer m.opening.Unlock()
	if m.options == nil {
		opts, err := m.Options(ctx)
		if err != nil {
			return nil, err
		}
		m.options = &opts
	}
	return openSession(ctx, m, *m.options)
}

// A Result is the result of the work on one root. It may have both a diagnosis and an error.
type Result struct {
	Diagnosis *Diagnosis
	Err       error
}

// Preview returns what a dry run showed, or nil.
func (r Result) Preview() *executor.Preview {
	if r.Diagnosis == nil {
		return nil
	}
	return r.Diagnosis.Preview
}

// WouldWrite reports whether a dry run found anything to run.
func (r Result) WouldWrite() bool { return r.Preview() != nil && len(r.Preview().Runnable()) > 0 }

// A work is a function that runs in a root's session.
type work func(context.Context, *Session) (*Diagnosis, error)

// do runs work in a new session, and always closes the session. A panic becomes the error of this root only.
func (m *member) do(ctx context.Context, work work) (result Result) {
	result.Err = parallel.Recover(func() error {
		if err := ctx.Err(); err != nil {
			return err
		}
		session, err := m.open(ctx)
		if err != nil {
			return err
		}
		defer session.Close() // the next run removes any temporary files that remain
		d, err := work(ctx, session)
		result.Diagnosis = cmp.Or(d, session.Describe())
		return err
	})
	return result
}

// each runs work on every root, at most jobs at a time, and reports their combined progress.
func (p *Project) each(ctx context.Context, phase string, jobs int, work work) []Result {
	if len(p.members) == 1 {
		return []Result{p.members[0].do(ctx, work)}
	}
	quiet := progress.With(ctx, func(event progress.Event) {
		if event.Kind == progress.Waiting {
			progress.Report(ctx, event)
		}
	})
	var started atomic.Int64
	return parallel.Map(p.members, max(jobs, 1), func(m *member) Result {
		status := fmt.Sprintf("%s: root %d of %d, %s", phase, started.Add(1), len(p.members), secret.Clean(m.Name))
		progress.Say(ctx, progress.Phase, status)
		return m.do(quiet, work)
	})
}

// Check diagnoses every root, and changes nothing. The results are in the roots' order.
func (p *Project) Check(ctx context.Context) []Result {
	p.gather(ctx)
	return p.each(ctx, "Scanning", p.opts.Jobs, func(ctx context.Context, s *Session) (*Diagnosis, error) {
		return s.Scan(ctx, nil)
	})
}

// Fix repairs what the policy allows. With several roots it first makes a dry run, so that one approval covers all
// of them. The error is set if no root could be repaired. The error of a single root is in its Result.
func (p *Project) Fix(ctx context.Context, policy Policy) ([]Result, error) {
	fixing := func(policy Policy) work {
		return func(ctx context.Context, s *Session) (*Diagnosis, error) { return s.fix(ctx, policy) }
	}
	if len(p.members) == 1 {
		return []Result{p.members[0].do(ctx, fixing(policy))}, nil
	}
	if err := policy.FitsSeveralRoots(); err != nil {
		return p.Check(ctx), err
	}
	p.gather(ctx)
	dryRun := policy
	dryRun.DryRun, dryRun.Expect = true, ""
	results := p.each(ctx, "Scanning", p.opts.Jobs, fixing(dryRun))
	refusal := policy.checkApproval(p.Digest(results))
	if policy.DryRun {
		return results, refusal
	}
	for _, i := range p.repairOrder() {
		if refusal == nil && results[i].WouldWrite() && ctx.Err() == nil {
			progress.Say(ctx, progress.Waiting, "repairing "+secret.Clean(p.members[i].Name))
			results[i] = p.members[i].do(ctx, fixing(policy.forRoot(results[i].Preview().Digest)))
		} else if d := results[i].Diagnosis; d != nil {
			d.Preview = nil
		}
	}
	for i, m := range p.members {
		if m.outdated.Load() && ctx.Err() == nil {
			results[i] = m.rescan(ctx, results[i])
		}
	}
	return results, refusal
}

// repairOrder puts the roots whose states could not be read first. After its repair, such a root may turn out to
// manage an object that looks like an orphan in another root.
func (p *Project) repairOrder() []int {
	var unread, read []int
	for i, m := range p.members {
		if m.stored.Load() == nil {
			unread = append(unread, i)
		} else {
			read = append(read, i)
		}
	}
	return append(unread, read...)
}

// Digest identifies a dry run, or is "" if there was none. With several roots, only the roots that have a fix to
// run are included, so that an apply in another root does not invalidate the approval.
func (p *Project) Digest(results []Result) string {
	if !slices.ContainsFunc(results, func(r Result) bool { return r.Preview() != nil }) {
		return ""
	}
	if len(results) == 1 {
		return results[0].Preview().Digest
	}
	hash := sha256.New()
	for i, result := range results {
		if result.WouldWrite() {
			fmt.Fprintf(hash, "%q %s\n", p.members[i].Name, result.Preview().Digest)
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:12])
}
