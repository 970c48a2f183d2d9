// Package progress carries news of running work from the core to whichever
// front end is showing it.
package progress

import (
	"context"
	"time"
)

// Kind says what an Event reports.
type Kind uint8

const (
	// Phase starts a new stretch of work, named by Text.
	Phase Kind = iota
	// Refresh counts the resources that a plan has refreshed. Text is the one
	// that has been outstanding longest, and Since is when it started.
	Refresh
	// StepStarted starts the step of a fix that Text describes.
	StepStarted
	// StepDone ends the current step.
	StepDone
	// StepFailed ends the current step; Text is the cause.
	StepFailed
	// Output is one line from a Terraform command that writes.
	Output
	// Waiting says why tfrepair cannot go on or stop yet.
	Waiting
)

// An Event is one piece of news.
type Event struct {
	Kind        Kind
	Text        string
	Done, Total int // Total is 0 until the state has been read
	Since       time.Time
}

// A Listener receives events, possibly from several goroutines at once.
type Listener func(Event)

type listenerKey struct{}

// With returns a context whose work reports to listen. Like a trace, progress
// follows the call tree without being a parameter of every function in it.
func With(ctx context.Context, listen Listener) context.Context {
	return context.WithValue(ctx, listenerKey{}, listen)
}

// Report sends an event to the context's listener, if it has one.
func Report(ctx context.Context, event Event) {
	if listen, ok := ctx.Value(listenerKey{}).(Listener); ok {
		listen(event)
	}
}

// Say reports an event that is only text.
func Say(ctx context.Context, kind Kind, text string) { Report(ctx, Event{Kind: kind, Text: text}) }
