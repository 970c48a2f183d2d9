package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// untilSignal returns a context that ends at the first request to stop. No signal ends the process itself,
// since Terraform may be in the middle of a write: each signal only cancels the context and calls acknowledge.
func untilSignal(parent context.Context, acknowledge func()) (ctx context.Context, stop func()) {
	// With a handler, writing to a closed pipe is an error like any other. Ignoring
	// the signal would do the same, but child processes would then ignore it too.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	requests := make(chan os.Signal, 1)
	signal.Notify(requests, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(requests, syscall.SIGHUP)
	}
	ctx, cancel := context.WithCancel(parent)
	done := make(chan struct{})
	go func() {
		for {
			select {
			case <-requests:
				cancel()
				acknowledge()
			case <-done:
				return
			}
		}
	}()
	return ctx, func() { close(done); cancel() }
}
