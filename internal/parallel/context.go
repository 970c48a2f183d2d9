package parallel

import (
	"context"
	"time"
)

// Await returns what work does, or stops waiting for it when the context ends. It
// is for a read that nothing can interrupt, such as that of a pipe.
func Await[T any](ctx context.Context, work func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		var o outcome
		o.err = Recover(func() (err error) {
			o.value, err = work()
			return err
		})
		done <- o
	}()
	select {
	case <-ctx.Done():
		var none T
		return none, ctx.Err()
	case o := <-done:
		return o.value, o.err
	}
}

// WithGrace returns a context that outlasts its parent by a while, for work that
// is better finished than cut off.
func WithGrace(parent context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(parent))
	stop := context.AfterFunc(parent, func() {
		select {
		case <-ctx.Done():
		case <-time.After(grace):
			cancel()
		}
	})
	return ctx, func() {
		stop()
		cancel()
	}
}
