package cli

import (
	"context"
	"os"

	"tfrepair/internal/repair"
	"tfrepair/internal/report"
	"tfrepair/internal/ui"
)

// interactive reports whether tfrepair, run with no command, should open the app. A user who gives --format
// wants a report instead.
func (p *program) interactive(formatNamed bool) bool {
	return !p.fix && !formatNamed && p.format == report.Text && isTerminal(p.stdin) && isTerminal(p.stdout)
}

// app runs the terminal app. All slow work is done in each root's Open function, so that the first frame is
// drawn at once.
func (p *program) app(ctx context.Context) error {
	targets, err := p.selectTargets()
	if err != nil {
		return err
	}
	opts := ui.Options{Jobs: p.jobs, NoColor: p.noColor, In: p.stdin, Out: p.stdout, Env: os.Environ()}
	project := p.project(targets)
	for i, t := range targets {
		opts.Roots = append(opts.Roots, ui.Root{
			Name:        displayPath(t.Label()),
			Open:        func(ctx context.Context) (*repair.Session, error) { return project.Open(ctx, i) },
			UndoCommand: func(id string) string { return p.undoCommandLine(t, id) },
		})
	}
	p.progress.mute()
	result, err := ui.Run(ctx, opts)
	switch {
	case result.Interrupted:
		return errInterrupted
	case err != nil:
		return err
	}
	return p.exitError(targets, result.Roots, false)
}
