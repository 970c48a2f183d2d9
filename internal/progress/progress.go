// Package progress sends events about running work from the core to the front end that shows them.
package progress

import (
	"context"
	"time"
)

// Kind says what an Event reports.
type Kind uint8

const (
	// Phase starts a new phase of the work, which Text names.
	Phase Kind = iota
	// Refresh counts the resources that a plan has refreshed. Text is the resource whose refresh has been running
	// longest, and Since is when that refresh started.
	Refresh
	// StepStarted starts the step of a fix that Text describes.
	StepStarted
	// StepDone ends the current step.
	StepDone
	// StepFailed ends the current step; Text is the cause.
	StepFailed
	// Output is one line from a Terraform command that writes.
	Output
	// Waiting says why tfrepair cannot continue or stop yet.
	Waiting
)

// An Event is one report of progress.
type Event struct {
	Kind        Kind
	Text        string
	Done, Total int // Total is 0 until the state has been read
	Since       time.Time
}

// A Listener receives events, possibly from several goroutines at once.
type Listener func(Event)

type listenerKey struct{}

// With returns a context that sends its events to listen. The listener is kept in the context, like a trace, so that it
// need not be a parameter of every function.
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
