package parallel

import (
	"context"
	"time"
)

// Await returns the result of work, or stops waiting when the context ends. Use it for a read that cannot be
// interrupted, such as a read from a pipe.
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

// WithGrace returns a context that ends a grace period after its parent ends. Use it for work that should finish if it
// can.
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
