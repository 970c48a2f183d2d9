package ui

import (
	"context"
	"path/filepath"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/repair"
	"tfrepair/internal/terraform/tfconfig"
)

// A root is all that the app knows of one root module.
type root struct {
	name        string
	undoCommand func(id string) string
	open        func(context.Context) (session, error)
	page        *findingsPage

	session session // belongs to the task while there is one
	task    *task
	queued  bool // for a scan
	// stale is set if another root has been written to since the last scan began.
	stale bool

	place     *repair.Diagnosis // with no findings
	diagnosis *repair.Diagnosis
	err       error // why there is no diagnosis
	outdated  bool  // diagnosis and err are missing, or no longer current
	findings  []repair.Finding
	counts    counts
	problems  []string // the titles of the unresolved errors and warnings, the most severe first

	variables []*tfconfig.Variable // every variable that was ever missing, so that a typo can be corrected
	changes   []change
}

func newRoot(name string, open func(context.Context) (session, error)) *root {
	r := &root{name: name, open: open, queued: true, outdated: true}
	r.undoCommand = func(id string) string { return "tfrepair undo " + id }
	r.page = &findingsPage{root: r, opened: map[string]bool{}}
	return r
}

func (r *root) show(findings []repair.Finding) {
	r.findings, r.counts = findings, countsOf(findings)
	open := lists.Where(findings, func(f repair.Finding) bool { return f.Unresolved() && f.Severity > detect.Info })
	r.problems = lists.Distinct(lists.Map(open, func(f repair.Finding) string { return f.Title }))
	r.page.reload()
}

// diagnosed records the outcome of a scan.
func (r *root) diagnosed(d *repair.Diagnosis, err error) {
	r.diagnosis, r.err, r.outdated = d, err, false
	if d == nil {
		r.show(nil)
		return
	}
	r.place.Backend = d.Backend // an init may have set it
	r.show(d.Findings)
	for _, missing := range d.MissingVariables {
		if !slices.ContainsFunc(r.variables, func(v *tfconfig.Variable) bool { return v.Name == missing.Name }) {
			r.variables = append(r.variables, missing)
		}
	}
}

// label returns the root's name. For ".", it returns the last two elements of the directory's path.
func (r *root) label() string {
	if r.name != "." || r.place == nil {
		return r.name
	}
	return filepath.Join(filepath.Base(filepath.Dir(r.place.Dir)), filepath.Base(r.place.Dir))
}

// scanQueued starts on the roots that are waiting, as far as --jobs allows.
func (a *app) scanQueued() {
	running := len(a.tasks())
	for _, r := range a.roots {
		if r.queued && r.task == nil && !a.quitting && (running < a.jobs || r == a.root) {
			a.scan(r)
			running++
		}
	}
}

// rescan queues another diagnosis of a root that has no task.
func (a *app) rescan(r *root) {
	r.queued, r.outdated = true, true
	a.scanQueued()
}

func (a *app) scan(r *root) {
	r.queued, r.stale, r.err = false, false, nil
	s := r.session
	a.start(r, "Planning", func(ctx context.Context, t *task) func() {
		var d *repair.Diagnosis
		var err error
		if s == nil {
			s, err = connect(ctx, t)
		}
		if err == nil {
			d, err = s.Scan(ctx, func(early []repair.Finding) {
				t.post(func() {
					if r.diagnosis == nil {
						r.show(early)
					}
				})
			})
		}
		if ctx.Err() != nil {
			return func() {}
		}
		return func() { a.scanned(r, d, err) }
	})
}

// connect opens the session of a task's root.
func connect(ctx context.Context, t *task) (session, error) {
	s, err := t.root.open(ctx)
	if err != nil {
		return nil, err
	}
	place := s.Describe()
	t.post(func() { t.root.session, t.root.place = s, place })
	return s, nil
}

func (a *app) scanned(r *root, d *repair.Diagnosis, err error) {
	r.diagnosed(d, err)
	switch {
	case r.session == nil && len(a.roots) == 1:
		a.quit() // no Terraform, or no .tf files: one plain error line is clearer than the app
	case d != nil && !r.queued && a.top() == r.page && a.prompt == nil && !a.quitting:
		a.askVariables(r, d.MissingVariables)
	}
}
