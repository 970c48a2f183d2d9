// Package ui is the terminal app. It decides nothing: it shows what a
// repair.Session returns, and passes on what the user chooses.
//
// The app is a stack of pages. A page lists the actions that apply now and draws
// itself; slow work runs as a task. A root has at most one task.
package ui

import (
	"context"
	"errors"
	"fmt"
	"io"

	tea "charm.land/bubbletea/v2"

	"tfrepair/internal/repair"
)

// Options say what the app works on, and which terminal it uses.
type Options struct {
	// Roots has at least one entry. With several, the app starts on a list of them.
	Roots []Root
	// Jobs is how many roots are diagnosed at a time.
	Jobs int
	// NoColor has the effect of a NO_COLOR in Env.
	NoColor bool

	In  io.Reader
	Out io.Writer
	Env []string
}

// A Root is a root module that the app opens, in the background, and closes.
type Root struct {
	Name string
	// UndoCommand, if set, returns the command line that reverses one of its repairs.
	UndoCommand func(id string) string
	Open        func(context.Context) (*repair.Session, error)
}

// A Result is the status of the roots when the app closed.
type Result struct {
	Roots []repair.Result // in the order of Options.Roots
	// Interrupted is set after Ctrl-C or a cancellation, and if the user left
	// before every root had a current diagnosis.
	Interrupted bool
}

// Run shows the app until the user quits or ctx is cancelled, and then prints a summary of what was changed. It
// never returns before a write in progress has ended, even if the terminal is lost. It handles no signals. The
// Result is valid even with an error.
func Run(ctx context.Context, opts Options) (Result, error) {
	roots := make([]*root, len(opts.Roots))
	for i, r := range opts.Roots {
		roots[i] = newRoot(r.Name, r.open)
		if r.UndoCommand != nil {
			roots[i].undoCommand = r.UndoCommand
		}
	}
	return newApp(ctx, roots, opts).run(opts.In, opts.Out)
}

func (a *app) run(in io.Reader, out io.Writer, extra ...tea.ProgramOption) (Result, error) {
	// The first frame waits for the renderer's first tick, so the ticks are frequent.
	// Bubble Tea stops ticking while nothing changes.
	const fps = 120
	program := tea.NewProgram(a, append(extra,
		tea.WithInput(in), tea.WithOutput(out), tea.WithEnvironment(a.env),
		tea.WithFPS(fps), tea.WithoutSignalHandler())...)
	defer context.AfterFunc(a.ctx, func() { program.Send(callbackMsg(a.interrupt)) })()

	_, err := program.Run()
	if err != nil {
		err = fmt.Errorf("running the terminal app: %w", err)
	}
	if a.ctx.Err() != nil {
		a.interrupted, err = true, nil // a terminal that hangs up also fails
	}
	a.quit()
	for _, t := range a.tasks() {
		<-t.done
		a.finish(t)
	}
	_, _ = io.WriteString(out, a.summary()) // the journal has it too
	result, err := a.result(), errors.Join(a.failure, err)
	result.Interrupted = result.Interrupted && err == nil // a crash is not an interruption
	return result, errors.Join(err, a.close())
}

func (a *app) result() Result {
	result := Result{Interrupted: a.interrupted}
	for _, r := range a.roots {
		result.Roots = append(result.Roots, repair.Result{Diagnosis: r.diagnosis, Err: r.err})
		result.Interrupted = result.Interrupted || r.outdated
	}
	return result
}

func (a *app) close() error {
	var err error
	for _, r := range a.roots {
		if r.session != nil {
			err = errors.Join(err, r.session.Close())
		}
	}
	return err
}
