package ui

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"tfrepair/internal/progress"
)

// A task is one call to a root's session, in a separate goroutine. It never
// touches the app: it posts functions, which the app runs between frames. A
// plan that reports 20,000 refreshes therefore costs no more frames than any
// other, and never waits for the terminal.
type task struct {
	activity
	root   *root
	writes bool
	cancel context.CancelFunc
	done   chan struct{}

	// Set before done is closed.
	then    func()
	failure error // a panic

	mu     sync.Mutex
	posted []func()
}

type (
	taskDoneMsg struct{ task *task }
	tickMsg     struct{}
)

// frame is how often running tasks are drawn.
const frame = 100 * time.Millisecond

// start runs work as the root's one task. The app runs the function that work returns.
func (a *app) start(r *root, phase string, work func(context.Context, *task) (then func())) *task {
	ctx, cancel := context.WithCancel(a.ctx)
	t := &task{activity: activity{phase: phase, started: a.now()}, root: r, cancel: cancel, done: make(chan struct{})}
	ctx = progress.With(ctx, func(event progress.Event) { t.post(func() { t.note(event) }) })
	r.task = t
	go func() {
		defer close(t.done)
		defer cancel()
		defer func() {
			if cause := recover(); cause != nil {
				t.failure = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
			}
		}()
		t.then = work(ctx, t)
	}()
	a.issue(func() tea.Msg {
		<-t.done
		return taskDoneMsg{t}
	})
	a.keepTicking()
	return t
}

// post makes the app run f before its next frame.
func (t *task) post(f func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.posted = append(t.posted, f)
}

func (t *task) deliver() {
	t.mu.Lock()
	posted := t.posted
	t.posted = nil
	t.mu.Unlock()
	for _, f := range posted {
		f()
	}
}

// finish handles the outcome of a task that is done.
func (a *app) finish(t *task) {
	t.deliver()
	t.root.task = nil
	if t.failure != nil {
		a.failure = t.failure
		a.quit()
		return
	}
	t.then()
	a.scanQueued()
}

func (a *app) tasks() []*task {
	var running []*task
	for _, r := range a.roots {
		if r.task != nil {
			running = append(running, r.task)
		}
	}
	return running
}

// keepTicking asks for the next frame, unless nothing is running: an idle app
// does not wake up.
func (a *app) keepTicking() {
	if !a.ticking && len(a.tasks()) > 0 {
		a.ticking = true
		a.issue(tea.Tick(frame, func(time.Time) tea.Msg { return tickMsg{} }))
	}
}

func (a *app) tick() {
	for _, t := range a.tasks() {
		t.deliver()
	}
	a.ticking = false
	a.keepTicking()
}
