package cli

import (
	"context"
	"os"

	"tfrepair/internal/repair"
	"tfrepair/internal/report"
	"tfrepair/internal/ui"
)

// interactive reports whether the bare command means the app. Whoever names a
// format wants a report.
func (p *program) interactive(formatNamed bool) bool {
	return !p.fix && !formatNamed && p.format == report.Text && isTerminal(p.stdin) && isTerminal(p.stdout)
}

// app leaves all slow work to the openers, so that the first frame comes at once.
func (p *program) app(ctx context.Context) error {
	targets, err := p.selectTargets()
	if err != nil {
		return err
	}
	opts := ui.Options{Jobs: p.jobs, NoColor: p.noColor, In: p.stdin, Out: p.stdout, Env: os.Environ()}
	fleet := p.newFleet(targets)
	for _, t := range targets {
		root := ui.Root{Name: shown(t.Label()), Open: t.open, UndoCommand: func(id string) string { return p.undoCommandLine(t, id) }}
		if len(targets) > 1 {
			fleet.enrol(&root, t)
		}
		opts.Roots = append(opts.Roots, root)
	}
	p.meter.mute()
	result, err := ui.Run(ctx, opts)
	switch {
	case result.Interrupted:
		return errInterrupted
	case err != nil:
		return err
	}
	outcomes := make([]outcome, len(targets))
	for i, root := range result.Roots {
		outcomes[i] = outcome{root.Diagnosis, root.Err}
	}
	return p.verdict(targets, outcomes, false)
}

// enrol has the app compare a root with the others as they are at each scan.
func (f *fleet) enrol(root *ui.Root, t *target) {
	root.Open = func(ctx context.Context) (*repair.Session, error) {
		f.gather(ctx)
		return t.open(ctx)
	}
	root.BeforeScan = func(_ context.Context, s *repair.Session) { f.peers.Introduce(t.Label(), s) }
	root.AfterWrite = func(ctx context.Context, s *repair.Session) { f.reread(ctx, t, s) }
}
